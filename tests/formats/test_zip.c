/* .keras archives that another program made or changed. */
#include <stdlib.h>
#include <string.h>
#include <zip.h>

#include "base/file.h"
#include "base/memory.h"
#include "formats/samples.h"

/* Saves the small model, and opens it for changes without its seal. */
static zip_t *start_archive(const char *path) {
    const keras_file file = small_model(CONTAINER_KERAS);
    assert_ok(tpk_write_keras_file(path, &file));
    zip_t *archive = zip_open(path, ZIP_CHECKCONS, NULL);
    assert_non_null(archive);
    zip_set_archive_comment(archive, NULL, 0);
    return archive;
}

static void write_with_member(const char *path, const char *name, const void *bytes, size_t size) {
    zip_t *archive = start_archive(path);
    const zip_int64_t index =
        zip_file_add(archive, name, zip_source_buffer(archive, bytes, size, 0), ZIP_FL_OVERWRITE);
    zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_DEFLATE, 1);
    assert_int_equal(zip_close(archive), 0);
}

/* Overwrites four bytes at `offset` from the first or last `landmark` in the file. */
static void patch(const char *path, const char *landmark, bool last, int offset, const char *replacement) {
    void *bytes = NULL;
    size_t size = 0;
    assert_ok(tpk_read_file(path, &bytes, &size));
    char *found = NULL;
    for (size_t at = 0; at + strlen(landmark) <= size && (last || !found); at++)
        if (memcmp((char *)bytes + at, landmark, strlen(landmark)) == 0)
            found = (char *)bytes + at;
    if (!found)
        fail_test("no %s in the archive", landmark);
    memcpy(found + offset, replacement, 4);
    assert_ok(tpk_write_file(path, bytes, size));
    tpk_release(bytes);
}

static void deflated_members_are_read(void **state) {
    const keras_file expected = small_model(CONTAINER_KERAS);
    zip_t *archive = start_archive(*state);
    for (zip_uint64_t i = 0; i < 3; i++)
        assert_int_equal(zip_set_file_compression(archive, i, ZIP_CM_DEFLATE, 9), 0);
    assert_int_equal(zip_close(archive), 0);
    assert_file_holds(*state, &expected);
}

static void each_members_crc_is_checked(void **state) {
    const char *path = *state;
    const char *const members[][2] = {
        {"metadata.json", "date_saved"}, {"config.json", "größe"}, {"model.weights.h5", "café"}};
    for (int i = 0; i < 3; i++) {
        assert_int_equal(zip_close(start_archive(path)), 0);
        patch(path, members[i][1], false, 0, "oops");
        assert_refused(path, TPK_ERROR_FORMAT, members[i][0], "CRC");
    }
}

static void case_26_members_cannot_expand_without_bound(void **state) {
    enum { SIZE_BEFORE_NAME = -22 }; /* In the central directory. */
    static const char zeros[100000];
    const char *path = *state;
    write_with_member(path, "config.json", zeros, sizeof zeros);
    patch(path, "config.json", true, SIZE_BEFORE_NAME, "\0\0\0\100");
    assert_refused(path, TPK_ERROR_FORMAT, "config.json would expand", "1073741824");
    patch(path, "config.json", true, SIZE_BEFORE_NAME, "\100\0\0\0");
    assert_refused(path, TPK_ERROR_FORMAT, "config.json does not have the 64 bytes");
}

static void members_must_be_there_and_be_what_they_are_called(void **state) {
    const char *path = *state;
    zip_t *archive = start_archive(path);
    zip_delete(archive, 2);
    assert_int_equal(zip_close(archive), 0);
    assert_refused(path, TPK_ERROR_FORMAT, "has no model.weights.h5");
    write_with_member(path, "model.weights.h5", "{}", 2);
    assert_refused(path, TPK_ERROR_FORMAT, "model.weights.h5 is not in the layout");
    write_with_member(path, "metadata.json", "{\"a", 3);
    assert_refused(path, TPK_ERROR_FORMAT, "metadata.json is not a JSON object");
}

static void a_later_version_is_refused_whatever_its_members(void **state) {
    static const char metadata[] = "{\"tpukeras_format_version\": 2}";
    write_with_member(*state, "metadata.json", metadata, strlen(metadata));
    zip_t *archive = zip_open(*state, 0, NULL);
    zip_delete(archive, 2);
    assert_int_equal(zip_close(archive), 0);
    assert_refused(*state, TPK_ERROR_UNSUPPORTED, "format version 2", "reads version 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(deflated_members_are_read),
        FILE_TEST(each_members_crc_is_checked),
        FILE_TEST(case_26_members_cannot_expand_without_bound),
        FILE_TEST(members_must_be_there_and_be_what_they_are_called),
        FILE_TEST(a_later_version_is_refused_whatever_its_members),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
