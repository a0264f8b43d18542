/* matpow._native: the calls of matpow.h with the GIL released. It trusts its one caller, the
 * package, for the sizes and types of arrays. matpow/_native.pyi gives the signatures. */
#pragma once

#define Py_LIMITED_API 0x030b0000
#include <Python.h>

#include <stdlib.h>
#include <string.h>

#include "matpow.h"

#define WITHOUT_GIL(statement)                                                                     \
    do {                                                                                           \
        PyThreadState *saved = PyEval_SaveThread();                                                \
        statement;                                                                                 \
        PyEval_RestoreThread(saved);                                                               \
    } while (0)

/* Converters for "O&". What they point at lives as long as their object. */
int to_address(PyObject *array, void *address);
int to_power_job(PyObject *tuple, void *job);
int to_sparse_job(PyObject *tuple, void *job);

/* Returns null. `solves` says that no answer means a singular matrix or the like, not overflow. */
PyObject *raise_error(const matpow_error *error, bool solves);

/* What these are given is theirs to free. Bytes are not copied: they become a Block. */
PyObject *take_bytes(void *data, Py_ssize_t size);
PyObject *take_text(char *text);
PyObject *take_integers(matpow_integers integers);

extern PyMethodDef plan_functions[], host_functions[];
