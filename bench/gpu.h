/* What the parts of the GPU's table share. */
#pragma once

#include "run/plan.h"

typedef struct {
    matpow_context *context;
    bool small, tune, every_kernel;
    char **words;
    int failures;
} Bench;

typedef struct {
    char name[112], kernel[32], winner[64];
    double seconds, baseline, floor, predicted, target;
} Row;

bool is_wanted(const Bench *bench, const char *name);
void take_figures(Row *row, const matpow_plan *plan);
bool find_winner(const Bench *bench, matpow_power_job job, Row *row, Error *error);

/* A kernel at 70% of its roofline has met a stack's target whatever the ratio. */
void print_row(Bench *bench, const Row *row, bool done, bool roofline_counts, const Error *error);

/* gpu_semirings.c: the rows for booleans, lengths and residues. */
void bench_semirings(Bench *bench);

/* gpu_gemm.c: the median time of one n x n product by cuBLAS, of bytes or else of f64. */
bool time_gemm(Device *device, bool bytes, int n, int repeat, double *seconds, Error *error);
