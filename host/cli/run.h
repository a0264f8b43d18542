/* One run of a command, and the parts of its report that walk, power and info share. */
#pragma once

#include <stdio.h>

#include "cli/progress.h"
#include "cli/request.h"
#include "io/vector.h"
#include "io/write.h"

enum { MOST_NOTES = 8, LONGEST_NOTE = 512 };

/* A few words, returned by value. */
typedef struct {
    char text[48];
} Figure;

/* What a command has not done stays zero. */
typedef struct {
    const Request *request;
    const char *operation;
    matpow_semiring semiring;
    ReadOptions input; /* the request's, and what its arithmetic adds */
    Matrix matrix;
    Summary summary;
    matpow_context *context;
    matpow_device device;
    matpow_plan *plan;
    Progress progress;
    const char *arithmetic; /* "f64", "f32", "c128", "c64", "exact" or "modular" */
    bool watches_digits;    /* floats stand for integers, and must not be rounded */
    int helpers;            /* other processes that share the work */

    /* Of all the runs behind one result: their sum, or the worst of them. */
    matpow_report work;
    matpow_comparison comparison;
    matpow_walk_result walk;

    Vectors scores;
    Rank *ranks; /* the best `top` of each query */
    int64_t top;
    char *value;      /* a result of one number, as JSON, for free() */
    char *expression; /* for free() */
    bool has_path;    /* one was looked for */
    matpow_path path;
    double planning_seconds; /* which the library counts again in each run */
    double read_seconds, write_seconds;
    char notes[MOST_NOTES][LONGEST_NOTE];
    int note_count;
} Run;

/* ---- The commands ---- */

bool command_walk(Run *run, Error *error);
bool command_power(Run *run, Error *error);
bool command_term(Run *run, Error *error);
bool command_regex(Run *run, Error *error);
bool command_emit(Run *run, Error *error);
bool command_info(Run *run, Error *error);

/* ---- run.c ---- */

double seconds_now();

/* Fails as `problem` did. */
bool pass_on(const Error *problem, Error *error);

/* Where exact integers ran out of memory, names the flags that avoid them. Returns false. */
bool advise_short_numbers(Error *error);

/* Sets the semiring and the options for reading, as run_read does first. */
bool run_choose_numbers(Run *run, Error *error);
bool run_read(Run *run, Error *error);

/* Says how the file was read, as run_read does last. */
void run_note_reading(Run *run);
bool run_open(Run *run, Error *error);
[[gnu::format(printf, 2, 3)]] void run_note(Run *run, const char *format, ...);

/* Takes over a new plan. False if there is none. */
bool run_adopt(Run *run, matpow_plan *plan);
void run_drop_plan(Run *run);

/* Counts the plan's last run, and its comparison, which is all zero if there was none. */
void run_tally(Run *run, const matpow_comparison *comparison);

/* Before another result from the same plan. */
void run_reset_work(Run *run);

/* With the baseline, if there was one. */
bool run_agrees(const Run *run);
bool run_check_agreement(const Run *run, Error *error);
const char *baseline_name(const Run *run);

void run_drop_results(Run *run);
void run_free(Run *run);

/* ---- report.c ---- */

/* Prints them, unless they are unwanted or were in the JSON object, and forgets them. */
void run_flush_notes(Run *run);

/* "3 repeats added", or "" if no edge is repeated. */
Figure repeats_of(const Run *run);

/* Lines that are a command's whole answer, as they are or in the JSON object. */
void run_print_text(const Run *run, const char *text);

/* The plan, as that answer. Returns true. */
bool run_explain(const Run *run);

/* Where to print the report. null if none is wanted, or the JSON object has just been printed. */
FILE *run_begin_report(const Run *run);
void run_print_reading(const Run *run, FILE *report);

/* The device, the work, the times and any comparison. */
void run_print_costs(const Run *run, FILE *report);

/* ---- json.c ---- */

/* Each line of `text`, which may be null, becomes one more note. */
void print_json(const Run *run, const char *text);

/* ---- display.c ---- */

Figure with_commas(int64_t count);
Figure as_duration(double seconds);
const char *plural(int64_t count);

/* The length of the UTF-8 character here, or 0 if the bytes are not one. */
int utf8_length(const char *text);

/* Prints to `file`, unless it is null, with nothing that a terminal would obey. Returns the number
 * of columns that this takes. */
int print_plain(FILE *file, const char *text);

/* The prefix and the plain text, or nothing if there is no text. */
void print_clause(FILE *file, const char *prefix, const char *text);

/* The same as a line on stderr. */
void print_line(const char *prefix, const char *text);

/* Right-aligned. */
void print_aligned(FILE *file, const char *text, int width);
