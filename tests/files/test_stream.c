/* Streams, outputs and patterns, on local files. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "files/glob.h"
#include "files/output_stream.h"
#include "files/stream.h"
#include "support/testing.h"

enum { SIZE = 300000 };
static char content[SIZE], copy[SIZE + 1];
static char *folder;

static int set_up(void **state __attribute__((unused))) {
    uint64_t seed = 1;
    for (size_t i = 0; i < SIZE; i++)
        content[i] = (char)next_between(&seed, 0, 100);
    folder = make_folder();
    return 0;
}

static int tear_down(void **state __attribute__((unused))) {
    remove_folder(folder);
    return 0;
}

static const size_t pieces[] = {1, 12, 70000, 5, 40000, 65536, 3};

static void check_rest(stream *input) {
    for (size_t turn = 0, got = 1; got > 0; turn++) {
        const size_t at = (size_t)tpk_stream_offset(input), wanted = pieces[turn % TPK_COUNT(pieces)];
        assert_ok(tpk_stream_read(input, copy, wanted, &got));
        assert_int_equal(got, wanted < SIZE - at ? wanted : SIZE - at);
        assert_memory_equal(copy, content + at, got);
    }
    assert_int_equal(tpk_stream_offset(input), SIZE);
    tpk_stream_close(input);
}

static void write_in_pieces(const char *path, bool gzip) {
    output_stream *output = NULL;
    assert_ok(tpk_output_open(path, gzip, &output));
    for (size_t at = 0, turn = 0; at < SIZE; at += pieces[turn++ % TPK_COUNT(pieces)])
        assert_ok(
            tpk_output_write(output, content + at,
                             (size_t)min64((int64_t)pieces[turn % TPK_COUNT(pieces)], (int64_t)(SIZE - at))));
    assert_int_not_equal(access(path, F_OK), 0);
    assert_ok(tpk_output_commit(output));
}

TEST(a_file_is_read_from_any_offset) {
    const path_text path = join_path(folder, "plain");
    write_in_pieces(path.text, false);
    stream *input = NULL;
    for (int64_t offset = 0; offset <= SIZE; offset += SIZE / 3) {
        assert_ok(tpk_stream_open(path.text, offset, &input));
        assert_ok(tpk_stream_inflate_if_gzip(input));
        check_rest(input);
    }
    assert_fails(tpk_stream_open(path.text, SIZE + 1, &input), TPK_ERROR_FORMAT, "plain ends at byte 300000");
    assert_fails(tpk_stream_open(folder, 0, &input), TPK_ERROR_IO, "is a directory");
    assert_fails(tpk_stream_open(join_path(folder, "none").text, 0, &input), TPK_ERROR_NOT_FOUND,
                 "none does not exist");
}

TEST(zlib_reads_our_gzip_and_we_read_its_members) {
    const path_text path = join_path(folder, "packed");
    write_in_pieces(path.text, true);
    gzFile file = gzopen(path.text, "rb");
    assert_int_equal(gzread(file, copy, SIZE + 1), SIZE);
    assert_false(gzdirect(file));
    assert_memory_equal(copy, content, SIZE);
    gzclose(file);
    for (int half = 0; half < 2; half++) {
        file = gzopen(path.text, half ? "ab" : "wb");
        gzwrite(file, content + half * SIZE / 2, SIZE / 2);
        gzclose(file);
    }
    stream *input = NULL;
    assert_ok(tpk_stream_open(path.text, 0, &input));
    assert_ok(tpk_stream_inflate_if_gzip(input));
    assert_ok(tpk_stream_skip(input, 100000));
    check_rest(input);
}

TEST(damaged_gzip_gives_its_bytes_and_then_an_error) {
    const path_text path = join_path(folder, "damaged");
    write_in_pieces(path.text, true);
    void *bytes = NULL;
    size_t size = 0, got = 0;
    assert_ok(tpk_read_path(path.text, &bytes, &size));
    ((char *)bytes)[size - 6] ^= 1; /* In the CRC. */
    for (size_t cut = 0; cut <= 8; cut += 8) {
        assert_ok(tpk_write_path(path.text, bytes, size - cut));
        stream *input = NULL;
        assert_ok(tpk_stream_open(path.text, 0, &input));
        assert_ok(tpk_stream_inflate(input));
        assert_fails(tpk_stream_read(input, copy, SIZE + 1, &got), TPK_ERROR_FORMAT, path.text,
                     cut ? "cut short" : "damaged: incorrect data check");
        assert_int_equal(got, SIZE);
        tpk_stream_close(input);
    }
    tpk_release(bytes);
}

TEST(a_pattern_gives_its_files_in_order) {
    static const char *const names[] = {"g-b", "g-10", "g-B", "g-[1]", "g-2"}, *const sorted[] = {
                                                                                   "g-10",  "g-2", "g-B",
                                                                                   "g-[1]", "g-b", "g-[1]"};
    for (size_t i = 0; i < TPK_COUNT(names); i++)
        assert_ok(tpk_write_path(join_path(folder, names[i]).text, "", 0));
    assert_int_equal(mkdir(join_path(folder, "g-folder").text, 0777), 0);
    path_list list = {0};
    assert_ok(tpk_glob(join_path(folder, "g-*").text, &list));
    assert_ok(tpk_glob(join_path(folder, "g-[1]").text, &list));
    assert_fails(tpk_glob(join_path(folder, "none/*").text, &list), TPK_ERROR_NOT_FOUND, "no file matches");
    assert_fails(tpk_glob(folder, &list), TPK_ERROR_NOT_FOUND, "is a directory", "/*");
    assert_int_equal(list.count, TPK_COUNT(sorted));
    for (size_t i = 0; i < TPK_COUNT(sorted); i++)
        assert_string_equal(list.paths[i], join_path(folder, sorted[i]).text);
    tpk_arena_clear(&list.memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_read_from_any_offset),
        cmocka_unit_test(zlib_reads_our_gzip_and_we_read_its_members),
        cmocka_unit_test(damaged_gzip_gives_its_bytes_and_then_an_error),
        cmocka_unit_test(a_pattern_gives_its_files_in_order),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
