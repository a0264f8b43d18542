/* What the ways of computing a power or a closure share. */
#pragma once

#include "cli/question.h"

/* ---- power_order.c ---- */

/* All that is decided before planning. The cells have no data yet. */
typedef struct {
    matpow_power_job job;
    CellOptions options;
    Cells answer; /* as the library gives it */
    Cells result; /* as it was asked for */
} PowerOrder;

bool power_order(Run *run, const Question *question, PowerOrder *order, Error *error);
matpow_power_job power_job(const Request *request, int64_t size, matpow_type type);

/* The type of real floats for this run, if it is to have those. */
matpow_type power_float_type(const Run *run);

/* ---- power.c ---- */

/* The most bytes that a result and its plan may take. */
double power_memory(const Run *run);

/* Runs the plan, on the matrix's cells or its entries and X, and compares if that is asked for. */
bool power_run(Run *run, const void *input, void *output, Error *error);

/* Writes the result, unless that is done, and reports. */
bool power_deliver(Run *run, const Cells *result, Error *error);

/* Puts the library's error in the user's terms. */
void power_reword(const Run *run, Error *error);

/* ---- power_digits.c ---- */

/* Before the work and after it, these refuse integers that a semiring's floats would round. */
bool power_watch_digits(Run *run, const Question *question, Error *error);
bool power_check_digits(const Run *run, const Cells *result, Error *error);

/* ---- power_path.c ---- */

/* Keeps it in the run, if the question is from one node to one node and the semiring has paths. */
bool power_find_path(Run *run, const matpow_sparse_job *job, const Question *question,
                     Error *error);
void report_path(const Run *run, FILE *report);

/* ---- power_report.c, power_screen.c ---- */

void report_title(const Run *run, FILE *report); /* one line */
bool report_power(const Run *run, const Cells *result, FILE *report, Error *error);

/* As much of the result as suits a screen, and what was left out. */
bool show_result(const Run *run, const Cells *result, FILE *report, Error *error);

/* ---- large_power.c: the whole of a power, without ever holding it dense ---- */

/* Delivers it and sets `kept`, if that is worth trying and it does stay sparse. */
bool power_keep_sparse(Run *run, const matpow_sparse_job *job, Cells result, bool *kept,
                       Error *error);

/* Delivers it to a .npy file, some rows at a time. */
bool power_stream(Run *run, matpow_sparse_job job, Cells result, Error *error);
