/* Contexts and plans, from the inside. */
#pragma once

#include "plan/choose.h"
#include "plan/panels.h"
#include "plan/steps.h"
#include "run/arrays.h"
#include "run/executor.h"

struct matpow_context {
    Device *device;
    matpow_device about;
    size_t memory; /* the caller's limit, or 0 */
    Watcher watcher;
    Error passed_over;
};

typedef struct {
    Job job;
    Job piece; /* the same, but for a stack that must stream through the GPU a piece at a time */
    int64_t *residues; /* room for an input that is not yet reduced */
    Candidates candidates;
    const Candidate *chosen;
} Power;

/* The panel program of a sparse job. */
typedef struct {
    SparseJob job;
    Panels panels;
    Executor *executor; /* once it is adopted */
    void *input;
    bool weights_loaded; /* and promised not to change */
} Stepping;

typedef struct {
    SparseJob job;
    Stepping stepping;
    double *sums; /* for its survey */
    void *dense;  /* the input of the plan's Power, if it has one */
    void *powers; /* and its output, if that is not the caller's */
} Sparse;

typedef struct Walk Walk;

/* A public job. A dense one has no edges, and asks for the whole. */
typedef struct {
    matpow_sparse_job job;
    bool dense;
    bool doubled; /* see Job */
} Order;

/* The arrays of one run. `entries` is a dense stack, or the weights. */
typedef struct {
    const void *entries, *vectors;
    void *output;
} Data;

/* A kind of order, such as a closure: see run/kinds.h. */
typedef struct {
    bool (*build)(matpow_plan *plan, Error *error);
    bool (*run)(matpow_plan *plan, Data data, Outcome *outcome, Error *error);
    void (*free)(matpow_plan *plan); /* what its state holds outside the arena; may be null */
} Kind;

enum { MOST_NOTES = 8, MOST_EXECUTORS = 2 };

/* A plan owns all that it holds from the moment that it is acquired, so that matpow_free can clean
 * up after a failure at any point, even a jump out of the arena. */
struct matpow_plan {
    matpow_context *context;
    Arena arena;
    Target target;
    matpow_strategy strategy;
    const Program *program; /* the first that it adopted */
    Executor executors[MOST_EXECUTORS];
    Order order;                     /* with its own copies of the exponents and the semiring */
    const Kind *kind;                /* null for a walk */
    void *state;                     /* the kind's own */
    Data last;                       /* of the latest run */
    matpow_plan *inner, *next_inner; /* the plans that it is built on, newest first */
    Power *power;
    Sparse *sparse;
    Walk *walk;
    const char *routes; /* what stepping and squaring were each predicted to take */
    matpow_report report;
    const char **kernel_names;
    const char *notes[MOST_NOTES];
    int lasting_notes; /* those of the plan; a run's own follow them */
    double planning_seconds;
    const char *explanation;
};

typedef bool PlanBuilder(matpow_plan *plan, const void *job, Error *error);
matpow_plan *new_plan(matpow_context *context, matpow_strategy strategy, PlanBuilder *build,
                      const void *job, Error *error);

/* Loads the program into the free executor and, unless the plan is only to be explained, allocates
 * for it. */
Executor *free_executor(matpow_plan *plan);
bool adopt_program(matpow_plan *plan, const Program *program, Error *error);
void add_note(matpow_plan *plan, const char *note);
void report_kernel(matpow_plan *plan, const char *name);

/* For an arena's `advise`. */
void prefer_huge_pages(void *memory, size_t bytes);

bool check_host_memory(Arena *arena, double bytes, Error *error);

/* A comparison enters the device, if the plan can be run and has the part that the caller wants.
 * It ends by leaving it, and passes `done` on. */
bool begin_comparison(matpow_plan *plan, const void *wanted_part, Error *error);
bool end_comparison(matpow_plan *plan, bool done);

/* A run does the same, and forgets the last run's notes; its end fills the report. */
bool begin_run(matpow_plan *plan, const void *wanted_part, Error *error);
void end_run(matpow_plan *plan, const Outcome *outcome);

const char *explain_plan(matpow_plan *plan);
