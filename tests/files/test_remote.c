/* gs:// paths and URLs, against a mock on the loopback interface. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/sizes.h"
#include "files/glob.h"
#include "files/output_stream.h"
#include "files/stream.h"
#include "support/mock_bucket.h"
#include "tpukeras/tpukeras.h"

enum { SIZE = 400000, LARGE = (16 << 20) + 5 };

static const char NAME[] = "a b/é?#%+&.bin", PATH[] = "gs://bucket/a b/é?#%+&.bin";
static char content[LARGE];
static mock_bucket *bucket;

static int set_up(void **state __attribute__((unused))) {
    bucket = start_bucket();
    put_object(bucket, NAME, content, SIZE);
    put_object(bucket, "file", content, SIZE);
    return 0;
}

static int tear_down(void **state __attribute__((unused))) {
    stop_bucket(bucket);
    return 0;
}

static tpk_status read_and_compare(const char *path) {
    void *bytes = NULL;
    size_t size = 0;
    TPK_TRY(tpk_read_path(path, &bytes, &size));
    const bool same = size == SIZE && memcmp(bytes, content, SIZE) == 0;
    tpk_release(bytes);
    return same ? TPK_OK : TPK_FAIL(TPK_ERROR_INTERNAL, "the bytes differ");
}

TEST(reading_resumes_where_it_broke_off) {
    static const struct {
        const char *faults;
        size_t most_moved;
    } cases[] = {
        {"", SIZE}, {"btbb", SIZE}, {"cbcc", SIZE + 3}, {"cbbbbbbcbbbbbb", SIZE + 2}, {"ci", SIZE * 3 / 2}};
    for (size_t i = 0; i < 2 * TPK_COUNT(cases); i++) {
        const char *warnings = capture_warnings();
        bucket->faults = cases[i / 2].faults;
        bucket->bytes_moved = 0;
        assert_ok(read_and_compare(i % 2 ? PATH : join_path(bucket->origin, "web/file").text));
        assert_string_equal(bucket->faults, "");
        assert_in_range(bucket->bytes_moved, SIZE, cases[i / 2].most_moved);
        assert_int_equal(strstr(warnings, "trying again") != NULL, i >= 2);
    }
    assert_ok(tpk_set_remote_options(TPK_OPTS(remote, .first_delay_seconds = 1e-3, .timeout_seconds = 0.2)));
    bucket->faults = "s";
    assert_ok(read_and_compare(PATH));
}

TEST(reading_fails_with_its_cause) {
    bucket->faults = "cr";
    assert_fails(read_and_compare(PATH), TPK_ERROR_IO, PATH,
                 "changed while it was being read, at byte 200000");
    bucket->faults = "cr";
    assert_fails(read_and_compare(join_path(bucket->origin, "web/file").text), TPK_ERROR_IO, "changed");
    bucket->faults = "v";
    assert_fails(read_and_compare(PATH), TPK_ERROR_IO, "no ETag");
    bucket->faults = "bbbbbbbbbb";
    assert_fails(read_and_compare(PATH), TPK_ERROR_IO, "HTTP 503 (Try later); tried 9 times");
    bucket->faults = "";
    const int before = web_requests(bucket->server);
    assert_fails(read_and_compare("gs://bucket/none"), TPK_ERROR_NOT_FOUND, "gs://bucket/none",
                 "No such object");
    assert_fails(read_and_compare("gs://other/a"), TPK_ERROR_NOT_FOUND, "bucket does not exist");
    assert_fails(read_and_compare("gs://Bucket/a"), TPK_ERROR_ARGUMENT, "lower-case");
    assert_fails(read_and_compare("gs://bucket"), TPK_ERROR_ARGUMENT, "not a file");
    assert_int_equal(web_requests(bucket->server), before + 2);
    assert_fails(read_and_compare(join_path(bucket->origin, "to/ftp://127.0.0.1/a").text), TPK_ERROR_IO,
                 "not a valid http");
}

TEST(a_stream_opens_at_any_offset) {
    static char copy[SIZE + 1];
    stream *input = NULL;
    for (size_t offset = 0, got = 0; offset <= SIZE; offset += SIZE / 2) {
        bucket->bytes_moved = 0;
        assert_ok(tpk_stream_open(PATH, (int64_t)offset, &input));
        assert_ok(tpk_stream_read(input, copy, sizeof copy, &got));
        assert_int_equal(got, SIZE - offset);
        assert_memory_equal(copy, content + offset, got);
        assert_in_range(bucket->bytes_moved, got, got + 1);
        tpk_stream_close(input);
    }
    assert_fails(tpk_stream_open(PATH, SIZE + 1, &input), TPK_ERROR_FORMAT, "ends before byte 400001");
}

static void *read_often(void *failed) {
    for (int i = 0; i < 10; i++)
        *(bool *)failed |= read_and_compare(PATH) != TPK_OK;
    return NULL;
}

TEST(threads_read_at_once_and_keep_their_connections) {
    pthread_t threads[4];
    bool failed[4] = {0};
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, read_often, &failed[i]), 0);
    for (size_t i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
        assert_false(failed[i]);
    }
    assert_in_range(web_connections(bucket->server), 1, 4);
}

TEST(a_token_goes_only_where_it_belongs) {
    const path_text url = join_path(bucket->origin, "web/file");
    bucket->token = "secret";
    assert_fails(read_and_compare(PATH), TPK_ERROR_IO, "HTTP 401 (Invalid Credentials)",
                 "set TPUKERAS_GCS_TOKEN");
    setenv("TPUKERAS_GCS_TOKEN", "secret\n", 1);
    assert_ok(read_and_compare(PATH));
    assert_ok(tpk_write_path("gs://bucket/new", "", 0));
    assert_fails(read_and_compare(url.text), TPK_ERROR_IO, "no token was sent");
    assert_ok(tpk_set_remote_options(
        TPK_OPTS(remote, .gcs_token = "stale", .https_token = "secret", .https_origin = bucket->origin)));
    assert_fails(read_and_compare(PATH), TPK_ERROR_IO, "may have expired");
    assert_null(strstr(tpk_last_error(), "stale"));
    assert_ok(read_and_compare(join_path(bucket->origin, "to//web/file").text));

    mock_bucket *other = start_bucket();
    put_object(other, "file", content, SIZE);
    assert_ok(
        tpk_set_remote_options(TPK_OPTS(remote, .https_token = "secret", .https_origin = bucket->origin)));
    assert_ok(read_and_compare(
        join_path(join_path(bucket->origin, "to").text, join_path(other->origin, "web/file").text).text));
    assert_ok(read_and_compare(join_path(other->origin, "web/file").text));
    assert_int_equal(other->tokens_seen, 0);
    stop_bucket(other);
    assert_fails(tpk_set_remote_options(TPK_OPTS(remote, .https_token = "secret")), TPK_ERROR_ARGUMENT,
                 "https_origin");
    assert_fails(tpk_set_remote_options(TPK_OPTS(remote, .gcs_token = "a\r\nB: c")), TPK_ERROR_ARGUMENT,
                 "line break");
}

/* 0.0.0.0 does not count as loopback, but leads to the mock all the same. */
TEST(being_offline_allows_only_loopback) {
    char url[128];
    snprintf(url, sizeof url, "http://0.0.0.0:%d/web/file", web_port(bucket->server));
    setenv("TPUKERAS_OFFLINE", "1", 1);
    assert_fails(read_and_compare(url), TPK_ERROR_IO, "TPUKERAS_OFFLINE");
    assert_int_equal(web_requests(bucket->server), 0);
    assert_fails(read_and_compare(join_path(join_path(bucket->origin, "to").text, url).text), TPK_ERROR_IO,
                 "TPUKERAS_OFFLINE");
    assert_int_equal(web_requests(bucket->server), 1);
    setenv("STORAGE_EMULATOR_HOST", bucket->origin + strlen("http://"), 1);
    assert_ok(read_and_compare(PATH));
}

TEST(a_pattern_is_matched_across_pages) {
    static const char *const names[] = {"d/b-1.rec",     "d/a-2.rec", "d/a-1.rec", "e/1",
                                        "e/2",           "e/3",       "e/4",       "d/",
                                        "d/sub/a-3.rec", "d/a.txt",   "d/[a].rec", "d/a.rec"};
    for (size_t i = 0; i < TPK_COUNT(names); i++)
        put_object(bucket, names[i], "", 0);
    static const char *const cases[][2] = {{"d/*-?.rec", "d/a-1.rec d/a-2.rec d/b-1.rec "},
                                           {"*/*/*", "d/sub/a-3.rec "},
                                           {"e/[2-3]", "e/2 e/3 "},
                                           {"d/[a].rec", "d/[a].rec "},
                                           {"e/1", "e/1 "}};
    path_list list = {0};
    for (size_t i = 0; i < TPK_COUNT(cases); i++, list.count = 0) {
        bucket->faults = ".b";
        assert_ok(tpk_glob(join_path("gs://bucket", cases[i][0]).text, &list));
        char found[256] = "";
        for (size_t j = 0; j < list.count; j++)
            snprintf(found + strlen(found), 64, "%s ", list.paths[j] + strlen("gs://bucket/"));
        assert_string_equal(found, cases[i][1]);
    }
    assert_fails(tpk_glob("gs://bucket/z*", &list), TPK_ERROR_NOT_FOUND, "no file matches");
    assert_fails(tpk_glob(join_path(bucket->origin, "web/*").text, &list), TPK_ERROR_NOT_FOUND,
                 "name each file");
    tpk_arena_clear(&list.memory);
}

TEST(an_upload_resumes_and_appears_whole) {
    static const struct {
        size_t size;
        const char *faults;
    } cases[] = {{0, "b"}, {SIZE, ".l"}, {SIZE, ".k"}, {SIZE, ".b.h"}, {8 << 20, ""}, {LARGE, ".hk.t"}};
    for (size_t i = 0, size = 0; i < TPK_COUNT(cases); i++) {
        bucket->faults = cases[i].faults;
        assert_ok(tpk_write_path(PATH, content, cases[i].size));
        const char *stored = object_bytes(bucket, NAME, &size);
        assert_true(size == cases[i].size && memcmp(stored, content, size) == 0);
        assert_string_equal(bucket->faults, "");
    }
    assert_int_equal(bucket->open_uploads, 0);
}

TEST(a_failed_upload_leaves_the_old_object) {
    bucket->faults = ".x";
    assert_fails(tpk_write_path(PATH, "new", 3), TPK_ERROR_IO, "cannot write", PATH, "MD5");
    bucket->faults = ".bbbbbbbbb";
    assert_fails(tpk_write_path(PATH, "new", 3), TPK_ERROR_IO, "503");
    output_stream *output = NULL;
    assert_ok(tpk_output_open(PATH, false, &output));
    assert_ok(tpk_output_write(output, content, 9 << 20));
    tpk_output_discard(output);
    assert_ok(tpk_remote_check_writable(PATH));
    assert_ok(read_and_compare(PATH));
    assert_int_equal(bucket->open_uploads, 0);
    assert_fails(tpk_write_path(join_path(bucket->origin, "web/a").text, "", 0), TPK_ERROR_ARGUMENT, "gs://");
}

static int count_items(tpk_dataset *dataset) {
    tpk_iterator *iterator = NULL;
    int count = 0;
    assert_ok(tpk_iterator_new(dataset, NULL, &iterator));
    for (const tpk_item *item = NULL; assert_ok(tpk_iterator_next(iterator, &item)), item;)
        count++;
    tpk_iterator_free(iterator);
    tpk_dataset_free(dataset);
    return count;
}

TEST(datasets_read_from_a_bucket) {
    static const char *const shards[] = {"gs://bucket/r/0", "gs://bucket/r/1.gz"},
                             *const images[] = {"gs://bucket/i/cat/a.png", "gs://bucket/i/dog/b.png"};
    for (size_t i = 0; i < 2; i++) {
        tpk_tfrecord_writer *writer = NULL;
        assert_ok(tpk_tfrecord_writer_new(shards[i], NULL, &writer));
        for (size_t record = 0; record < 50; record++)
            assert_ok(tpk_tfrecord_write(writer, content + 5000 * record, 5000));
        assert_ok(tpk_tfrecord_writer_finish(writer));
        tpk_tfrecord_writer_free(writer);
        assert_ok(tpk_image_save(images[i], &TPK_ARRAY(content, TPK_UINT8, 4, 4, 3), NULL));
    }
    tpk_dataset *records = tpk_dataset_read_tfrecord(tpk_dataset_list_files("gs://bucket/r/*", NULL),
                                                     TPK_OPTS(tfrecord, .num_parallel_reads = 2));
    bucket->faults = "ccbc";
    assert_int_equal(count_items(records), 100);
    assert_int_equal(count_items(tpk_image_dataset_from_directory(
                         "gs://bucket/i", TPK_OPTS(image_dataset, .batch_size = TPK_SET(1)))),
                     2);
}

#define bucket_test(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    uint64_t seed = 1;
    for (size_t i = 0; i + sizeof seed <= LARGE; i += sizeof seed)
        memcpy(content + i, &(uint64_t){next_bits(&seed)}, sizeof seed);
    const struct CMUnitTest tests[] = {
        bucket_test(reading_resumes_where_it_broke_off),
        bucket_test(reading_fails_with_its_cause),
        bucket_test(a_stream_opens_at_any_offset),
        bucket_test(threads_read_at_once_and_keep_their_connections),
        bucket_test(a_token_goes_only_where_it_belongs),
        bucket_test(being_offline_allows_only_loopback),
        bucket_test(a_pattern_is_matched_across_pages),
        bucket_test(an_upload_resumes_and_appears_whole),
        bucket_test(a_failed_upload_leaves_the_old_object),
        bucket_test(datasets_read_from_a_bucket),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
