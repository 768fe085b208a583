/* Reading and writing .npy files, against bytes that are spelled out here. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "support/testing.h"
#include "tpukeras/npy.h"

#define BYTES(literal) (literal), sizeof(literal) - 1

static char *folder;
static path_text path;

static tpk_status load_bytes(const void *bytes, size_t size, tpk_npy **npy) {
    FILE *file = fopen(path.text, "wb");
    if (!file)
        fail_test("cannot write %s", path.text);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return tpk_npy_load(path.text, npy);
}

/* The header has no padding, so the values are seldom aligned. */
static tpk_status load_dict(int version, const char *dict, const void *values, size_t size, tpk_npy **npy) {
    char bytes[512] = "\x93NUMPY";
    const size_t start = version == 1 ? 10 : 12;
    const size_t length = (size_t)snprintf(bytes + start, 256, "%s\n", dict);
    bytes[6] = (char)version;
    bytes[8] = (char)length;
    memcpy(bytes + start + length, values, size);
    return load_bytes(bytes, start + length + size, npy);
}

static tpk_status load(const char *descr, const char *shape, const void *values, size_t size, tpk_npy **npy) {
    char dict[200];
    snprintf(dict, sizeof dict, "{'descr': %s, 'fortran_order': False, 'shape': %s, }", descr, shape);
    return load_dict(1, dict, values, size, npy);
}

static void expect_and_free(tpk_npy *npy, tpk_dtype dtype, const char *shape, const double *values,
                            int64_t count) {
    const tpk_array *array = tpk_npy_array(npy);
    assert_int_equal(array->dtype, dtype);
    assert_string_equal(tpk_shape_text(&array->shape).text, shape);
    assert_int_equal((uintptr_t)array->data % tpk_dtype_size(dtype), 0);
    for (int64_t i = 0; i < count; i++)
        assert_near(tpk_element(array->data, dtype, i), values[i], 0);
    tpk_npy_free(npy);
}

TEST(every_type_keeps_its_values) {
    static const struct {
        const char *descr, *bytes;
        size_t size;
        tpk_dtype dtype;
        double values[2];
    } rows[] = {
        {"'|b1'", BYTES("\0\2"), TPK_UINT8, {0, 1}},
        {"'|u1'", BYTES("\1\xff"), TPK_UINT8, {1, 255}},
        {"'|i1'", BYTES("\x7f\x80"), TPK_INT32, {127, -128}},
        {"'<i2'", BYTES("\1\2\xfe\xff"), TPK_INT32, {513, -2}},
        {"'>u2'", BYTES("\1\2\xff\xfe"), TPK_INT32, {258, 65534}},
        {"'>i4'", BYTES("\0\0\1\2\xff\xff\xff\xfd"), TPK_INT32, {258, -3}},
        {"'<u4'", BYTES("\1\0\0\0\xff\xff\xff\xff"), TPK_INT64, {1, 4294967295}},
        {"'>i8'", BYTES("\0\0\0\1\0\0\0\0\xff\xff\xff\xff\xff\xff\xff\xff"), TPK_INT64, {0x1p32, -1}},
        {"'<u8'", BYTES("\7\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x40"), TPK_INT64, {7, 0x1p62}},
        {"'<f2'", BYTES("\1\0\xff\xfb"), TPK_FLOAT32, {0x1p-24, -65504}},
        {"'>f4'", BYTES("\x3f\xc0\0\0\xc0\0\0\0"), TPK_FLOAT32, {1.5, -2}},
        {"'<f8'", BYTES("\1\0\0\0\0\0\xf0\x3f\0\0\0\0\0\0\0\xc0"), TPK_FLOAT64, {1 + 0x1p-52, -2}},
    };
    for (size_t i = 0; i < TPK_COUNT(rows); i++) {
        tpk_npy *npy = NULL;
        assert_ok(load(rows[i].descr, "(2,)", rows[i].bytes, rows[i].size, &npy));
        expect_and_free(npy, rows[i].dtype, "(2,)", rows[i].values, 2);
    }
}

TEST(float16_keeps_infinity_nan_and_the_sign_of_zero) {
    tpk_npy *npy = NULL;
    assert_ok(load("'>f2'", "(3,)", BYTES("\xfc\0\x7e\0\x80\0"), &npy));
    const float *values = tpk_npy_array(npy)->data;
    assert_true(values[0] == -INFINITY && isnan(values[1]) && values[2] == 0 && signbit(values[2]));
    tpk_npy_free(npy);
}

TEST(every_version_reads_fortran_order_and_python_2_syntax) {
    for (int version = 1; version <= 3; version++) {
        tpk_npy *npy = NULL;
        assert_ok(load_dict(version, "{\"shape\":(2L,3L,2L),'fortran_order':True,'descr':'|u1'}",
                            (const uint8_t[]){0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11}, 12, &npy));
        expect_and_free(npy, TPK_UINT8, "(2, 3, 2)", (const double[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11},
                        12);
    }
}

TEST(scalars_and_empty_arrays_load_and_extra_bytes_draw_a_warning) {
    tpk_npy *npy = NULL;
    const char *warnings = capture_warnings();
    assert_ok(load("'<i2'", "(0, 3)", BYTES(""), &npy));
    expect_and_free(npy, TPK_INT32, "(0, 3)", NULL, 0);
    assert_string_equal(warnings, "");
    assert_ok(load("'|i1'", "()", BYTES("\5\6\7"), &npy));
    expect_and_free(npy, TPK_INT32, "()", (const double[]){5}, 1);
    assert_contains(warnings, "a.npy", "2 bytes");
}

TEST(arrays_that_cannot_be_taken_are_refused_as_what_they_are) {
    static const struct {
        const char *descr, *shape;
        tpk_status status;
        const char *message;
    } rows[] = {
        {"'|O'", "(1,)", TPK_ERROR_UNSUPPORTED, "pickled"},
        {"[('a', '<f4')]", "(1,)", TPK_ERROR_UNSUPPORTED, "structured"},
        {"'<U2'", "(1,)", TPK_ERROR_UNSUPPORTED, "strings"},
        {"'<c8'", "(1,)", TPK_ERROR_UNSUPPORTED, "complex"},
        {"'<M8[ns]'", "(1,)", TPK_ERROR_UNSUPPORTED, "dates"},
        {"'<f16'", "(1,)", TPK_ERROR_UNSUPPORTED, "lose precision"},
        {"'|V2'", "(1,)", TPK_ERROR_UNSUPPORTED, "'|V2'"},
        {"'>u8'", "(1,)", TPK_ERROR_DATA, "9223372036854775808"},
        {"'<f4'", "(1000000, 1000000)", TPK_ERROR_FORMAT, "needs 4000000000000 bytes, and it holds 8"},
        {"'<f4'", "(4294967296, 4294967296)", TPK_ERROR_SHAPE, "2^40"},
        {"'<f4'", "(99999999999999999999999,)", TPK_ERROR_SHAPE, "2^40"},
        {"'<f4'", "(1, 1, 1, 1, 1, 1, 1, 1, 1)", TPK_ERROR_SHAPE, "more than 8 dimensions"},
        {"'<f4'", "(-1,)", TPK_ERROR_FORMAT, "a dimension"},
        {"'<f4', 'descr': '<i4'", "(1,)", TPK_ERROR_FORMAT, "once each"},
        {"'<f4'", "(1,), 'more': 1", TPK_ERROR_FORMAT, "the end of the dict"},
    };
    for (size_t i = 0; i < TPK_COUNT(rows); i++) {
        tpk_npy *npy = NULL;
        assert_fails(load(rows[i].descr, rows[i].shape, BYTES("\x80\0\0\0\0\0\0\0"), &npy), rows[i].status,
                     "a.npy", rows[i].message);
        assert_null(npy);
    }
}

TEST(other_files_are_refused_as_what_they_are) {
    tpk_npy *npy = NULL;
    assert_fails(load_bytes(BYTES("PK\3\4\x14\0"), &npy), TPK_ERROR_FORMAT, ".npz");
    assert_fails(load_bytes(BYTES("a,b\r\n1,2\r\n"), &npy), TPK_ERROR_FORMAT, "CSV");
    assert_fails(load_bytes(BYTES("\x80\4\x95"), &npy), TPK_ERROR_FORMAT, "pickle");
    assert_fails(load_bytes(BYTES("\x89HDF\r\n\x1a\n"), &npy), TPK_ERROR_FORMAT, "magic");
    assert_fails(load_bytes(BYTES(""), &npy), TPK_ERROR_FORMAT, "empty");
    assert_fails(load_dict(4, "{}", BYTES(""), &npy), TPK_ERROR_UNSUPPORTED, "4.0");
    assert_fails(tpk_npy_load(join_path(folder, "none.npy").text, &npy), TPK_ERROR_NOT_FOUND, "none.npy");
    assert_fails(tpk_npy_load(NULL, &npy), TPK_ERROR_ARGUMENT, "path");
}

TEST(every_dtype_comes_back_as_it_was_saved) {
    const int64_t values[] = {0x0102030405060708, -2, 3, 4, 5, 6};
    for (tpk_dtype dtype = TPK_FLOAT32; dtype <= TPK_UINT8; dtype++) {
        tpk_npy *npy = NULL;
        assert_ok(tpk_npy_save(path.text, &TPK_ARRAY(values, dtype, 3, 2)));
        assert_ok(tpk_npy_load(path.text, &npy));
        assert_int_equal(tpk_npy_array(npy)->dtype, dtype);
        assert_true(tpk_shape_equal(&tpk_npy_array(npy)->shape, &TPK_SHAPE(3, 2)));
        assert_memory_equal(tpk_npy_array(npy)->data, values, 6 * tpk_dtype_size(dtype));
        tpk_npy_free(npy);
    }
}

TEST(a_saved_file_has_numpys_header_and_no_shorter_part_of_it_loads) {
    const float values[] = {1, 2, 3};
    void *bytes = NULL;
    size_t size = 0;
    assert_ok(tpk_npy_save(path.text, &TPK_ARRAY(values, TPK_FLOAT32, 3)));
    assert_fails(tpk_npy_save(path.text, &TPK_ARRAY(values, TPK_FLOAT32, TPK_ANY)), TPK_ERROR_SHAPE, "None");
    assert_ok(tpk_read_file(path.text, &bytes, &size));
    static const char start[] =
        "\x93NUMPY\1\0\x76\0{'descr': '<f4', 'fortran_order': False, 'shape': (3,), } ";
    assert_int_equal(size, 128 + sizeof values);
    assert_memory_equal(bytes, start, sizeof start - 1);
    for (size_t kept = 1; kept < size; kept++) {
        tpk_npy *npy = NULL;
        assert_fails(load_bytes(bytes, kept, &npy), TPK_ERROR_FORMAT, "truncated");
    }
    tpk_release(bytes);
}

/* Row r of the wide file starts with r. Its rows are far enough apart for a jump to open it again. */
TEST(a_dataset_reads_a_row_of_each_file_and_jumps_to_any) {
    enum { ROWS = 3, WIDTH = 200000 };
    float *wide = allocate((int64_t)ROWS * WIDTH, sizeof *wide);
    for (int64_t row = 0; row < ROWS; row++)
        wide[row * WIDTH] = wide[(row + 1) * WIDTH - 1] = (float)row;
    const path_text wide_path = join_path(folder, "wide.npy");
    assert_ok(tpk_npy_save(wide_path.text, &TPK_ARRAY(wide, TPK_FLOAT32, ROWS, WIDTH)));
    tpk_npy *labels = NULL;
    assert_ok(load("'>i2'", "(3,)", BYTES("\0\7\xff\xfe\1\0"), &labels));
    tpk_npy_free(labels);
    tpk_dataset *rows = tpk_dataset_from_npy(TPK_NAMES(wide_path.text, path.text));
    assert_int_equal(tpk_dataset_length(rows), ROWS);
    for (int64_t first = 0; first <= ROWS; first++) {
        tpk_iterator *iterator = NULL;
        const tpk_item *item = NULL;
        assert_ok(tpk_iterator_new(rows, NULL, &iterator));
        assert_ok(tpk_iterator_skip(iterator, first));
        for (int64_t row = first; row < ROWS; row++) {
            assert_ok(tpk_iterator_next(iterator, &item));
            const tpk_array *arrays = tpk_item_arrays(item);
            assert_string_equal(tpk_shape_text(&arrays[0].shape).text, "(200000,)");
            assert_memory_equal(arrays[0].data, wide + row * WIDTH, WIDTH * sizeof *wide);
            assert_true(arrays[1].dtype == TPK_INT32 && arrays[1].shape.rank == 0);
            assert_true(*(const int32_t *)arrays[1].data == ((int32_t[]){7, -2, 256})[row]);
        }
        assert_ok(tpk_iterator_next(iterator, &item));
        assert_null(item);
        tpk_iterator_free(iterator);
    }
    tpk_dataset_free(rows);
    free(wide);
}

/* Frees the dataset. */
static tpk_status read_to_end(tpk_dataset *rows) {
    tpk_iterator *iterator = NULL;
    const tpk_item *item = NULL;
    tpk_status status = tpk_iterator_new(rows, NULL, &iterator);
    while (status == TPK_OK && (status = tpk_iterator_next(iterator, &item)) == TPK_OK && item)
        continue;
    tpk_iterator_free(iterator);
    tpk_dataset_free(rows);
    return status;
}

TEST(a_dataset_refuses_files_that_do_not_give_its_rows) {
    const tpk_names paths = TPK_NAMES(path.text);
    const path_text other = join_path(folder, "other.npy");
    const tpk_array three = TPK_ARRAY("abc", TPK_UINT8, 3);
    assert_ok(tpk_npy_save(other.text, &TPK_ARRAY("ab", TPK_UINT8, 2)));
    assert_ok(tpk_npy_save(path.text, &three));
    assert_fails(read_to_end(tpk_dataset_from_npy(TPK_NAMES(path.text, other.text))), TPK_ERROR_SHAPE,
                 "other.npy has 2 rows", "a.npy has 3");

    tpk_dataset *rows = tpk_dataset_from_npy(paths);
    assert_int_equal(truncate(path.text, 130), 0);
    assert_fails(read_to_end(tpk_dataset_share(rows)), TPK_ERROR_IO, "a.npy has been cut short at byte 130");
    assert_fails(read_to_end(tpk_dataset_from_npy(paths)), TPK_ERROR_FORMAT, "a.npy ends at byte 130",
                 "truncated");
    assert_ok(tpk_npy_save(path.text, &TPK_ARRAY("abcdef", TPK_UINT8, 3, 2)));
    assert_fails(read_to_end(rows), TPK_ERROR_IO, "a.npy has changed its shape");

    tpk_npy *npy = NULL;
    assert_ok(load_dict(1, "{'descr': '|u1', 'fortran_order': True, 'shape': (2, 2)}", BYTES("abcd"), &npy));
    tpk_npy_free(npy);
    assert_fails(read_to_end(tpk_dataset_from_npy(paths)), TPK_ERROR_UNSUPPORTED, "a.npy", "Fortran order");
    assert_ok(tpk_npy_save(path.text, &(tpk_array){.data = "a", .dtype = TPK_UINT8}));
    assert_fails(read_to_end(tpk_dataset_from_npy(paths)), TPK_ERROR_SHAPE, "a.npy", "scalar");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_keeps_its_values),
        cmocka_unit_test(float16_keeps_infinity_nan_and_the_sign_of_zero),
        cmocka_unit_test(every_version_reads_fortran_order_and_python_2_syntax),
        cmocka_unit_test(scalars_and_empty_arrays_load_and_extra_bytes_draw_a_warning),
        cmocka_unit_test(arrays_that_cannot_be_taken_are_refused_as_what_they_are),
        cmocka_unit_test(other_files_are_refused_as_what_they_are),
        cmocka_unit_test(every_dtype_comes_back_as_it_was_saved),
        cmocka_unit_test(a_saved_file_has_numpys_header_and_no_shorter_part_of_it_loads),
        cmocka_unit_test(a_dataset_reads_a_row_of_each_file_and_jumps_to_any),
        cmocka_unit_test(a_dataset_refuses_files_that_do_not_give_its_rows),
    };
    folder = make_folder();
    path = join_path(folder, "a.npy");
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    remove_folder(folder);
    return failed;
}
