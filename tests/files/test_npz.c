/* .npz files: round trips and damage. parity/interchange compares them with NumPy's. */
#include <string.h>

#include "base/array.h"
#include "base/memory.h"
#include "files/output_stream.h"
#include "files/stream.h"
#include "support/testing.h"
#include "tpukeras/npz.h"

static path_text path;
static const float values[600] = {1.5F, -2, [599] = 7};

static void save(bool compressed) {
    const tpk_array arrays[] = {TPK_ARRAY(values, TPK_FLOAT32, 200, 3), TPK_ARRAY(values, TPK_INT64, 0, 2)};
    assert_ok(tpk_npz_save(path.text, TPK_NAMES("größe", "dense/bias"), arrays,
                           TPK_OPTS(npz_save, .compressed = compressed)));
}

TEST(arrays_come_back_by_name) {
    for (int compressed = 0; compressed < 2; compressed++) {
        save(compressed);
        tpk_npz *npz = NULL;
        tpk_npy *first = NULL, *second = NULL;
        assert_ok(tpk_npz_open(path.text, &npz));
        assert_int_equal(tpk_npz_names(npz).count, 2);
        assert_ok(tpk_npz_load(npz, "dense/bias", &second));
        assert_ok(tpk_npz_load(npz, "größe", &first));
        assert_fails(tpk_npz_load(npz, "x", &first), TPK_ERROR_NOT_FOUND,
                     "no array \"x\"; it has größe, dense/bias");
        assert_fails(tpk_npz_load(npz, NULL, &first), TPK_ERROR_NOT_FOUND, "has 2 arrays, not one");
        tpk_npz_free(npz);
        assert_memory_equal(tpk_npy_array(first)->data, values, sizeof values);
        assert_string_equal(tpk_shape_text(&tpk_npy_array(second)->shape).text, "(0, 2)");
        tpk_npy_free(first);
        tpk_npy_free(second);
    }
    const tpk_array twice[] = {TPK_ARRAY(values, TPK_FLOAT32, 1), TPK_ARRAY(values, TPK_FLOAT32, 1)};
    assert_fails(tpk_npz_save(path.text, TPK_NAMES("a", "a"), twice, NULL), TPK_ERROR_ARGUMENT, "two arrays");
}

TEST(damage_is_noticed) {
    save(false);
    void *bytes = NULL;
    size_t size = 0;
    tpk_npz *npz = NULL;
    tpk_npy *npy = NULL;
    assert_ok(tpk_read_path(path.text, &bytes, &size));
    assert_ok(tpk_write_path(path.text, bytes, size - 30));
    assert_fails(tpk_npz_open(path.text, &npz), TPK_ERROR_FORMAT, "a.npz", "truncated or damaged");
    ((char *)bytes)[1000] ^= 1;
    assert_ok(tpk_write_path(path.text, bytes, size));
    assert_ok(tpk_npz_open(path.text, &npz));
    assert_fails(tpk_npz_load(npz, "größe", &npy), TPK_ERROR_FORMAT, "a.npz, array \"größe\"", "CRC");
    tpk_npz_free(npz);
    tpk_release(bytes);
    assert_ok(tpk_npy_save(path.text, &TPK_ARRAY(values, TPK_FLOAT32, 1)));
    assert_fails(tpk_npz_open(path.text, &npz), TPK_ERROR_FORMAT, "it is a .npy file");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(arrays_come_back_by_name),
                                       cmocka_unit_test(damage_is_noticed)};
    char *folder = make_folder();
    path = join_path(folder, "a.npz");
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    remove_folder(folder);
    return failed;
}
