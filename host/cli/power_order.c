/* From a request and its input to a job: the kind of number, and the shape of the result. */
#include "cli/power.h"

matpow_power_job power_job(const Request *request, int64_t size, matpow_type type)
{
    bool closure = request->command == CLOSURE;
    return (matpow_power_job){
        .size = size,
        .exponents = request->exponents,
        .exponent_count = closure ? 1 : request->exponent_count,
        .type = type,
        .semiring = request->semiring,
        .modulus = request->modulus,
        .series = closure        ? MATPOW_CLOSURE
                  : request->sum ? MATPOW_SUM
                                 : MATPOW_POWER,
        .inverse = request->inverse,
        .strategy = request->strategy,
    };
}

matpow_type power_float_type(const Run *run)
{
    if (run->request->type != UNSET)
        return run->request->type;
    return run->semiring.boolean || has_short_floats(run->matrix.type) ? MATPOW_F32 : MATPOW_F64;
}

static bool has_complex_input(const Run *run, const Question *question)
{
    return has_two_parts(run->matrix.type) || question->left.pairs || question->right.pairs;
}

/* Integers stay exact for as long as nothing divides them. */
static matpow_type choose_type(const Run *run, const Question *question)
{
    const Request *request = run->request;
    matpow_type floats = power_float_type(run);
    if (has_complex_input(run, question))
        return floats == MATPOW_F32 ? MATPOW_C64 : MATPOW_C128;
    bool divides = request->normalize || request->inverse || request->command == CLOSURE;
    bool exact = run->semiring.real && run->matrix.integers && question_has_integers(question) &&
                 request->type == UNSET && !divides;
    return exact || request->modulus ? MATPOW_I64 : floats;
}

static bool check_numbers(const Run *run, const Question *question, Error *error)
{
    const Request *request = run->request;
    if (request->normalize && !run->semiring.real && strcmp(request->semiring, "max-times") != 0)
        return fail(error, MATPOW_USAGE,
                    "--normalize makes probabilities, so its only --semiring is max-times");
    const char *flag = !run->semiring.real  ? "--semiring"
                       : request->modulus   ? "--mod"
                       : request->normalize ? "--normalize"
                                            : nullptr;
    return !flag || !has_complex_input(run, question) ||
           fail(error, MATPOW_BAD_INPUT, "the input is complex, and %s takes only real numbers",
                flag);
}

/* Probabilities that were rounded for print gain or lose mass with every step. */
static void note_drift(Run *run)
{
    Range sums = run->summary.sums;
    double drift = fmax(1 - sums.least, sums.most - 1);
    if (run->semiring.real && !run->request->normalize && run->summary.weights.least >= 0 &&
        !has_two_parts(run->matrix.type) && drift > 1e-5 && drift <= 5e-3)
        run_note(run,
                 "the rows sum to between %g and %g, and are taken as typed; --normalize "
                 "makes each sum 1",
                 sums.least, sums.most);
}

/* A list for K gives the result an axis even if it has one member, as a stack of one does. */
static Cells shape_of(const Run *run, const matpow_power_job *job, const Question *question,
                      bool asked)
{
    const char *exponents = run->request->exponent_text;
    Cells cells = {.type = job->type,
                   .integers = !run->semiring.real,
                   .nodes = &run->matrix.nodes,
                   .zero = run->semiring.zero,
                   .boolean = run->semiring.boolean};
    if (job->type == MATPOW_F32)
        cells.zero = (float)cells.zero;
    if (exponents && strpbrk(exponents, ",."))
        cells_add_axis(&cells, (Axis){job->exponent_count, .exponents = job->exponents,
                                      .negative = job->inverse});
    if (question->stacked)
        cells_add_axis(&cells, (Axis){job->count});
    question_add_axes(question, asked, &cells);
    return cells;
}

bool power_order(Run *run, const Question *question, PowerOrder *order, Error *error)
{
    static const char *const names[] = {[MATPOW_F64] = "f64",
                                        [MATPOW_F32] = "f32",
                                        [MATPOW_I64] = "exact",
                                        [MATPOW_C128] = "c128",
                                        [MATPOW_C64] = "c64"};
    const Request *request = run->request;
    matpow_type type = choose_type(run, question);
    order->job = power_job(request, run->matrix.rows, type);
    order->job.count = matrix_count(&run->matrix);
    order->options = (CellOptions){type, request->normalize, .boolean = run->semiring.boolean,
                                   .infinities = !run->semiring.real, .modulus = request->modulus};
    order->answer = shape_of(run, &order->job, question, true);
    order->result = shape_of(run, &order->job, question, false);
    run->arithmetic = request->modulus ? "modular" : names[type];
    note_drift(run);
    return check_numbers(run, question, error) && power_watch_digits(run, question, error);
}
