/* Other people's files, against the readings published with them. */
#include <stdio.h>

#include "io/archive.h"
#include "support/check.h"
#include "support/command.h"
#include "support/reading.h"

static const ReadOptions power = {.purpose = FOR_POWER};

static const char *format_file(const char *name)
{
    char path[512];
    snprintf(path, sizeof path, "format/%s", name);
    return need_data(path);
}

static bool is_readable(const char *name)
{
    return !strstr(name, ".gz") || archive_available();
}

TEST(every_graph_has_its_published_size)
{
    static const struct {
        const char *name;
        int nodes, edges, dangling, loops;
    } graphs[] = {
        {"graphs/karate.mtx", 34, 78, 0, 0},
        {"graphs/soc-dolphins.mtx", 62, 159, 0, 0},
        {"graphs/west0067.mtx", 67, 294, 0, 2},
        {"graphs/lesmis_77.mtx", 77, 254, 0, 0},
        {"graphs/foodweb-baydry.konect", 128, 2137, 2, 0},
        {"graphs/email-Eu-core.txt.gz", 1005, 25571, 137, 642},
        {"graphs/minnesota.smat", 2642, 6606, 0, 0},
        {"graphs/cora.cites", 2708, 5429, 1143, 0},
        {"graphs/rome99.gr", 3353, 8870, 0, 0},
        {"graphs/facebook_combined.txt.gz", 4039, 88234, 376, 0},
        {"graphs/USpowerGrid_4941.mtx", 4941, 6594, 0, 0},
        {"graphs/soc-sign-bitcoinotc.csv", 5881, 35592, 1067, 0},
        {"graphs/wiki-Vote.txt", 7115, 103689, 1005, 0},
        {"graphs/soc-Slashdot0902.txt.gz", 82168, 948464, 3727, 78303},
        {"graphs/JLT.csv", 8, 0, 0, 8},
    };
    for (int i = 0; i < LENGTH(graphs); i++) {
        if (!is_readable(graphs[i].name))
            continue;
        Matrix matrix = read_matrix(need_data(graphs[i].name), (ReadOptions){});
        Summary summary;
        CHECK(matrix_summarise(&matrix, false, &summary, &(Error){}));
        CHECK_THAT(matrix.rows == graphs[i].nodes && matrix.edges == graphs[i].edges &&
                       summary.dangling == graphs[i].dangling && summary.loops == graphs[i].loops,
                   "%s", graphs[i].name);
        matrix_free(&matrix);
    }
}

/* Where EXPECTED.tsv allows a refusal, we refuse. */
static bool should_refuse(const char *name)
{
    bool is_complex = strstr(name, "complex") || strstr(name, "hermitian");
    return strstr(name, "invalid/") || (strstr(name, "unsupported/") && !is_complex) ||
           strstr(name, "fp64") || strstr(name, "uint64") || strstr(name, "full_noheader");
}

TEST(each_format_file_is_accepted_or_refused_as_expected)
{
    FILE *list = fopen(format_file("EXPECTED.tsv"), "r");
    char name[256];
    int count = 0;
    CHECK(list && fscanf(list, "%*[^\n]") == 0);
    for (; fscanf(list, "%255s %*[^\n]", name) == 1; count++) {
        Matrix matrix = {};
        Error error = {};
        bool read = matrix_read(format_file(name), &power, &matrix, &error) &&
                    matrix_entries(
                        &matrix, (CellOptions){matrix.integers ? MATPOW_I64 : matrix.type}, &error);
        CHECK_THAT(read == (is_readable(name) && !should_refuse(name)), "%s: %s", name,
                   error.message);
        CHECK(read || (error.status == MATPOW_BAD_INPUT && strstr(error.message, name)));
        matrix_free(&matrix);
    }
    fclose(list);
    CHECK(count > 80);
}

TEST(small_format_files_have_their_values)
{
    static const char identity[] = "1 0 0; 0 1 0; 0 0 1";
    static const char nist[] =
        "1 0 0 6 0; 0 10.5 0 0 0; 0 0 0.015 0 0; 0 250.5 0 -280 33.32; 0 0 0 0 12";
    static const char *const cases[][2] = {
        {"valid/eye3*.mtx valid/matrix_coordinate_real_general.mtx* lenient/*eye3.mtx", identity},
        {"valid/*nist_ex1*", nist},
        {"valid/coordinate_symmetric_row* lenient/*_zero.mtx", "0 0 10; 0 0 20; 10 20 30"},
        {"lenient/*_dup.mtx", "0 0 10; 0 0 20; 10 20 60"},
        {"valid/coordinate_skew*", "0 0 -10; 0 0 -20; 10 20 0"},
        {"valid/coordinate_pattern*", "0 0 1; 0 0 1; 1 1 0"},
        {"valid/array_symmetric*", "1 22 33; 22 2 44; 33 44 3"},
        {"valid/array_skew*", "0 -22 -33; 22 0 -44; 33 44 0"},
        {"valid/overflow_value_gt_int32.mtx", "0 0 0; 0 8589934592 0; 0 0 0"},
        {"valid/lagraph_full.mtx", "0.646 0.276 0.162; 0.709 0.679 0.118; 0.754 0.655 0.498"},
        {"lenient/permissive_lines_indented.mtx", "1"},
    };
    need_data("format");
    for (int i = 0; i < LENGTH(cases); i++) {
        const Printed *names = shell("cd $D/format && ls %s", cases[i][0]);
        CHECK(names->status == 0);
        char name[256];
        for (int at = 0, used; sscanf(names->out + at, "%255s%n", name, &used) == 1; at += used)
            if (is_readable(name))
                expect_file(format_file(name), power, cases[i][1]);
    }
}

TEST(larger_format_files_have_their_sizes_and_values)
{
    static const struct {
        const char *name;
        int size, entries, row, column;
        double value;
    } cases[] = {
        {"valid/kepner_gilbert_graph.mtx", 7, 12, 2, 1, 1},
        {"valid/overflow_index_gt_int8.mtx", 1000, 1, 300, 1, 1},
        {"valid/lagraph_cover.mtx", 7, 12, 4, 1, 4},
        {"valid/lagraph_full_symmetric.mtx", 4, 16, 1, 2, 18.18952178955078},
        {"valid/lagraph_skew_int32.mtx", 6, 20, 1, 5, -30000000},
        {"valid/lagraph_LFAT5_hypersparse.mtx", 2000, 46, 1, 4, -94.2528},
        {"valid/lagraph_matrix_int64.mtx", 7, 12, 1, 2, 0x1p63},
        {"lenient/lagraph_matrix_uint64.mtx", 7, 12, 1, 2, 0x1p64},
        {"lenient/lagraph_west0067_jumbled.mtx", 67, 294, 5, 1, -.2788416},
        {"lenient/lagraph_west0067_noheader.mtx", 67, 294, 5, 1, -.2788416},
    };
    for (int i = 0; i < LENGTH(cases); i++) {
        Matrix matrix = read_matrix(format_file(cases[i].name), power);
        Summary summary;
        Error error = {};
        CHECK(matrix_summarise(&matrix, false, &summary, &error));
        CHECK(dense_cells(&matrix, (CellOptions){}, &error));
        CHECK_THAT(matrix.rows == cases[i].size && summary.entries == cases[i].entries &&
                       matrix_cell(&matrix, 0, cases[i].row - 1, cases[i].column - 1) ==
                           cases[i].value,
                   "%s", cases[i].name);
        matrix_free(&matrix);
    }
}
