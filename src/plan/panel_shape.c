/* Choosing the shape of panels, by the time that each is predicted to take. */
#include "plan/panel_shape.h"

#include <math.h>

#include "base/integers.h"

static double share_taken(const Planner *planner)
{
    return follows_reach(planner) ? planner->reached : 1;
}

/* Entries and rows that one panel of the piece passes over, in all its steps. */
static double panel_terms(const Planner *planner, const Piece *piece)
{
    double delivered =
        planner->sparse->question == MATPOW_DIAGONAL ? 0 : planner->sparse->job.exponent_count;
    double terms = (double)(piece->live_edges + TERMS_A_ROW * piece->live) * planner->steps +
                   delivered * (double)(piece->edges + 4 * TERMS_A_ROW * piece->nodes);
    return terms * (piece == planner->pieces.pieces ? share_taken(planner) : 1);
}

/* One processor's cycles for an entry of A against a panel's row. On a GPU the limit is the banks
 * of shared memory or else L2, which also supplies the entry. On a CPU it is whichever cache holds
 * the panel. */
static double term_cost(const Planner *planner)
{
    const Target *target = planner->program->target;
    double row = planner->columns * planner->bytes, entry = 4 + planner->bytes;
    if (target->gpu && planner->in_scratch)
        return fmax(row / 128 * (row < 128 ? 1.6 : 1), entry / 35);
    if (target->gpu)
        return (fmax(row, 32) + entry) / 30;
    double crowding = (double)state_bytes(planner, planner->most_live) / (double)target->cache *
                      fmin(1, 2 * share_taken(planner));
    return 1.5 + fmax(1, row / 64) * (crowding < 1 ? 1.5 : crowding < 32 ? 1.9 : 12);
}

static double predict(const Planner *planner)
{
    const Target *target = planner->program->target;
    double terms = 0, longest = 0, bytes = 0, panels = 0;
    for (const Piece *piece = planner->pieces.pieces;
         piece < planner->pieces.pieces + planner->pieces.count; piece++) {
        double count = (double)divide_up(columns_of(planner, piece), planner->columns);
        terms += count * panel_terms(planner, piece);
        longest = fmax(longest, panel_terms(planner, piece));
        bytes += count * (double)state_bytes(planner, piece->live);
        panels += count;
    }
    double shared = terms / target->processors * term_cost(planner);
    if (!planner->in_scratch) {
        double batches = fmin(panels, ceil(bytes / (double)batch_bytes(target)));
        return shared / target->clock +
               2 * batches * (planner->steps + 1.0) * launch_seconds(target);
    }
    double waiting =
        target->gpu ? 1500.0 * planner->steps * ceil(panels / target->processors / 2) : 0;
    /* A panel's steps are then one launch, which can be neither watched nor stopped. */
    double one_launch = longest * term_cost(planner),
           blindness = one_launch > target->clock ? 1.2 : 1;
    return (fmax(shared, one_launch) + waiting) * blindness / target->clock;
}

static int widest_panel(const Planner *planner)
{
    const Target *target = planner->program->target;
    return (target->gpu ? 128 : 4 * target->vector_bytes) / planner->bytes;
}

static Planner choose_shape(Planner planner)
{
    enum { MOST_CPU_SCRATCH = 64 << 20, OWN_SCRATCH = 16 /* for the kernel's counters */ };
    const Target *target = planner.program->target;
    int64_t scratch = target->gpu ? target->shared_per_block - OWN_SCRATCH : MOST_CPU_SCRATCH;
    planner.columns = 1;
    Planner best = planner;
    best.seconds = INFINITY;
    for (; planner.columns <= widest_panel(&planner); planner.columns *= 2) {
        for (int in_scratch = 0; in_scratch < 2; in_scratch++) {
            planner.in_scratch = in_scratch;
            if (in_scratch && state_bytes(&planner, planner.most_live) > scratch)
                continue;
            planner.seconds = predict(&planner);
            best = planner.seconds < best.seconds ? planner : best;
        }
    }
    return best;
}

/* A GPU's warps take rows by their length, from all over the graph, so they would skip few. */
static void measure_reach(Planner *planner)
{
    enum { FEWEST_ROWS = 256 };
    constexpr double worth_following = 0.85;
    Arena *arena = planner->program->arena;
    planner->reached = 1;
    if (planner->program->target->gpu || has_vectors(planner->sparse) || !planner->steps ||
        !planner->pieces.count || planner->pieces.pieces->live < FEWEST_ROWS)
        return;
    planner->readers = list_readers(arena, &planner->pieces);
    double share = reached_share(arena, &planner->pieces, planner->readers, widest_panel(planner),
                                 planner->steps);
    planner->reached = share < worth_following ? share : 1;
}

static Planner arrange(Planner planner, bool transpose)
{
    Pattern pattern = planner.sparse->pattern;
    planner.transposed = transpose;
    planner.pieces = find_pieces(planner.program->arena, transpose ? transposed(pattern) : pattern,
                                 !has_vectors(planner.sparse));
    for (int i = 0; i < planner.pieces.count; i++)
        planner.most_live = (int)larger(planner.most_live, planner.pieces.pieces[i].live);
    measure_reach(&planner);
    return choose_shape(planner);
}

/* Rows of A^K are columns of the transpose's. A whole power goes whichever way has less alive. */
Planner choose_panels(Planner planner)
{
    matpow_question question = planner.sparse->question;
    Planner first = arrange(planner, question == MATPOW_ROWS);
    Planner second = question == MATPOW_WHOLE ? arrange(planner, true) : first;
    return second.seconds < first.seconds ? second : first;
}
