/* Damaged copies of our own files give an error or exactly what was saved. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "formats/samples.h"
#include "formats/seal.h"

static uint8_t *save(const char *path, const keras_file *file, size_t *size) {
    void *bytes = NULL;
    assert_ok(tpk_write_keras_file(path, file));
    assert_ok(tpk_read_file(path, &bytes, size));
    return bytes;
}

static tpk_status read_memory(const void *bytes, size_t size, keras_file *file) {
    return tpk_read_keras_file((file_source){"the copy", NULL, bytes, size}, (read_limits){0}, file);
}

TEST(the_checksum_is_crc_64_xz) {
    char file[9 + SEAL_BYTES + 1] = "123456789";
    tpk_write_seal((uint8_t *)file, sizeof file - 1);
    assert_string_equal(file + 9, SEAL_MARKER "995dc9bbdf1939fa"); /* The standard's check value. */
}

static void every_flipped_byte_is_noticed(void **state) {
    for (container_kind container = CONTAINER_H5; container <= CONTAINER_KERAS; container++) {
        keras_file saved = small_model(container), got;
        size_t size = 0;
        uint8_t *bytes = save(*state, &saved, &size);
        for (size_t at = 0; at < size; at++) {
            bytes[at] ^= (uint8_t)(1 << at % 8);
            assert_fails(read_memory(bytes, size, &got), TPK_ERROR_FORMAT, "the copy", "checksum");
            bytes[at] ^= (uint8_t)(1 << at % 8);
        }
        tpk_release(bytes);
    }
}

static void every_truncation_gives_an_error_or_the_same_content(void **state) {
    for (container_kind container = CONTAINER_H5; container <= CONTAINER_KERAS; container++) {
        keras_file saved = small_model(container), got;
        size_t size = 0;
        uint8_t *bytes = save(*state, &saved, &size);
        for (size_t length = 1; length <= size; length++) {
            uint8_t *copy = memcpy(allocate((int64_t)length, 1), bytes, length);
            const char *warnings = capture_warnings();
            const tpk_status status = read_memory(copy, length, &got);
            free(copy);
            if (status != TPK_OK && length < size) {
                assert_fails(status, TPK_ERROR_FORMAT, "the copy", length >= 8 ? "truncated" : "");
                continue;
            }
            assert_ok(status);
            assert_same_file(&got, &saved);
            assert_int_equal(strstr(warnings, "lost its checksum") != NULL, length < size);
            tpk_arena_clear(&got.memory);
        }
        tpk_release(bytes);
    }
}

static void a_file_that_libhdf5_has_edited_loads_with_a_warning(void **state) {
    const char *path = *state;
    const keras_file saved = small_model(CONTAINER_H5);
    assert_ok(tpk_write_keras_file(path, &saved));
    const hid_t root = edit_file(path);
    set_names(root, "author", H5T_VARIABLE, (const char *[]){"someone"}, 1);
    finish_file(root);
    for (int isolate = 0; isolate < 2; isolate++) {
        keras_file got;
        const char *warnings = capture_warnings();
        assert_ok(tpk_read_keras_file((file_source){.path = path}, (read_limits){.isolate = isolate}, &got));
        assert_contains(warnings, path, "another program has changed it");
        tpk_arena_clear(&got.memory);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_checksum_is_crc_64_xz),
        FILE_TEST(every_flipped_byte_is_noticed),
        FILE_TEST(every_truncation_gives_an_error_or_the_same_content),
        FILE_TEST(a_file_that_libhdf5_has_edited_loads_with_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
