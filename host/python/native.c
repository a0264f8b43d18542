/* The module, and what crosses between Python and C. */
#include "python/native.h"

/* numpy's arrays and bytes stay where they are while something refers to them. */
int to_address(PyObject *array, void *address)
{
    Py_buffer view = {};
    if (array != Py_None && PyObject_GetBuffer(array, &view, PyBUF_SIMPLE) < 0)
        return 0;
    *(void **)address = view.buf;
    PyBuffer_Release(&view);
    return 1;
}

int to_power_job(PyObject *tuple, void *job)
{
    matpow_power_job *power = job;
    int inverse = 0;
    int parsed = PyArg_ParseTuple(tuple, "LLO&iizKip", &power->size, &power->count, to_address,
                                  &power->exponents, &power->exponent_count, &power->type,
                                  &power->semiring, &power->modulus, &power->series, &inverse);
    power->inverse = inverse;
    return parsed;
}

int to_sparse_job(PyObject *tuple, void *job)
{
    matpow_sparse_job *sparse = job;
    return PyArg_ParseTuple(tuple, "O&LO&O&iL", to_power_job, &sparse->power, &sparse->edges,
                            to_address, &sparse->from, to_address, &sparse->to, &sparse->question,
                            &sparse->width);
}

static PyObject *find_exception(matpow_status status, bool solves)
{
    if (status == MATPOW_NO_ANSWER && solves) {
        PyObject *linalg = PyImport_ImportModule("numpy.linalg");
        PyObject *type = linalg ? PyObject_GetAttrString(linalg, "LinAlgError") : nullptr;
        Py_XDECREF(linalg);
        return type;
    }
    return Py_NewRef(status == MATPOW_USAGE || status == MATPOW_BAD_INPUT ? PyExc_ValueError
                     : status == MATPOW_NO_ANSWER                         ? PyExc_OverflowError
                     : status == MATPOW_NO_RESOURCE                       ? PyExc_MemoryError
                                                                          : PyExc_RuntimeError);
}

/* Ctrl-C may be the cause: it stops a run, and reaches a compiler too. A message may have been cut
 * short within a character, which formatting forgives. */
PyObject *raise_error(const matpow_error *error, bool solves)
{
    if (PyErr_Occurred() || PyErr_CheckSignals() < 0)
        return nullptr;
    PyObject *type = find_exception(error->status, solves);
    if (type)
        PyErr_Format(type, "%s", error->message);
    Py_XDECREF(type);
    return nullptr;
}

static void free_block(PyObject *capsule)
{
    free(PyCapsule_GetPointer(capsule, "matpow_block"));
}

PyObject *take_bytes(void *data, Py_ssize_t size)
{
    PyObject *owner = data ? PyCapsule_New(data, "matpow_block", free_block) : Py_NewRef(Py_None);
    if (!owner)
        free(data);
    return Py_BuildValue("Nkn", owner, (unsigned long)data, size);
}

PyObject *take_text(char *text)
{
    PyObject *string = PyUnicode_FromString(text);
    free(text);
    return string;
}

PyObject *take_integers(matpow_integers integers)
{
    Py_ssize_t size = integers.count * integers.length * sizeof *integers.words;
    return Py_BuildValue("NL", take_bytes(integers.words, size), integers.length);
}

PyMODINIT_FUNC PyInit__native()
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "matpow._native", nullptr, 0,
                                     plan_functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddFunctions(module, host_functions) < 0 ||
                   PyModule_AddStringConstant(module, "VERSION", MATPOW_VERSION) < 0 ||
                   PyModule_AddIntConstant(module, "MOST_EXPONENTS", MATPOW_MOST_EXPONENTS) < 0))
        Py_CLEAR(module);
    return module;
}
