/* Making and running plans. Each has a context of its own, so any two can run at once. */
#include "python/native.h"

#include <unistd.h>

typedef struct {
    matpow_context *context;
    matpow_plan *plan;
    PyObject *arguments; /* which hold the edges */
    bool solves;
    pid_t gpu_process; /* the only one that may use it, or 0 on the CPU */
} Handle;

typedef struct {
    matpow_options options;
    matpow_strategy strategy;
} Machine;

typedef matpow_plan *Planner(matpow_context *context, const void *job, matpow_error *error);

/* ---- Making ---- */

static int to_machine(PyObject *tuple, void *address)
{
    Machine *machine = address;
    return PyArg_ParseTuple(tuple, "sinIzb", &machine->options.device, &machine->options.threads,
                            &machine->options.memory, &machine->strategy.method,
                            &machine->strategy.kernel, &machine->strategy.reused);
}

/* A handler that raises, as Ctrl-C's does, stops the run. */
static bool handle_signals(void *, double)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    bool goes_on = !PyErr_Occurred() && PyErr_CheckSignals() == 0;
    PyGILState_Release(gil);
    return goes_on;
}

static bool is_usable(const Handle *handle)
{
    return !handle->gpu_process || handle->gpu_process == getpid();
}

static void free_handle(Handle *handle)
{
    if (is_usable(handle)) {
        matpow_free(handle->plan);
        matpow_close(handle->context);
    }
    Py_DECREF(handle->arguments);
    PyMem_Free(handle);
}

static void free_capsule(PyObject *capsule)
{
    free_handle(PyCapsule_GetPointer(capsule, "matpow_plan"));
}

static PyObject *make_handle(PyObject *arguments, matpow_options options, Planner *planner,
                             const void *job, bool solves)
{
    Handle *handle = PyMem_Malloc(sizeof *handle);
    if (!handle)
        return PyErr_NoMemory();
    *handle = (Handle){.arguments = Py_NewRef(arguments), .solves = solves};
    matpow_error error = {};
    options.progress = handle_signals;
    WITHOUT_GIL(handle->context = matpow_open(&options, &error));
    if (handle->context) {
        if (strcmp(matpow_device_of(handle->context)->kind, "cuda") == 0)
            handle->gpu_process = getpid();
        WITHOUT_GIL(handle->plan = planner(handle->context, job, &error));
    } else if (error.status == MATPOW_NO_RESOURCE)
        error.status = MATPOW_FAILED; /* a missing device is no MemoryError */
    PyObject *capsule = handle->plan ? PyCapsule_New(handle, "matpow_plan", free_capsule)
                                     : raise_error(&error, solves);
    if (!capsule)
        free_handle(handle);
    return capsule;
}

static matpow_plan *power_planner(matpow_context *context, const void *job, matpow_error *error)
{
    const matpow_sparse_job *sparse = job;
    return sparse->from ? matpow_plan_sparse(context, sparse, error)
                        : matpow_plan_power(context, &sparse->power, error);
}

static matpow_plan *walk_planner(matpow_context *context, const void *job, matpow_error *error)
{
    return matpow_plan_walk(context, job, error);
}

static PyObject *plan_power(PyObject *, PyObject *arguments)
{
    Machine machine = {};
    matpow_sparse_job job = {};
    if (!PyArg_ParseTuple(arguments, "O&O&", to_machine, &machine, to_sparse_job, &job))
        return nullptr;
    job.power.strategy = machine.strategy;
    return make_handle(arguments, machine.options, power_planner, &job,
                       job.power.inverse || job.power.series == MATPOW_CLOSURE);
}

static PyObject *plan_walk(PyObject *, PyObject *arguments)
{
    Machine machine = {};
    matpow_walk_job job = {};
    int weighted, has_start, whole;
    if (!PyArg_ParseTuple(arguments, "O&LO&O&(LpdKdLppi)", to_machine, &machine, &job.edges,
                          to_address, &job.from, to_address, &job.to, &job.nodes, &weighted,
                          &job.damping, &job.steps, &job.tolerance, &job.queries, &has_start,
                          &whole, &job.type))
        return nullptr;
    job.weighted = weighted, job.has_start = has_start, job.whole = whole;
    job.strategy = machine.strategy;
    return make_handle(arguments, machine.options, walk_planner, &job, false);
}

/* ---- Running ---- */

static int to_handle(PyObject *capsule, void *address)
{
    Handle *handle = *(Handle **)address = PyCapsule_GetPointer(capsule, "matpow_plan");
    if (!handle || is_usable(handle))
        return handle != nullptr;
    PyErr_SetString(PyExc_RuntimeError, "a plan on a GPU cannot be used after a fork");
    return 0;
}

static PyObject *conclude(const Handle *handle, bool done, const matpow_error *error)
{
    return done ? Py_NewRef(Py_None) : raise_error(error, handle->solves);
}

static PyObject *run_power(PyObject *, PyObject *arguments)
{
    Handle *handle;
    void *input, *output;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", to_handle, &handle, to_address, &input, to_address,
                          &output))
        return nullptr;
    matpow_error error = {};
    bool done;
    WITHOUT_GIL(done = matpow_run_power(handle->plan, input, output, &error));
    return conclude(handle, done, &error);
}

static PyObject *run_on_device(PyObject *, PyObject *arguments)
{
    Handle *handle;
    void *input, *output, *stream; /* from integers of the same width */
    if (!PyArg_ParseTuple(arguments, "O&kkk", to_handle, &handle, &input, &output, &stream))
        return nullptr;
    matpow_error error = {};
    bool done;
    WITHOUT_GIL(done = matpow_run_power_on_device(handle->plan, input, output, stream, &error));
    return conclude(handle, done, &error);
}

static PyObject *run_sparse(PyObject *, PyObject *arguments)
{
    Handle *handle;
    void *weights, *vectors, *output;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&", to_handle, &handle, to_address, &weights,
                          to_address, &vectors, to_address, &output))
        return nullptr;
    matpow_error error = {};
    bool done;
    WITHOUT_GIL(done = matpow_run_sparse(handle->plan, weights, vectors, output, &error));
    return conclude(handle, done, &error);
}

static PyObject *run_exact(PyObject *, PyObject *arguments)
{
    Handle *handle;
    int64_t *entries, *vectors;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", to_handle, &handle, to_address, &entries, to_address,
                          &vectors))
        return nullptr;
    matpow_error error = {};
    matpow_integers result = {};
    bool done;
    WITHOUT_GIL(done = matpow_run_exact(handle->plan, entries, vectors, &result, &error));
    return done ? take_integers(result) : raise_error(&error, false);
}

typedef struct {
    char *next;
    Py_ssize_t row_bytes;
} Rows;

static bool take_rows(void *state, const void *rows, int64_t count, matpow_error *)
{
    Rows *matrix = state;
    matrix->next = mempcpy(matrix->next, rows, count * matrix->row_bytes);
    return true;
}

static PyObject *run_walk(PyObject *, PyObject *arguments)
{
    Handle *handle;
    matpow_walk_input input = {};
    Rows matrix;
    matpow_walk_result result = {.state = &matrix};
    int restart_each, start_each;
    if (!PyArg_ParseTuple(arguments, "O&O&O&pO&pO&O&n", to_handle, &handle, to_address,
                          &input.weights, to_address, &input.restart, &restart_each, to_address,
                          &input.start, &start_each, to_address, &result.scores, to_address,
                          &matrix.next, &matrix.row_bytes))
        return nullptr;
    input.restart_each = restart_each, input.start_each = start_each;
    result.take_rows = matrix.next ? take_rows : nullptr;
    matpow_error error = {};
    bool done;
    WITHOUT_GIL(done = matpow_run_walk(handle->plan, &input, &result, &error));
    if (!done && error.status != MATPOW_UNSETTLED)
        return raise_error(&error, false);
    return Py_BuildValue("z(dddLL)", done ? nullptr : error.message, result.error_bound,
                         result.residual, result.saturation, result.period, result.traps);
}

/* ---- Asking ---- */

static PyObject *tuple_of(const char *const *texts, int count)
{
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *text = PyUnicode_FromString(texts[i]);
        if (!text || PyTuple_SetItem(tuple, i, text) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

static PyObject *report(PyObject *, PyObject *capsule)
{
    Handle *handle;
    if (!to_handle(capsule, &handle))
        return nullptr;
    const matpow_device *device = matpow_device_of(handle->context);
    const matpow_report *last = matpow_report_of(handle->plan);
    return Py_BuildValue("sszzLLLndNs", device->kind, device->name, last->method, last->choice,
                         last->products, last->steps, last->launches, last->bytes,
                         last->seconds.compute, tuple_of(last->notes, last->note_count),
                         matpow_explain(handle->plan));
}

PyMethodDef plan_functions[] = {
    {"plan_power", plan_power, METH_VARARGS},
    {"plan_walk", plan_walk, METH_VARARGS},
    {"run_power", run_power, METH_VARARGS},
    {"run_on_device", run_on_device, METH_VARARGS},
    {"run_sparse", run_sparse, METH_VARARGS},
    {"run_exact", run_exact, METH_VARARGS},
    {"run_walk", run_walk, METH_VARARGS},
    {"report", report, METH_O},
    {},
};
