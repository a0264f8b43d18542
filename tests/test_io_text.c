/* The text formats, as people have them. */
#include "support/check.h"
#include "support/reading.h"

#define BANNER "%%MatrixMarket matrix "

static const ReadOptions plain = {}, walk = {.purpose = FOR_WALK}, power = {.purpose = FOR_POWER};
static const ReadOptions edges = {.format = FORMAT_EDGES}, table = {.format = FORMAT_TABLE};

static void expect_all(const char *const *texts, int count, const char *expected)
{
    for (int i = 0; i < count; i++)
        expect_text(texts[i], plain, expected);
}

TEST(matrix_market_in_every_variant)
{
    expect_text(BANNER "coordinate pattern general\n3 3 1\n1 2\n", plain, "0 1 0; 0 0 0; 0 0 0");
    expect_text(BANNER "coordinate real symmetric\n2 2 2\n1 1 3\n2 1 4\n", plain, "3 4; 4 0");
    expect_text(BANNER "coordinate integer skew-symmetric\n2 2 1\n2 1 4\n", plain, "0 -4; 4 0");
    expect_text(BANNER "coordinate integer skew-symmetric\n2 2 1\n1 2 4\n", plain, "0 4; -4 0");
    expect_text(BANNER "array real general\n2 2\n1\n2\n3\n4\n", plain, "1 3; 2 4");
    expect_text(BANNER "array real symmetric\n2 2\n1\n2\n3\n", walk, "1 2; 2 3");
    expect_text(BANNER "array real skew-symmetric\n2 2\n5\n", plain, "0 -5; 5 0");
    expect_text("\xef\xbb\xbf %matrixmarket MATRIX Coordinate Real General\r\n\r\n% c\r\n"
                " 2 2 1\r\n%\r\n\t02  1 .5e1",
                plain, "0 0; 5 0");
}

TEST(matrix_market_faults_name_their_line)
{
    static const char *const cases[][2] = {
        {BANNER "coordinate real general\n2 2 4\n1 1 1\n1 2 1\n", "4 entries are declared and 2"},
        {BANNER "coordinate real general\n2 2 1\n1 1 1\n1 2 1\n", "1 entries are declared and 2"},
        {BANNER "coordinate real general\n2 2 1\n\n3 1 1\n", "in:4: expected an index from 1 to 2"},
        {BANNER "coordinate real general\r2 2 1\r1 1 nan\r", "in:3: expected a finite number"},
        {BANNER "coordinate integer general\n2 2 1\n1 1 1.5\n", "in:3: expected an integer"},
        {BANNER "coordinate pattern general\n2 2 1\n1 1 7\n", "in:3: expected 2 fields, found 3"},
        {BANNER "coordinate real hermitian\n1 1 1\n1 1 1\n", "in:1: only a complex"},
        {BANNER "coordinate real general\n2 3 0\n", "2 x 3, which is not square"},
        {BANNER "coordinate real general\n3000000000 3000000000 0\n", "the limit is 2147483647"},
        {BANNER "coordinate real general\n9 9 999999999999999\n", "declared and 0 are present"},
        {BANNER "array real general\n2000000000 2000000000\n1\n", "declared and 1 are present"},
        {"%%MatrixMarkt matrix coordinate real general\n2 2 0\n", "in:1: expected %%MatrixMarket"},
    };
    for (int i = 0; i < LENGTH(cases); i++)
        expect_bad_text(cases[i][0], plain, cases[i][1]);
}

TEST(an_edge_list_reads_the_same_however_it_was_saved)
{
    static const char *const texts[] = {
        "0 4 0.5\n4 0 2\n4 7 1\n7 7 3\n",
        "0 4\t0.5\r\n 4   0 2 \r\n\r\n# note\r\n4 7 1 # note\r\n7 7 3",
        "0,4,0.5,1999\r4,0,2,2000\r4,7,1,\"a\nb\"\r7,7,1,2001\r7,7,2,2002\r",
        "\xef\xbb\xbfSource;Target;Weight\n0;4;0,5\n4;0;2\n;;\n4;7;1\n7;7;3\n",
        "My links\n\nwho whom much\n0 4 50%\n4 0 200%\n4 7 100%\n7 7 300%\n",
        "sep=,\n\"i\",\"j\",\"w\"\n\"0\",\"4\",\"1/2\"\n\"4\",\"0\",\"2\"\n4, 7, 1,\n7,7,3\n",
        ",weight,kind,to,from\n0,0.5,x,4,0\n1,2,x,0,4\n2,1,x,7,4\n3,3,x,7,7\n",
        "0.0e+00 4.0e+00 5.0e-01\n4.0 0.0 2.0\n4.0 7.0 1.0\n7.0 7.0 3.0\n",
        ",i,j,w\n0,0,4,.5\n1,4,0,2\n2,4,7,1\n3,7,7,3\n",
        "```\n0|4|.5\n4|0|2\n4|7|1\n7|7|3\n```\n",
    };
    expect_all(texts, LENGTH(texts), "0 4 7: 0 0.5 0; 2 0 1; 0 0 3");
}

TEST(ids_of_any_size_ascend_and_names_are_bytes)
{
    expect_text("99999999999999999999 -3\n2000000000 007\n", edges,
                "-3 007 2000000000 99999999999999999999: 0 0 0 0; 0 0 0 0; 0 1 0 0; 1 0 0 0");
    expect_text("5 2000000000\n", plain, "5 2000000000: 0 1; 0 0");
    expect_text("from\tto\nNew York\t\xe9\n\"a \"\"b\"\"\"\tNew York\n", plain,
                "New York a \"b\" \xe9: 0 0 1; 1 0 0; 0 0 0");
    expect_text("1 2\n2 1\n2 x\n1 1\n", edges, "1 2 x: 1 1 0; 1 0 1; 0 0 0");
    expect_text("a,b\n# a note, with a comma\n\"#c\",a\n", plain, "#c a b: 0 1 0; 0 0 1; 0 0 0");
}

TEST(an_unknown_header_among_names_is_not_read_as_an_edge)
{
    expect_text("Parent,Child\na,b\nb,a\n", plain, "a b: 0 1; 1 0");
    expect_bad_text("who,whom\na,b\nb,c\n", plain, "in:1: 'who' and 'whom' appear nowhere else");
    expect_bad_text("user user\na b\nb a\n", plain, "--format edges");
    expect_text("c c\na b\nb a\n", (ReadOptions){.format = FORMAT_EDGES},
                "a b c: 0 1 0; 1 0 0; 0 0 1");
}

TEST(what_could_only_be_misread_is_refused)
{
    static const char *const cases[][2] = {
        {"<!DOCTYPE html>\n<html lang=en>\n", "in:1: expected a matrix or edges, found a web page"},
        {"version https://git-lfs.github.com/spec/v1\nsize 12\n", "a Git LFS pointer"},
        {"{\"a\": [1], \"b\": [2]}", "JSON"},
        {"1: 2 3\n2: 3\n3: 1\n", "adjacency list"},
        {"from,to\na,b\nfrom,to\nb,a\n", "in:1: this header comes again"},
    };
    for (int i = 0; i < LENGTH(cases); i++)
        expect_bad_text(cases[i][0], plain, cases[i][1]);
    expect_text("from,to\nfrom,a\na,to\n", plain, "a from to: 0 0 1; 1 0 0; 0 0 0");
}

TEST(columns_may_be_reversed_and_tables_come_from_markdown)
{
    expect_text("to,from\n1,2\n1,3\n3,2\n", plain, "1 2 3: 0 0 0; 1 0 1; 1 0 0");
    expect_text("| from | to |\n|---|:-:|\n| a | b |\n", plain, "a b: 0 1; 0 0");
    expect_text("||a|b|\n|-|-|-|\n|a|1|2|\n|b|3|4|\n", plain, "a b: 1 2; 3 4");
    expect_text("| | a | b |\n|-|-|-|\n| a | 1 | 2 |\n| b | 3 | 4 |\n", plain, "a b: 1 2; 3 4");
}

TEST(what_may_have_been_meant_otherwise_is_pointed_out)
{
    static const char *const cases[][2] = {
        {"who,whom\na,b\nc,d\n", "if it is a header"},
        {",a,Total\na,1,1\nTotal,1,1\n", "if it holds totals"},
        {"Source,Target,Type,Weight\na,b,Undirected,2\n", "--undirected"},
        {"Ann,b\nb,ANN\n", "'Ann' and 'ANN' are different"}};
    for (int i = 0; i < LENGTH(cases); i++) {
        Matrix matrix = read_matrix(scratch_text("in", cases[i][0]), plain);
        CHECK_THAT(strstr(matrix.caution, cases[i][1]), "%s", matrix.caution);
        matrix_free(&matrix);
    }
}

TEST(a_doubtful_edge_list_is_refused_with_the_cause)
{
    static const char *const cases[][2] = {
        {"1 2\n2 1\n2 x\n1 1\n", "in:3: expected a node number, found 'x'; --format edges"},
        {"1 2\n2 1\n2 1.5\n1 1\n", "in:3: expected a node, found '1.5'"},
        {"a,0.5\nb,0.25\nc,0.25\n", "expected a node, found '0.25'"},
        {"1 2\n2 1\n2\n1 1\n", "in:3: expected a node, found nothing"},
        {"1 2\n2 1\n2 3 4\n1 1\n", "in:3: expected 2 fields, found 3"},
        {"a b 1\nb c\nc a 1\n", "in:2: expected a finite weight"},
        {"a,b,n/a\nb,c,1\nc,a,1\n", "in:1: expected an edge like those below"},
        {"from,to,weight\na,b,1,5\n", "in:2: expected 3 fields, found 4"},
        {"a\tb\t1,200\nb\ta\t3\n", "in:1: the comma in '1,200' may mark decimals or thousands"},
        {"a;b;1.200\nb;a;0,5\n", "in:2: '0,5' has ',' where earlier numbers have '.'"},
        {"a,b\n#c,a\n", "in:2: '#c' may be a node or a comment"},
        {"a,b\nfrom,to\nb,c\n", "in:1: this looks like data, but a header follows"},
        {"# Nodes: 9 Edges: 4\n1 2\n", "4 edges are declared and 1 are present"},
        {"% bip unweighted\n1 1\n", "in:1: a bipartite network"},
        {"[[1, 1],\n [1, 0]]\n", "in:2: expected a row on each line and no brackets"},
        {"1 1; 1 0\n", "in:1: expected a row on each line"},
        {"# nothing\n", "found no data"},
    };
    for (int i = 0; i < LENGTH(cases); i++)
        expect_bad_text(cases[i][0], plain, cases[i][1]);
    expect_bad_file(scratch_file("in", "\xff\xfe\x31\0 \0\x32\0", 8), plain, "expected UTF-8");
    char line[LONGEST_NAME + 8] = "a ";
    memset(line + 2, 'b', LONGEST_NAME + 1);
    expect_bad_text(line, plain, "longer than 4096 bytes");
}

TEST(collections_declare_direction_and_size)
{
    static const char *const texts[] = {
        "% sym unweighted\n% 1 3 3\n1 2\n",
        "c a comment\np edge 3 1\ne 1 2\n",
        "c\np sp 3 2\na 1 2 1\nc between\na 2 1 1\n",
        "3 3 3\n0 1 1\n1 0 1\n2 2 0\n",
        "3 3\n1 2 1\n2 1 1\n3 3 0\n",
    };
    expect_all(texts, LENGTH(texts), "0 1 0; 1 0 0; 0 0 0");
    expect_text("# Undirected graph: x\n# Nodes: 2 Edges: 1\n3\t9\n", plain, "3 9: 0 1; 1 0");
    expect_bad_text("p sp 3 2\na 1 2 1\n", plain, "2 entries are declared and 1");
    expect_bad_text("p sp 3 1\nn 1 2 1\n", plain, "in:2: expected a line that begins with 'a'");
}

TEST(a_size_line_is_never_an_edge)
{
    const char *text = "3 4\n1 2\n2 3\n3 1\n1 1\n";
    expect_bad_text(text, plain, "say --format edges, or --format mtx");
    expect_text(text, (ReadOptions){.format = FORMAT_MTX}, "1 1 0; 0 0 1; 1 0 0");
    expect_text(text, edges, "1 2 3 4: 1 1 0 0; 0 0 1 0; 1 0 0 1; 0 0 0 0");
    expect_bad_text("9 9 20\n1 2 1\n", plain, "9 nodes and 20 entries (1 follow)");
}

TEST(a_table_reads_the_same_however_it_was_saved)
{
    static const char *const bare[] = {".75 .25\n0 1\n", "3/4,1/4\n,1\n", "Chain\n75%;25%\n0;100%",
                                       "0,75\t0,25\n0\t1\n", "0,75 0,25\n0 1\n"};
    expect_all(bare, LENGTH(bare), "0.75 0.25; 0 1");
    static const char *const labelled[] = {
        ",a,b\na,.75,.25\nb,0,1\n",
        "from/to;a;b\nB;;1\nA;0,75;0,25\n",
        "a b\na .75 .25\nb 0 1\n",
        "a,b\n.75,.25\n0,1\n",
        "a .75 .25\nb 0 1\n",
        ",a,b\n0,.75,.25\n1,0,1\n",
        "\"\",a,b\n\"1\",.75,.25\n\"2\",0,1\n",
        "Title,,\n,,\n\"\",\"a\",\"b\"\n\"a\",.75,.25\n\"b\",0,1\n"};
    expect_all(labelled, LENGTH(labelled), "a b: 0.75 0.25; 0 1");
    static const char *const numbered[] = {"0,1\n.75,.25\n0,1\n", ",0,1\n0,.75,.25\n1,0,1\n"};
    expect_all(numbered, LENGTH(numbered), "0 1: 0.75 0.25; 0 1");
}

TEST(a_small_square_may_be_a_matrix_or_edges)
{
    expect_text("3 1\n1 2\n", power, "3 1; 1 2");
    expect_text("3 1\n1 2\n", table, "3 1; 1 2");
    expect_text("3 1\n1 2\n", edges, "1 2 3: 0 1 0; 0 0 0; 1 0 0");
    expect_bad_text("3 1\n1 2\n", walk, "say --format table or --format edges");
    expect_bad_text("1 2\n2 3\n3 1\n", power, "2 x 2 matrix or a list of 3 edges");
    expect_text("0 1 0\n.25 0 .75\n0 1 0\n", walk, "0 1 0; 0.25 0 0.75; 0 1 0");
}

TEST(a_faulty_table_is_not_taken_for_edges)
{
    static const char *const cases[][2] = {
        {"1 0 0 0\n0 1 0\n0 0 1 0\n0 0 0 1\n", "in:2: expected 4 cells, found 3"},
        {"1 0 0 0 0\n0 1 0 0 0\n0 0 1 0 0\n0 0 0 1 0\n", "4 rows and 5 columns is not square"},
        {",a,b\na,1,0\nc,0,1\n", "in:3: expected a row named as one of the columns, found 'c'"},
        {",a,b\na,1,0\na,0,1\n", "in:3: there are two rows for 'a'"},
        {",a,b\na,1,0\nb,0,1\nTotal,1,1\n", "3 rows and 2 columns is not square"},
        {",a,b,note\na,1,0,fine\nb,0,1,good\n", "in:2: expected a finite number, found 'fine'"},
        {",a,b\na,1,0\nb,0,1,1\n", "in:3: expected the end of the row"},
    };
    for (int i = 0; i < LENGTH(cases); i++)
        expect_bad_text(cases[i][0], plain, cases[i][1]);
}

TEST(rates_are_read_as_a_report_prints_them)
{
    static const char *const texts[] = {
        "One-year rates,,,\n,,,\nFrom/To,A,B,D\nA,75%,25%,0%\nB,12.5%,50%,37.5%\n",
        "Table 21\nFrom / To A B D\nA 75.00 25.00 -\nB 12.50 50.00 37.50\nSource: us, 2024.\n",
        "Rates (%)\nRating;A;B;D\nA;75;25;\u2013\nB;12,5;50;37,5\nD;-;-;100\n",
        "\tA\tB\tD\tTotal\nB\t.125\t.5\t.375\t1\nA\t.75\t.25\t\t1\n\nRounded.\t\t\t\t\n",
    };
    for (int i = 0; i < LENGTH(texts); i++)
        expect_text(texts[i], plain, "A B D: 0.75 0.25 0; 0.125 0.5 0.375; 0 0 1");
    expect_text(",A,B\nA,75,25\nB,0,100\n", plain, "A B: 75 25; 0 100");
    expect_bad_text(",A,B,C\nA,.5,.5,0\nB,0,.5,.5\n", plain, "the column 'C' has no row");
    expect_bad_text(",A,B,D\nA,0,1,1\nB,1,0,0\n", plain, "the column 'D' has no row");
    expect_bad_text(",A,B,D\nA,.5,.5,0\nB,0,.5,.5\nD,n/a,n/a,n/a\n", plain, "in:4: expected a");
    expect_bad_text(",A,B\nA,.5,.5\nSee below\nB,0,1\n", plain, "in:3: expected a row named");
}

TEST(options_change_the_graph)
{
    const char *text = "a b 2\nb a 3\na b 5\nb b -1\n";
    expect_text(text, plain, "a b: 0 7; 3 -1");
    expect_text(text, (ReadOptions){.transpose = true}, "a b: 0 3; 7 -1");
    expect_text(text, (ReadOptions){.undirected = true}, "a b: 0 10; 10 -1");
    expect_text(text, (ReadOptions){FOR_WALK, .unweighted = true}, "a b: 0 2; 1 1");
    expect_text(text, (ReadOptions){.duplicates = DUPLICATES_LAST}, "a b: 0 5; 3 -1");
    expect_bad_text(text, (ReadOptions){.duplicates = DUPLICATES_ERROR},
                    "in:1: the edge from a to b is given again");
    expect_bad_text(text, walk, "in:4: a walk cannot take the negative weight -1; --unweighted");
    expect_bad_text(BANNER "coordinate real skew-symmetric\n2 2 1\n2 1 4\n", walk, "--unweighted");
    expect_text(".5 2\n0 0\n", (ReadOptions){.undirected = true, .unweighted = true}, "1 1; 1 0");
    expect_text(".5 2\n0 0\n", (ReadOptions){.transpose = true}, "0.5 0; 2 0");
}

TEST(a_file_of_nodes_lists_or_labels_them)
{
    ReadOptions options = {.nodes = scratch_text("nodes", "10\n9\r\n\nSmith, J.\n")};
    expect_text("9 10\n", options, "9 10 Smith, J.: 0 1 0; 0 0 0; 0 0 0");
    expect_text("p sp 3 1\na 1 2 1\n", options, "10 9 Smith, J.: 0 1 0; 0 0 0; 0 0 0");
    expect_bad_text("9 11\n", options, "in:1: the node '11' is not in");
    expect_bad_text("p sp 2 1\na 1 2 1\n", options, "it has 2 nodes, and");
}

TEST(a_declared_size_allocates_nothing)
{
    const char *text = BANNER "coordinate real general\n2000000000 2000000000 3\n"
                              "7 7 0.5\n1999999999 1 2\n7 9 1\n";
    Matrix matrix = read_matrix(scratch_text("in", text), plain);
    Summary summary;
    Error error = {};
    CHECK(matrix_summarise(&matrix, false, &summary, &error));
    CHECK(summary.dangling == 1999999998 && summary.loops == 1 && summary.fractional);
    CHECK(summary.sums.least == 0 && summary.sums.most == 2 && summary.weights.least == 0.5);
    CHECK(matrix_entries(&matrix, (CellOptions){}, &error) && matrix.entries == 3);
    matrix_free(&matrix);
}
