/* Shapes, element types, and the checks on a caller's array. */
#include "base/array.h"
#include "base/sizes.h"
#include "support/testing.h"

TEST(shapes_print_as_in_python) {
    assert_string_equal(tpk_shape_text(&(tpk_shape){0}).text, "()");
    assert_string_equal(tpk_shape_text(&TPK_SHAPE(3)).text, "(3,)");
    assert_string_equal(tpk_shape_text(&TPK_SHAPE(TPK_ANY, 500)).text, "(None, 500)");
    tpk_shape widest = {.rank = TPK_MAX_RANK};
    for (int i = 0; i < TPK_MAX_RANK; i++)
        widest.dims[i] = INT64_MIN;
    assert_contains(tpk_shape_text(&widest).text, "808)");
}

TEST(counts_of_elements_never_overflow) {
    assert_int_equal(tpk_shape_elements(&(tpk_shape){0}), 1);
    assert_int_equal(tpk_shape_elements(&TPK_SHAPE(3, 0)), 0);
    assert_int_equal(tpk_shape_elements(&TPK_SHAPE(1 << 20, 1 << 20)), MAX_ELEMENTS);
    assert_int_equal(tpk_shape_elements(&TPK_SHAPE(1 << 20, 1 << 20, 2)), -1);
    assert_int_equal(tpk_shape_elements(&TPK_SHAPE(4, INT64_C(1) << 62)), -1);
    assert_int_equal(tpk_shape_elements(&TPK_SHAPE(TPK_ANY, TPK_ANY)), -1);
}

TEST(every_dtype_converts) {
    const void *const arrays[] = {[TPK_FLOAT32] = (float[]){3, 200},
                                  [TPK_FLOAT64] = (double[]){3, 200},
                                  [TPK_INT32] = (int32_t[]){3, 200},
                                  [TPK_INT64] = (int64_t[]){3, 200},
                                  [TPK_UINT8] = (uint8_t[]){3, 200}};
    for (size_t dtype = 0; dtype < TPK_COUNT(arrays); dtype++) {
        float floats[2] = {0};
        int32_t integers[2] = {0};
        tpk_to_float32(floats, arrays[dtype], (tpk_dtype)dtype, 2);
        tpk_to_int32(integers, arrays[dtype], (tpk_dtype)dtype, 2);
        assert_true(floats[0] == 3 && floats[1] == 200 && integers[0] == 3 && integers[1] == 200);
    }
}

TEST(unusable_arrays_are_refused_by_name) {
    const float data[1] = {0};
    assert_ok(tpk_check_array(&TPK_ARRAY(NULL, TPK_FLOAT32, 0, 5), "x"));
    assert_fails(tpk_check_array(NULL, "x"), TPK_ERROR_ARGUMENT, "x is missing");
    assert_fails(tpk_check_array(&TPK_ARRAY(NULL, TPK_FLOAT32, 1), "x"), TPK_ERROR_ARGUMENT, "NULL");
    assert_fails(tpk_check_array(&TPK_ARRAY(data, (tpk_dtype)7, 1), "x"), TPK_ERROR_ARGUMENT, "dtype 7");
    assert_fails(tpk_check_array(&TPK_ARRAY(data, TPK_FLOAT32, TPK_ANY), "x"), TPK_ERROR_SHAPE, "(None,)");
    assert_fails(tpk_check_array(&(tpk_array){data, TPK_FLOAT32, {.rank = 9}}, "x"), TPK_ERROR_SHAPE,
                 "rank 9");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_print_as_in_python),
        cmocka_unit_test(counts_of_elements_never_overflow),
        cmocka_unit_test(every_dtype_converts),
        cmocka_unit_test(unusable_arrays_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
