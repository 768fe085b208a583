/* Reading safetensors: the values of each dtype, and the files that must be refused. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/sizes.h"
#include "support/model_process.h"
#include "tpukeras/safetensors.h"

#define ENTRY(name, dtype, shape, offsets) \
    "'" name "':{'dtype':'" dtype "','shape':" shape ",'data_offsets':" offsets "}"

static tpk_safetensors *file;

static tpk_status load_bytes(const void *bytes, size_t size) {
    char *folder = make_folder();
    const tpk_status status =
        tpk_safetensors_load(write_bytes(folder, "a.safetensors", bytes, size).text, &file);
    remove_folder(folder);
    return status;
}

/* The header is written with single quotes. */
static tpk_status load(const char *header, const char *data, size_t data_size) {
    const size_t length = strlen(header);
    char bytes[1024] = {(char)length, (char)(length >> 8)};
    for (size_t i = 0; i < length; i++)
        bytes[8 + i] = (char)(header[i] == '\'' ? '"' : header[i]);
    memcpy(bytes + 8 + length, data, data_size);
    return load_bytes(bytes, 8 + length + data_size);
}

TEST(each_dtype_keeps_its_values_at_any_alignment) {
    static const struct {
        const char *name, *data;
        size_t size;
        tpk_dtype dtype;
        double values[2];
    } cases[] = {
        {"F32", "\0\0\xc0\x3f\0\0\x80\xff", 8, TPK_FLOAT32, {1.5, -HUGE_VAL}},
        {"F16", "\xff\x7b\x01\x80", 4, TPK_FLOAT32, {65504, -0x1p-24}},
        {"BF16", "\x49\x40\x7f\xff", 4, TPK_FLOAT32, {3.140625, -0x1.fep127}},
        {"F64", "\x9a\x99\x99\x99\x99\x99\xb9\x3f\0\0\0\0\0\0\0\xc0", 16, TPK_FLOAT64, {0.1, -2}},
        {"I64", "\xfe\xff\xff\xff\xff\xff\xff\xff\1\0\0\0\0\1\0\0", 16, TPK_INT64, {-2, 0x1p40 + 1}},
        {"I32", "\0\0\0\x80\1\0\0\0", 8, TPK_INT32, {INT32_MIN, 1}},
        {"I16", "\0\x80\xff\x7f", 4, TPK_INT32, {-32768, 32767}},
        {"I8", "\x80\x7f", 2, TPK_INT32, {-128, 127}},
        {"U64", "\0\0\0\0\0\0\0\x40\1\0\0\0\0\0\0\0", 16, TPK_INT64, {0x1p62, 1}},
        {"U32", "\xff\xff\xff\xff\1\0\0\0", 8, TPK_INT64, {UINT32_MAX, 1}},
        {"U16", "\xff\xff\1\0", 4, TPK_INT32, {65535, 1}},
        {"U8", "\xff\1", 2, TPK_UINT8, {255, 1}},
        {"BOOL", "\0\1", 2, TPK_UINT8, {0, 1}},
    };
    for (size_t i = 0; i < 2 * TPK_COUNT(cases); i++) {
        char entry[96], header[128];
        snprintf(entry, sizeof entry, "{" ENTRY("a", "%s", "[1,2]", "[0,%zu]") "}", cases[i / 2].name,
                 cases[i / 2].size);
        snprintf(header, sizeof header, "%-*s", 96 + (int)(i % 2), entry);
        assert_ok(load(header, cases[i / 2].data, cases[i / 2].size));
        tpk_array view;
        assert_ok(tpk_safetensors_array(file, "a", &view));
        assert_int_equal(view.dtype, cases[i / 2].dtype);
        assert_true(tpk_shape_equal(&view.shape, &TPK_SHAPE(1, 2)));
        assert_int_equal((uintptr_t)view.data % tpk_dtype_size(view.dtype), 0);
        for (int j = 0; j < 2; j++)
            assert_true(tpk_element(view.data, view.dtype, j) == cases[i / 2].values[j]);
        tpk_safetensors_free(file);
    }
}

TEST(tensors_are_listed_by_name_with_scalars_empty_ones_and_metadata) {
    assert_ok(load("{" ENTRY("z", "U8", "[]", "[1,2]") ",'__metadata__':{'format':'pt'}," ENTRY(
                       "empty", "F32", "[0,3]", "[1,1]") "," ENTRY("a", "U8", "[1]", "[0,1]") "}",
                   "\5\7", 2));
    assert_int_equal(tpk_safetensors_count(file), 3);
    assert_string_equal(tpk_safetensors_name(file, 0), "a");
    assert_string_equal(tpk_safetensors_name(file, 2), "z");
    assert_null(tpk_safetensors_name(file, 3));
    assert_string_equal(tpk_safetensors_metadata(file, "format"), "pt");
    assert_null(tpk_safetensors_metadata(file, "other"));
    tpk_array view;
    assert_ok(tpk_safetensors_array(file, "z", &view));
    assert_int_equal(view.shape.rank, 0);
    assert_int_equal(*(const uint8_t *)view.data, 7);
    assert_fails(tpk_safetensors_array(file, "b", &view), TPK_ERROR_NOT_FOUND,
                 "a.safetensors has no tensor \"b\"");
    tpk_safetensors_free(file);
    assert_ok(load("{}", "", 0));
    assert_int_equal(tpk_safetensors_count(file), 0);
    tpk_safetensors_free(file);
}

TEST(bad_headers_are_refused_by_name) {
    static const char ones[] = "\xff\xff\xff\xff\xff\xff\xff\xff";
    static const struct {
        const char *header, *reason;
    } cases[] = {
        {"{'a':", "not valid JSON"},
        {"{} {}", "not valid JSON"},
        {"{'class_name':'__tuple__','items':[1]}", "not a JSON object"},
        {"{'a':1}", "tensor \"a\": it has no dtype"},
        {"{" ENTRY("a", "F32", "[-2]", "[0,8]") "}", "its shape"},
        {"{" ENTRY("a", "F32", "[2.0]", "[0,8]") "}", "its shape"},
        {"{" ENTRY("a", "F32", "[1,1,1,1,1,1,1,1,2]", "[0,8]") "}", "up to 8 sizes"},
        {"{" ENTRY("a", "F32", "[4611686018427387906]", "[0,8]") "}", "2^40"},
        {"{" ENTRY("a", "F32", "[4294967296,4294967296]", "[0,0]") "}", "2^40"},
        {"{" ENTRY("a", "F32", "[1000000000]", "[0,8]") "}", "take 4000000000 bytes"},
        {"{" ENTRY("a", "F16", "[1000000000]", "[0,2000000000]") "}", "truncated"},
        {"{" ENTRY("a", "F32", "[2]", "[8,0]") "}", "span -8"},
        {"{" ENTRY("a", "F32", "[2]", "[-8,0]") "}", "a start and an end"},
        {"{" ENTRY("a", "F32", "[2]", "[0]") "}", "a start and an end"},
        {"{" ENTRY("a", "F32", "[0]", "[18446744073709551615,18446744073709551615]") "}", "truncated"},
        {"{" ENTRY("a", "F32", "[2]", "[0,8]") "," ENTRY("b", "F32", "[1]", "[4,8]") "}",
         "\"a\" and \"b\" overlap"},
        {"{" ENTRY("a", "F32", "[1]", "[0,4]") "," ENTRY("a", "F32", "[1]", "[4,8]") "}",
         "belongs to no tensor"},
        {"{" ENTRY("a", "F32", "[1]", "[0,4]") "}", "byte 66 belongs to no tensor"},
    };
    file = NULL;
    for (size_t i = 0; i < TPK_COUNT(cases); i++)
        assert_fails(load(cases[i].header, ones, 8), TPK_ERROR_FORMAT, "a.safetensors", cases[i].reason);
    assert_fails(load("{" ENTRY("a", "F8_E4M3", "[8]", "[0,8]") "}", ones, 8), TPK_ERROR_UNSUPPORTED,
                 "tensor \"a\"", "F8_E4M3");
    assert_fails(load("{" ENTRY("a", "U64", "[1]", "[0,8]") "}", ones, 8), TPK_ERROR_DATA,
                 "int64 cannot hold");
    assert_null(file);
}

TEST(other_files_are_named_for_what_they_are) {
    static const char *const cases[][2] = {
        {"", "is empty"},
        {"abc", "not a safetensors file"},
        {"<!DOCTYPE html>", "an HTML page"},
        {"version https://git-lfs.github.com/spec/v1", "a Git LFS pointer"},
        {"PK\3\4 and a pickle", "torch.save"},
        {"\xff\xff\xff\xff\xff\xff\xff\xff{}", "declares a header of 18446744073709551615"},
    };
    for (size_t i = 0; i < TPK_COUNT(cases); i++)
        assert_fails(load_bytes(cases[i][0], strlen(cases[i][0])), TPK_ERROR_FORMAT, "a.safetensors",
                     cases[i][1]);
    assert_fails(load_bytes("\3\0\0\0\0\0\0\0{}", 11), TPK_ERROR_FORMAT, "not text");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_dtype_keeps_its_values_at_any_alignment),
        cmocka_unit_test(tensors_are_listed_by_name_with_scalars_empty_ones_and_metadata),
        cmocka_unit_test(bad_headers_are_refused_by_name),
        cmocka_unit_test(other_files_are_named_for_what_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
