/* What `power` or `closure` is asked for: all of A^K, or a part or a product of it. */
#pragma once

#include "cli/run.h"

/* left A^K right, where a side with no vectors is the identity. The library applies one side, and
 * the other, which then lists nodes, picks from its answer. */
typedef struct {
    Vectors left, right;
    bool diagonal;
    bool stacked; /* the library answers only with the whole of each power */
} Question;

/* Free it whether or not this succeeds. */
bool question_read(Run *run, Question *question, Error *error);
void question_free(Question *question);

bool question_has_integers(const Question *question);

/* What the library is asked. */
matpow_question question_kind(const Question *question);
int64_t question_width(const Question *question);

/* X as the library takes it, for free(). */
void *question_vectors(const Question *question, CellOptions options,
                       const matpow_semiring *semiring, Error *error);

/* Adds the axes of one power's result or, with `asked`, those of the library's answer. */
void question_add_axes(const Question *question, bool asked, Cells *cells);

/* Whether the result is a selection from the answer, and that selection, for free(). */
bool question_picks(const Question *question);
void *question_pick(const Question *question, const Cells *answer, const Cells *result,
                    Error *error);
