/* .npy, scipy's .npz, compressed files and archives. */
#include <stdio.h>

#include "io/archive.h"
#include "support/check.h"
#include "support/command.h"
#include "support/reading.h"

static const ReadOptions plain = {};

static const char *write_array(const char *name, const char *type, const char *order,
                               const char *shape, const void *data, size_t size)
{
    char header[128];
    snprintf(header, sizeof header, "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", type,
             order, shape);
    return scratch_npy(name, header, data, size);
}

#define ARRAY(name, type, shape, bytes)                                                            \
    write_array(name, type, "False", shape, bytes, sizeof(bytes) - 1)

TEST(npy_of_every_type_and_byte_order)
{
    expect_file(ARRAY("in", "|b1", "2, 2", "\0\1\1\0"), plain, "0 1; 1 0");
    expect_file(ARRAY("in", "|u1", "1, 1", "\xfe"), plain, "254");
    expect_file(ARRAY("in", "|i1", "1, 1", "\xfe"), plain, "-2");
    expect_file(ARRAY("in", "<i2", "1L, 1L", "\xfe\xff"), plain, "-2");
    expect_file(ARRAY("in", ">i4", "1, 1", "\xff\xff\xff\xfe"), plain, "-2");
    expect_file(ARRAY("in", ">u8", "1, 1", "\0\0\0\1\0\0\0\0"), plain, "4294967296");
    expect_file(ARRAY("in", "<f2", "1, 1", "\x00\xbe"), plain, "-1.5");
    expect_file(ARRAY("in", ">f4", "1, 1", "\x3f\xc0\0\0"), plain, "1.5");
    expect_file(ARRAY("in", "<f8", "1, 1", "\0\0\0\0\0\0\xf8\x3f"), plain, "1.5");
    expect_file(ARRAY("in", ">f8", "1, 1", "\x3f\xf8\0\0\0\0\0\0"), plain, "1.5");
}

TEST(npy_stacks_in_either_order)
{
    const char *data = "\1\2\3\4\5\6\7\10";
    expect_file(write_array("in", "|u1", "True", "2, 2, 2", data, 8), plain, "1 5; 3 7; 2 6; 4 8");
    const char *path = write_array("in", "|u1", "False", "2, 2, 2", data, 8);
    expect_file(path, plain, "1 2; 3 4; 5 6; 7 8");
    expect_file(path, (ReadOptions){.transpose = true}, "1 3; 2 4; 5 7; 6 8");
    expect_bad_file(path, (ReadOptions){.purpose = FOR_WALK}, "a stack of 2");
}

TEST(npy_faults_are_refused)
{
    expect_bad_file(ARRAY("in", "|u1", "2, 2", "\1\2\3"), plain,
                    "calls for 4 bytes of data, found 3");
    expect_bad_file(ARRAY("in", "|u1", "4294967296, 4294967296", ""), plain, "calls for");
    expect_bad_file(ARRAY("in", "|u1", "1, 2", "\1\2"), plain, "1 x 2, which is not square");
    expect_bad_file(ARRAY("in", "|u1", "0, 2, 2", ""), plain, "no data");
    expect_bad_file(ARRAY("in", "<c32", "0, 0", ""), plain, "the type '<c32'");
    expect_bad_file(ARRAY("in", "|O", "1, 1", "pickle"), plain, "the type '|O'");
    expect_bad_file(ARRAY("in", "<f2", "1, 1", "\x01\x7c"), plain,
                    "column 1 (counting from 1) holds nan");
    expect_bad_file(scratch_text("in", NPY_MAGIC "\1\1\xff\xff{}"), plain, "a whole .npy header");
}

/* The members are what matter: tar stands in for zip, which fewer machines have. */
static const char *pack_npz(const char *format)
{
    write_array("format.npy", "|S3", "False", "", format, 3);
    ARRAY("shape.npy", "|i1", "2,", "\2\2");
    expect_success("cd $T && tar czf in.npz *.npy");
    return scratch_path("in.npz");
}

TEST(scipy_npz_in_every_scheme)
{
    need_libarchive();
    ARRAY("data.npy", "|i1", "3,", "\5\6\7");
    ARRAY("row.npy", "|i1", "3,", "\0\0\1");
    ARRAY("col.npy", "|i1", "3,", "\0\1\1");
    ARRAY("indices.npy", "|i1", "3,", "\0\1\1");
    ARRAY("indptr.npy", "|i1", "3,", "\0\2\3");
    expect_file(pack_npz("coo"), plain, "5 6; 0 7");
    expect_file(pack_npz("csr"), plain, "5 6; 0 7");
    expect_file(pack_npz("csc"), plain, "5 0; 6 7");
    ARRAY("indices.npy", "|i1", "3,", "\0\2\1");
    expect_bad_file(pack_npz("csr"), plain, "do not fit");
    ARRAY("data.npy", "|i1", "2, 2", "\5\7\11\6");
    ARRAY("offsets.npy", "|i1", "2,", "\0\1");
    expect_file(pack_npz("dia"), plain, "5 6; 0 7");
    ARRAY("data.npy", "|i1", "2, 1, 2", "\5\6\0\7");
    ARRAY("indices.npy", "|i1", "2,", "\0\0");
    ARRAY("indptr.npy", "|i1", "3,", "\0\1\2");
    expect_file(pack_npz("bsr"), plain, "5 6; 0 7");
}

TEST(compressed_files_are_read_and_cut_ones_refused)
{
    need_libarchive();
    static const char *const packers[] = {"gzip", "bzip2", "xz", "zstd"};
    for (int i = 0; i < LENGTH(packers); i++) {
        if (shell("echo a b | %s > $T/in", packers[i])->status != 0 && i > 0)
            continue;
        expect_file(scratch_path("in"), plain, "a b: 0 1; 0 0");
        shell("%s < graph.mtx | head -c 1000 > $T/in", packers[i]);
        expect_bad_file(scratch_path("in"), plain, "is cut short or damaged");
    }
    expect_success(
        "cd $T && echo a b > 1 && tar cf 2 1 && tar cf 3 2 && tar cf 4 3 && tar cf in 4");
    expect_file(scratch_path("4"), plain, "a b: 0 1; 0 0");
    expect_bad_file(scratch_path("in"), plain, "nest more than 3 deep");
}

TEST(gzip_may_come_in_parts_and_must_fit_its_checksum)
{
    need_libarchive();
    expect_success(
        "cd $T && echo a b | gzip > one && echo b a | gzip > two && cat one two > both && "
        "gzip < one > twice && { head -c -8 one; tail -c 8 two; } > damaged");
    expect_file(scratch_path("both"), plain, "a b: 0 1; 1 0");
    expect_file(scratch_path("twice"), plain, "a b: 0 1; 0 0");
    expect_bad_file(scratch_path("damaged"), plain, "damaged: it fails its checks");
}

TEST(the_graph_is_found_among_an_archives_side_files)
{
    need_libarchive();
    expect_success(
        "cd $T && mkdir g && cd g && echo a b > g.mtx && echo c d > g_b.mtx && "
        "echo e f > g_nodename.txt && echo g h > README.mtx && echo i j > out.g && cd .. &&"
        "tar czf suitesparse g/g_b.mtx g/g.mtx g/g_nodename.txt g/README.mtx && "
        "tar cf konect g/g_nodename.txt g/out.g && cp g/g.mtx h.mtx && "
        "tar cf two g/g.mtx h.mtx && tar cf none g/README.mtx");
    expect_file(scratch_path("suitesparse"), plain, "a b: 0 1; 0 0");
    expect_file(scratch_path("konect"), plain, "i j: 0 1; 0 0");
    expect_bad_file(scratch_path("two"), plain, "holds both g.mtx and h.mtx");
    expect_bad_file(scratch_path("none"), plain, "holds no file of data");
}

TEST(without_libarchive_the_message_says_what_to_install)
{
    const char *path = scratch_text("in", "\x1f\x8b and no more");
    expect_bad_file(path, plain, archive_available() ? "damaged" : "libarchive-dev");
}
