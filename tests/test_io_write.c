/* What is written reads back, and appears whole or not at all. */
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/output.h"
#include "io/write.h"
#include "support/check.h"
#include "support/command.h"
#include "support/reading.h"

static const char *const file_names[] = {"out.tsv", "out.CSV", "out.npy", "out.mtx"};

static void expect_round_trip(const Cells *cells, const char *name)
{
    Error error = {};
    const char *path = scratch_path(name);
    CHECK_THAT(write_cells(path, cells, &error), "%s", error.message);
    Matrix matrix = read_matrix(path, (ReadOptions){.purpose = FOR_POWER});
    CHECK(matrix.rows == cells->nodes->count && matrix.integers == (cells->type == MATPOW_I64));
    CHECK(has_two_parts(matrix.type) == has_two_parts(cells->type));
    size_t width = cell_width(cells);
    void *read = calloc(cells_count(cells), width);
    CHECK(read);
    for (int64_t i = 0; i < matrix.entries; i++)
        store_typed(read, cells->type, matrix.from[i] * matrix.rows + matrix.to[i],
                    matrix_entry(&matrix, i));
    CHECK(!matrix.dense.data ||
          matrix_rows(&matrix, (CellOptions){cells->type}, 0, matrix.rows, read, &error));
    CHECK_THAT(memcmp(read, cells->data, cells_count(cells) * width) == 0, "%s of %ld", name,
               matrix.rows);
    free(read);
    CHECK(!matrix.nodes.names == !(cells->nodes->names && strpbrk(name, "vV")));
    for (int64_t node = 0; matrix.nodes.names && node < matrix.rows; node++)
        CHECK(strcmp(matrix.nodes.names[node], cells->nodes->names[node]) == 0);
    matrix_free(&matrix);
}

static Nodes random_names(int64_t count, uint64_t *seed)
{
    static const char letters[] = "ab \"\t,;|#%\n\xe9";
    Nodes nodes = {};
    Error error = {};
    while (nodes.count < count) {
        char name[6] = "";
        for (int i = 0; i < 5; i++)
            name[i] = letters[random_bits(seed) % strlen(letters)];
        if (*name != '\t')
            CHECK(node_add(&nodes, span_of(name), &error) >= 0);
    }
    return nodes;
}

static void *random_cells(const Cells *cells, uint64_t *seed)
{
    void *data = calloc(cells_count(cells), cell_width(cells));
    CHECK(data);
    for (int64_t i = 0; i < cells_count(cells); i++) {
        Value value = {ldexp(random_unit(seed) - 0.5, random_bits(seed) % 54) * 1e-9,
                       random_unit(seed) - 0.5};
        if (cells->type == MATPOW_I64)
            value.real = (int64_t)random_bits(seed) >> random_bits(seed) % 16;
        if (random_bits(seed) % 4)
            store_typed(data, cells->type, i, value);
    }
    return data;
}

TEST(matrices_read_back_to_the_same_bits_and_names)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 240; trial++) {
        int64_t n = trial ? 2 + random_bits(&seed) % 40 : 400;
        Nodes nodes = trial % 2 ? random_names(n, &seed) : (Nodes){.count = n};
        Cells cells = {.type = trial % (MATPOW_C64 + 1),
                       .axis_count = 2,
                       .axes = {every_node(&nodes), every_node(&nodes)},
                       .nodes = &nodes};
        void *data = random_cells(&cells, &seed);
        cells.data = data;
        for (int i = 0; i < LENGTH(file_names); i++)
            expect_round_trip(&cells, file_names[i]);
        free(data);
        nodes_free(&nodes);
    }
}

static Nodes named(const char *const *names, int count)
{
    Nodes nodes = {};
    Error error = {};
    for (int i = 0; i < count; i++)
        CHECK(node_add(&nodes, span_of(names[i]), &error) == i);
    return nodes;
}

TEST(scores_are_best_first_with_no_formulas_and_read_back_as_a_vector)
{
    Nodes nodes = named((const char *[]){"=1+1", "-7", "@a,b", "plain"}, 4);
    const double scores[] = {0.25, 0.125, 0.375, 0.25};
    Error error = {};
    for (int i = 0; i < LENGTH(file_names); i++) {
        Cells cells = {scores, .nodes = &nodes, 1, {every_node(&nodes)}};
        CHECK(write_scores(scratch_path(file_names[i]), &cells, &error));
        double *vector = read_distribution(scratch_path(file_names[i]), &nodes);
        for (int node = 0; node < nodes.count; node++)
            CHECK(vector[node] == scores[node]);
        free(vector);
    }
    expect_output("cat $T/out.CSV",
                  "node,score\n\"'@a,b\",0.375\n'=1+1,0.25\nplain,0.25\n-7,0.125\n");
    nodes_free(&nodes);
}

TEST(the_top_is_the_head_of_the_whole_order)
{
    double scores[500];
    uint64_t seed = 1;
    Error error = {};
    for (int i = 0; i < LENGTH(scores); i++)
        scores[i] = (double)(random_bits(&seed) % 40);
    Rank *all = rank_scores(scores, LENGTH(scores), 1000, &error);
    for (int i = 1; i < LENGTH(scores); i++)
        CHECK(all[i - 1].score > all[i].score ||
              (all[i - 1].score == all[i].score && all[i - 1].node < all[i].node));
    for (int top = 1; top <= LENGTH(scores); top += 7) {
        Rank *best = rank_scores(scores, LENGTH(scores), top, &error);
        for (int i = 0; i < top; i++)
            CHECK(best[i].node == all[i].node);
        free(best);
    }
    free(all);
}

/* Writes a good deal, and then raises the signal, if there is one. */
static bool fill_then_raise(FILE *file, const void *number, Error *)
{
    fprintf(file, "%100000s", "new");
    return !number || raise(*(const int *)number) == 0;
}

static void expect_only_the_old_file()
{
    expect_output("ls -A $T; cat $T/out.tsv", "out.tsv\nold");
}

TEST(a_signal_leaves_the_old_file_and_no_litter)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    const char *path = scratch_text("out.tsv", "old");
    for (int i = 0, status; i < LENGTH(signals); i++) {
        pid_t child = fork();
        if (child == 0) {
            signal(signals[i], SIG_DFL);
            _exit(output_write(path, fill_then_raise, &signals[i], &(Error){}));
        }
        CHECK(waitpid(child, &status, 0) == child);
        CHECK(WIFSIGNALED(status) && WTERMSIG(status) == signals[i]);
        expect_only_the_old_file();
    }
}

TEST(running_out_of_room_leaves_the_old_file_and_no_litter)
{
    const char *path = scratch_text("out.tsv", "old");
    struct rlimit usual;
    Error error = {};
    CHECK(getrlimit(RLIMIT_FSIZE, &usual) == 0);
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){10000, usual.rlim_max}) == 0);
    bool written = output_write(path, fill_then_raise, nullptr, &error);
    CHECK(setrlimit(RLIMIT_FSIZE, &usual) == 0);
    CHECK(!written && error.status == MATPOW_FAILED && strstr(error.message, "too large"));
    expect_only_the_old_file();
}

TEST(a_replaced_file_keeps_its_links_and_permissions)
{
    expect_success("echo old > $T/real && chmod 640 $T/real && ln -s real $T/link");
    CHECK(output_write(scratch_path("link"), fill_then_raise, nullptr, &(Error){}));
    expect_output("test -L $T/link && ls -l $T/real | cut -c1-10 && tail -c 3 $T/real",
                  "-rw-r-----\nnew");
}
