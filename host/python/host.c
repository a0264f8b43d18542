/* The calls that need no plan. */
#include "python/native.h"

#include <omp.h>

static PyObject *describe_semiring(PyObject *, PyObject *arguments)
{
    const char *name;
    if (!PyArg_ParseTuple(arguments, "z", &name))
        return nullptr;
    matpow_error error = {};
    matpow_semiring about;
    if (!matpow_describe_semiring(name, &about, &error))
        return raise_error(&error, false);
    return Py_BuildValue("ddNNN", about.zero, about.one, PyBool_FromLong(about.real),
                         PyBool_FromLong(about.boolean), PyBool_FromLong(about.paths));
}

static PyObject *sparse_entries(PyObject *, PyObject *arguments)
{
    matpow_sparse_job job = {};
    void *weights;
    long long most;
    if (!PyArg_ParseTuple(arguments, "O&O&L", to_sparse_job, &job, to_address, &weights, &most))
        return nullptr;
    matpow_error error = {};
    matpow_entries entries = {};
    bool done;
    WITHOUT_GIL(done = matpow_sparse_entries(&job, weights, most, &entries, &error));
    if (!done)
        return error.status == MATPOW_NO_RESOURCE ? Py_NewRef(Py_None) : raise_error(&error, false);
    return Py_BuildValue("NNN", take_bytes(entries.from, entries.count * sizeof(int32_t)),
                         take_bytes(entries.to, entries.count * sizeof(int32_t)),
                         take_bytes(entries.values, entries.count * sizeof(double)));
}

static PyObject *find_path(PyObject *, PyObject *arguments)
{
    matpow_sparse_job job = {};
    double *weights;
    int from, to;
    if (!PyArg_ParseTuple(arguments, "O&O&ii", to_sparse_job, &job, to_address, &weights, &from,
                          &to))
        return nullptr;
    matpow_error error = {};
    matpow_path path = {};
    bool done;
    WITHOUT_GIL(done = matpow_find_path(&job, weights, from, to, &path, &error));
    return done ? take_bytes(path.nodes, path.count * sizeof *path.nodes)
                : raise_error(&error, job.power.series == MATPOW_CLOSURE);
}

static PyObject *find_term(PyObject *, PyObject *arguments)
{
    matpow_recurrence recurrence = {};
    unsigned long long k;
    if (!PyArg_ParseTuple(arguments, "LO&O&iKK", &recurrence.order, to_address,
                          &recurrence.coefficients, to_address, &recurrence.initial,
                          &recurrence.type, &recurrence.modulus, &k))
        return nullptr;
    matpow_error error = {};
    matpow_term term = {};
    bool done;
    WITHOUT_GIL(done = matpow_find_term(&recurrence, k, &term, &error));
    if (!done)
        return raise_error(&error, false);
    return recurrence.type == MATPOW_I64 ? take_integers(term.integer)
                                         : PyFloat_FromDouble(term.real);
}

/* For free(). The texts are the tuple's. */
static const char **texts_of(PyObject *tuple)
{
    Py_ssize_t count = PyTuple_Size(tuple);
    const char **texts = calloc(count + 1, sizeof *texts);
    if (!texts)
        return PyErr_NoMemory(), nullptr;
    for (Py_ssize_t i = 0; i < count; i++)
        if (!PyArg_Parse(PyTuple_GetItem(tuple, i), "s", &texts[i]))
            return free(texts), nullptr;
    return texts;
}

static PyObject *regex(PyObject *, PyObject *arguments)
{
    matpow_automaton automaton = {};
    PyObject *tuple;
    if (!PyArg_ParseTuple(arguments, "LO&O&O!O&LO&L", &automaton.states, to_address,
                          &automaton.from, to_address, &automaton.to, &PyTuple_Type, &tuple,
                          to_address, &automaton.starts, &automaton.start_count, to_address,
                          &automaton.ends, &automaton.end_count))
        return nullptr;
    const char **symbols = texts_of(tuple);
    if (!symbols)
        return nullptr;
    automaton.symbols = symbols, automaton.edges = PyTuple_Size(tuple);
    matpow_error error = {};
    char *expression;
    WITHOUT_GIL(expression = matpow_regex(&automaton, &error));
    free(symbols);
    if (error.status == MATPOW_NO_ANSWER)
        error.status = MATPOW_BAD_INPUT; /* nothing overflowed */
    return expression ? take_text(expression) : raise_error(&error, false);
}

static PyObject *describe_machine(PyObject *, PyObject *)
{
    matpow_error error = {};
    char *text;
    WITHOUT_GIL(text = matpow_describe_machine(&error));
    return text ? take_text(text) : raise_error(&error, false);
}

static PyObject *host_memory(PyObject *, PyObject *)
{
    return PyLong_FromSize_t(matpow_host_memory());
}

/* A forked child would wait for ever on the OpenMP threads that it did not inherit. */
static PyObject *end_threads(PyObject *, PyObject *)
{
    omp_pause_resource_all(omp_pause_soft);
    return Py_NewRef(Py_None);
}

PyMethodDef host_functions[] = {
    {"describe_semiring", describe_semiring, METH_VARARGS},
    {"sparse_entries", sparse_entries, METH_VARARGS},
    {"find_path", find_path, METH_VARARGS},
    {"find_term", find_term, METH_VARARGS},
    {"regex", regex, METH_VARARGS},
    {"describe_machine", describe_machine, METH_NOARGS},
    {"host_memory", host_memory, METH_NOARGS},
    {"end_threads", end_threads, METH_NOARGS},
    {},
};
