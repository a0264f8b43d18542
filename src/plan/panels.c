/* The kernel and the launches of A^K X for a sparse A. */
#include "plan/panels.h"

#include <math.h>

#include "base/integers.h"
#include "plan/banks.h"
#include "plan/cpu_vectors.h"
#include "plan/panel_shape.h"

double result_values(const SparseJob *sparse)
{
    double nodes = (double)sparse->pattern.nodes;
    return nodes * (has_vectors(sparse)                ? (double)sparse->width
                    : sparse->question == MATPOW_WHOLE ? nodes
                                                       : 1);
}

double vector_values(const SparseJob *sparse)
{
    return (has_vectors(sparse) + sparse->restarts) * result_values(sparse);
}

/* The values of a panel's row that one thread holds, or one vector. */
static int part_columns(const Planner *planner)
{
    const Target *target = planner->program->target;
    return (int)smaller(planner->columns,
                        (target->gpu ? 16 : target->vector_bytes) / planner->bytes);
}

static int panel_threads(const Planner *planner)
{
    return !planner->in_scratch ? 256 : planner->most_live * planner->columns > 2048 ? 1024 : 128;
}

static int add_panel_kernel(const Planner *planner)
{
    Program *program = planner->program;
    const Job *job = &planner->sparse->job;
    int part = part_columns(planner);
    Source source =
        begin_kernel(program, job, job->type, panel_threads(planner), "panel",
                     format_text(program->arena, "w%d", planner->columns),
                     "Multiplies panels of columns by a sparse matrix, again and again.");
    source_constant(&source, "COLUMNS", planner->columns, "in a panel");
    source_constant(&source, "IN_SCRATCH", planner->in_scratch, "a block keeps its panel");
    source_constant(&source, "VECTORS", has_vectors(planner->sparse), "X is not the identity");
    source_constant(&source, "DIAGONAL", planner->sparse->question == MATPOW_DIAGONAL,
                    "only that is wanted");
    source_constant(&source, "RESTARTS", planner->sparse->restarts, "each column has its own");
    source_constant(&source, "SUMS", job->sums, "the first X joins each step");
    if (program->target->gpu) {
        source_constant(&source, "PART_COLUMNS", part, "that a thread holds");
        source_register_tile(&source, 1, 1, part, "Value");
    } else {
        source_constant(&source, "PART_VECTORS", planner->columns / part, "in a panel's row");
        source_vectors(&source, part);
        source_register_tile(&source, 1, 1, planner->columns / part, "Vector");
    }
    source_skeleton(&source, "sparse.h");
    source_skeleton(&source, "panel.h");
    source_skeleton(&source, program->target->gpu ? "panel.cu" : "panel_row.c");
    int64_t scratch = planner->in_scratch ? state_bytes(planner, planner->most_live) : 0;
    if (follows_reach(planner)) {
        source_skeleton(&source, "reach.h");
        source_skeleton(&source, "panel_reach.c");
        scratch += reach_bytes(&planner->pieces);
    } else if (!program->target->gpu) {
        source_skeleton(&source, "panel.c");
    }
    return add_kernel(program, &source, (int)scratch);
}

static void fill_output(Program *program, const Job *job)
{
    int share = program->target->gpu ? 4096 : 1 << 18;
    Source source =
        begin_kernel(program, job, job->type, 256, "fill", nullptr, "Clears the output.");
    source_constant(&source, "SHARE", share, "values for each block");
    source_skeleton(&source, "fill.h");
    double bytes = program->buffers[BUFFER_OUTPUT].bytes;
    int64_t values = (int64_t)bytes / type_facts(job->type)->bytes;
    LAUNCH(program, add_kernel(program, &source, 0), divide_up(values, share),
           bytes / program->target->bandwidth, buffer(BUFFER_OUTPUT), integer(values));
}

typedef struct {
    const Planner *planner;
    int kernel;
    Panel *panels;
    int count;
    Argument list, slices, sources, node_at, live_rows, unit_columns, first_reader, readers,
        results, weights, state;
} Launcher;

static void launch_panels(const Launcher *launcher, int first, int end, int64_t step,
                          int64_t last_step, int64_t shares)
{
    const Planner *planner = launcher->planner;
    const SparseJob *sparse = planner->sparse;
    int64_t nodes = sparse->pattern.nodes, across = has_vectors(sparse) ? sparse->width : nodes;
    bool diagonal = sparse->question == MATPOW_DIAGONAL;
    int64_t row_stride = planner->transposed || diagonal ? 1 : across;
    int64_t column_stride = diagonal ? 0 : planner->transposed ? nodes : 1;
    double share = (double)(end - first) / launcher->count * (double)(last_step + 1 - step) /
                   (planner->steps + 1.0);
    LAUNCH(planner->program, launcher->kernel, (end - first) * shares, share * planner->seconds,
           offset(launcher->list, first * (int64_t)sizeof(Panel)), launcher->slices,
           launcher->sources, launcher->node_at, launcher->live_rows, launcher->unit_columns,
           launcher->first_reader, launcher->readers, launcher->results, launcher->weights,
           buffer(BUFFER_INPUT), buffer(BUFFER_OUTPUT), launcher->state, buffer(BUFFER_STATUS),
           integer(step), integer(last_step), integer(shares), integer(sparse->width),
           integer(row_stride), integer(column_stride), integer((int64_t)result_values(sparse)),
           integer(planner->pieces.row_of[nodes - 1]));
}

/* Long work is cut into several launches, so that its progress can be told. */
static void launch_in_scratch(const Launcher *launcher)
{
    const Planner *planner = launcher->planner;
    int64_t most = larger(1, launcher->count / (16 * planner->program->target->processors));
    int64_t parts = (int64_t)fmin(ceil(4 * planner->seconds), (double)most);
    for (int64_t part = 0; part < parts; part++)
        launch_panels(launcher, (int)(launcher->count * part / parts),
                      (int)(launcher->count * (part + 1) / parts), 0, planner->steps, 1);
}

/* Steps that deliver nothing differ only in their parity, so a long run of them is a loop. */
static void launch_each_step(const Launcher *launcher, int first, int end, int64_t shares)
{
    enum { LOOP = 64 };
    Program *program = launcher->planner->program;
    const int *results = program->buffers[launcher->results.buffer].contents;
    for (int64_t step = 0, delivery = 0; step <= launcher->planner->steps;) {
        while (delivery < step || (delivery > 0 && results[delivery] < 0))
            delivery++;
        int64_t turns = (delivery - step) / LOOP;
        if (turns < 2) {
            launch_panels(launcher, first, end, step, step, shares);
            step++;
            continue;
        }
        add_stretch(program)->repeats = turns;
        for (int i = 0; i < LOOP; i++)
            launch_panels(launcher, first, end, step + i, step + i, shares);
        add_stretch(program);
        step += turns * LOOP;
    }
}

/* Batches outgrow the cache only where there would otherwise be too many launches to hold. */
static void launch_by_steps(Launcher *launcher)
{
    enum { MOST_LAUNCHES = 100000 };
    const Planner *planner = launcher->planner;
    Program *program = planner->program;
    const Target *target = program->target;
    int64_t launches = smaller(planner->steps + 1, 192 * (planner->sparse->job.exponent_count + 1));
    int64_t fewest = divide_up(launcher->count, larger(1, MOST_LAUNCHES / launches));
    launcher->state = add_buffer(program, 0, nullptr);
    for (int first = 0, end = 0; first < launcher->count; first = end) {
        int64_t bytes = 0;
        for (; end < launcher->count && (bytes < batch_bytes(target) || end - first < fewest);
             end++) {
            launcher->panels[end].state = bytes / planner->bytes;
            bytes += state_bytes(planner, launcher->panels[end].live);
        }
        Buffer *state = &program->buffers[launcher->state.buffer];
        state->bytes = fmax(state->bytes, (double)bytes);
        const Panel *largest = &launcher->panels[first];
        launch_each_step(
            launcher, first, end,
            smaller(divide_up(largest->end_slice - largest->first_slice, target->gpu ? 8 : 256),
                    divide_up(8 * target->processors, larger(1, end - first))));
    }
}

static Argument add_results(const Planner *planner)
{
    const Job *job = &planner->sparse->job;
    int *results = NEW(planner->program->arena, int, planner->steps + 1);
    for (int64_t step = 0; step <= planner->steps; step++)
        results[step] = NONE;
    for (int i = job->exponent_count - 1; i >= 0; i--)
        results[job->exponents[i]] = i;
    return add_buffer(planner->program, (planner->steps + 1.0) * sizeof *results, results);
}

static Launcher make_launcher(const Planner *planner, const Slices *slices)
{
    Program *program = planner->program;
    const Pieces *pieces = &planner->pieces;
    Launcher launcher = {planner, add_panel_kernel(planner), .state = integer(0)};
    for (int i = 0; i < pieces->count; i++)
        for (Panel panel = slices->of_piece[i];
             panel.column < columns_of(planner, &pieces->pieces[i]);
             panel.column += planner->columns)
            *APPEND(program->arena, launcher.panels, launcher.count) = panel;
    double places = (double)pieces->pattern.nodes * sizeof(int32_t);
    launcher.list = add_buffer(program, (double)launcher.count * sizeof(Panel), launcher.panels);
    launcher.slices = add_buffer(program, (double)slices->count * sizeof(Slice), slices->slices);
    launcher.sources =
        add_buffer(program, (double)slices->entries * sizeof(int32_t), slices->sources);
    launcher.node_at = add_buffer(program, places, pieces->node_at);
    launcher.live_rows = add_buffer(program, places, pieces->live_rows);
    launcher.unit_columns = launcher.first_reader = launcher.readers = integer(0);
    if (planner->sparse->question == MATPOW_DIAGONAL)
        launcher.unit_columns = add_buffer(program, places, pieces->unit_columns);
    if (follows_reach(planner)) {
        launcher.first_reader = add_buffer(program, 2 * places + 8, planner->readers.first);
        launcher.readers = add_buffer(program, (double)pieces->pattern.edges * sizeof(int32_t),
                                      planner->readers.rows);
    }
    launcher.results = add_results(planner);
    launcher.weights =
        offset(buffer(BUFFER_INPUT), (int64_t)vector_values(planner->sparse) * planner->bytes);
    return launcher;
}

Panels plan_panels(Arena *arena, const Target *target, const SparseJob *sparse)
{
    const Job *job = &sparse->job;
    int bytes = type_facts(job->type)->bytes;
    uint64_t steps = 0;
    for (int i = 0; i < job->exponent_count; i++)
        steps = job->exponents[i] > steps ? job->exponents[i] : steps;
    Panels panels = {
        new_program(arena, target, 0, result_values(sparse) * job->exponent_count * bytes)};
    Program *program = panels.program;
    if (steps > MOST_PANEL_STEPS)
        return (Panels){program, .obstacle = "K is past 2^20, the most for sparse steps"};

    Planner planner =
        choose_panels((Planner){program, sparse, .steps = (int64_t)steps, .bytes = bytes});
    int slots = target->gpu ? 32 * part_columns(&planner) / planner.columns : 1;
    panels.slices = cut_slices(arena, &planner.pieces, slots);
    if (target->gpu && planner.in_scratch)
        order_for_banks(arena, &panels.slices, sparse->pattern.edges, slots,
                        planner.columns * bytes);
    program->buffers[BUFFER_INPUT].bytes = (panels.slices.entries + vector_values(sparse)) * bytes;
    program->floor_seconds = streaming_seconds(program);
    Launcher launcher = make_launcher(&planner, &panels.slices);
    fill_output(program, job);
    last_stretch(program)->steps = (int)steps;
    if (planner.in_scratch && launcher.count)
        launch_in_scratch(&launcher);
    else
        launch_by_steps(&launcher);
    return panels;
}
