/* Values that a double cannot hold: long integers and complex numbers. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/check.h"
#include "support/command.h"
#include "support/reading.h"

#define BANNER "%%MatrixMarket matrix "

/* Row after row, as "re,im" where that is complex. */
static void expect_values(const char *path, ReadOptions options, const char *expected)
{
    Matrix matrix = read_matrix(path, options);
    Value cells[4] = {};
    int64_t n = matrix.rows;
    CHECK(n <= 2);
    for (int64_t i = 0; matrix.dense.data && i < n * n; i++)
        cells[i] = matrix_whole_cell(&matrix, 0, i / n, i % n);
    for (int64_t i = 0; i < matrix.entries; i++)
        cells[matrix.from[i] * n + matrix.to[i]] = matrix_entry(&matrix, i);
    char found[256], *out = found;
    for (int64_t i = 0; i < n * n; i++) {
        out += sprintf(out, "%s%.20Lg", i ? " " : "", cells[i].real + 0);
        if (has_two_parts(matrix.type))
            out += sprintf(out, ",%g", cells[i].imaginary + 0);
    }
    CHECK_THAT(strcmp(found, expected) == 0, "%s, and not %s", found, expected);
    matrix_free(&matrix);
}

static void expect_text_values(const char *text, const char *expected)
{
    expect_values(scratch_text("in", text), (ReadOptions){.purpose = FOR_POWER}, expected);
}

TEST(long_integers_keep_their_digits_in_any_text)
{
    expect_text_values("9223372036854775807 1\n-9223372036854775808 -9007199254740993\n",
                       "9223372036854775807 1 -9223372036854775808 -9007199254740993");
    expect_text_values(BANNER "array integer skew-symmetric\n2 2\n9007199254740993\n",
                       "0 -9007199254740993 9007199254740993 0");
    expect_text_values(BANNER "coordinate integer skew-symmetric\n2 2 1\n1 2 9007199254740993\n",
                       "0 9007199254740993 -9007199254740993 0");
    expect_values(scratch_text("in", "a b 9007199254740993\nb b 1\nb a 9007199254740995\n"),
                  (ReadOptions){.undirected = true, .duplicates = DUPLICATES_LAST},
                  "0 9007199254740995 9007199254740995 1");
    expect_values(scratch_text("in", "0 9007199254740993\n0 0\n"),
                  (ReadOptions){FOR_POWER, .undirected = true},
                  "0 9007199254740993 9007199254740993 0");
    expect_bad_text(BANNER "array integer general\n1 1\n9007199254740993.0\n", (ReadOptions){},
                    "expected an integer");
}

TEST(complex_numbers_are_read_in_their_usual_spellings)
{
    expect_text_values("1+2j -1.5e1-2e-1i\n(3+0j) 4J\n", "1,2 -15,-0.2 3,0 0,4");
    expect_text_values("1,5+2,5j;0\n0;1\n", "1.5,2.5 0,0 0,0 1,0");
    expect_text_values("9007199254740993 1j\n2 9007199254740993\n",
                       "9007199254740992,0 0,1 2,0 9007199254740992,0");
    expect_text_values(BANNER "array complex hermitian\n2 2\n1 0\n2 3\n4 0\n", "1,0 2,-3 2,3 4,0");
    expect_text_values(BANNER "coordinate complex hermitian\n2 2 1\n1 2 2 3\n", "0,0 2,3 2,-3 0,0");
    expect_text_values(BANNER "coordinate complex skew-symmetric\n2 2 1\n2 1 2 3\n",
                       "0,0 -2,-3 2,3 0,0");
    expect_text_values(BANNER "coordinate complex symmetric\n2 2 1\n2 1 0 3\n", "0,0 0,3 0,3 0,0");
    ReadOptions plain = {};
    expect_bad_text(BANNER "coordinate complex general\n1 1 1\n1 1 2\n", plain,
                    "in:3: expected an imaginary part");
    expect_bad_text(BANNER "array complex general\n1 1\n2\n", plain, "lacks its imaginary part");
    expect_bad_text("1+2j 3+4j\n5+6j 7+8j\n1+1j 2+2j\n", plain, "not square");
}

TEST(names_that_look_like_values_stay_names)
{
    expect_text("inf x\nx 2i\n2i inf\n", (ReadOptions){}, "2i inf x: 0 1 0; 0 0 1; 1 0 0");
    expect_text("from,to\na;,b\n", (ReadOptions){}, "a; b: 0 1; 0 0");
    expect_text("i j v\n1 2 5\n", (ReadOptions){}, "1 2: 0 5; 0 0");
}

static const char *write_array(const char *name, const char *type, const char *shape,
                               const void *data, size_t size)
{
    char header[128];
    snprintf(header, sizeof header, "{'descr': '%s', 'fortran_order': False, 'shape': (%s)}", type,
             shape);
    return scratch_npy(name, header, data, size);
}

TEST(arrays_keep_every_digit_and_both_parts)
{
    ReadOptions plain = {};
    expect_values(write_array("in", ">i8", "1, 1", "\x80\0\0\0\0\0\0\1", 8), plain,
                  "-9223372036854775807");
    expect_values(write_array("in", "<u8", "1, 1", &(uint64_t){UINT64_MAX}, 8), plain,
                  "18446744073709551615");
    expect_values(write_array("in", ">c8", "1, 1", "\x3f\xc0\0\0\xc0\0\0\0", 8), plain, "1.5,-2");
    expect_values(write_array("in", "<c16", "1, 1", (double[]){0, 3}, 16), plain, "0,3");
    expect_bad_file(scratch_path("in"), (ReadOptions){FOR_WALK}, "a walk cannot take complex");
    expect_bad_file(write_array("in", "<c16", "1, 1", (double[]){0, NAN}, 16), plain, "holds nan");
}

TEST(sparse_arrays_keep_them_too)
{
    need_libarchive();
    const char *pack = "cd $T && tar czf in.npz *.npy";
    write_array("format.npy", "|S3", "", "coo", 3);
    write_array("shape.npy", "|i1", "2,", "\2\2", 2);
    write_array("row.npy", "|i1", "2,", "\0\1", 2);
    write_array("col.npy", "|i1", "2,", "\1\1", 2);
    write_array("data.npy", "<i8", "2,", (int64_t[]){5, INT64_MAX}, 16);
    expect_success(pack);
    expect_values(scratch_path("in.npz"), (ReadOptions){}, "0 5 0 9223372036854775807");
    write_array("data.npy", "<c8", "2,", (float[]){1, 0, 3, 4}, 16);
    expect_success(pack);
    expect_values(scratch_path("in.npz"), (ReadOptions){}, "0,0 1,0 0,0 3,4");
}

/* The first long one comes late, after comments have left gaps in the pieces. */
static int64_t number_at(int index, uint64_t *seed)
{
    return (int64_t)random_bits(seed) >> (index < 70000 ? 20 : 0);
}

TEST(large_files_keep_them_in_every_piece)
{
    enum { COUNT = 100000 };
    for (int paired = 0; paired < 2; paired++) {
        uint64_t seed = 1;
        FILE *file = fopen(scratch_path("in"), "w");
        CHECK(file);
        fprintf(file, "%scoordinate %s general\n%d %d %d\n", BANNER, paired ? "complex" : "integer",
                COUNT, COUNT, COUNT);
        for (int i = 0; i < COUNT; i++)
            fprintf(file, "%d 1 %s%ld\n%s", i + 1, paired ? "0.5 " : "", number_at(i, &seed),
                    i % 30000 ? "" : "% gap\n");
        CHECK(fclose(file) == 0);
        Matrix matrix = read_matrix(scratch_path("in"), (ReadOptions){});
        CHECK(
            matrix_entries(&matrix, (CellOptions){paired ? MATPOW_C128 : MATPOW_I64}, &(Error){}));
        seed = 1;
        for (int i = 0; i < COUNT; i++) {
            int64_t number = number_at(i, &seed);
            CHECK(paired ? ((const double *)matrix_weights(&matrix))[2 * i + 1] == (double)number
                         : ((const int64_t *)matrix_weights(&matrix))[i] == number);
        }
        matrix_free(&matrix);
    }
}
