/* Each allocation is made to fail in turn. The linker routes the allocator's callers through this file. */
#include <stdio.h>

#include "loaders/scene.h"
#include "support/image_files.h"
#include "support/model_process.h"
#include "text/vectorizer.h"
#include "tpukeras/image.h"
#include "tpukeras/safetensors.h"

void *real_allocate(size_t count, size_t size) __asm__("__real_tpk_allocate");
void *real_allocate_aligned(size_t count, size_t size) __asm__("__real_tpk_allocate_aligned");
void *real_reallocate(void *block, size_t count, size_t size) __asm__("__real_tpk_reallocate");
void *failing_allocate(size_t count, size_t size) __asm__("__wrap_tpk_allocate");
void *failing_allocate_aligned(size_t count, size_t size) __asm__("__wrap_tpk_allocate_aligned");
void *failing_reallocate(void *block, size_t count, size_t size) __asm__("__wrap_tpk_reallocate");

/* The allocation that takes this to 0 fails. */
static int64_t countdown;

void *failing_allocate(size_t count, size_t size) {
    return --countdown == 0 ? NULL : real_allocate(count, size);
}

void *failing_allocate_aligned(size_t count, size_t size) {
    return --countdown == 0 ? NULL : real_allocate_aligned(count, size);
}

void *failing_reallocate(void *block, size_t count, size_t size) {
    return --countdown == 0 ? NULL : real_reallocate(block, count, size);
}

static void fail_each_allocation_of_a_load(scene *here, bool cached) {
    write_small_archive(here->archive.text);
    int64_t turn = 0;
    for (bool failed = true; failed;) {
        assert_loads_small_archive(here);
        if (!cached)
            remove(here->cached_reviews.text);
        here->warnings = capture_warnings();
        tpk_imdb *imdb = NULL;
        countdown = ++turn;
        const tpk_status status = load(here, &imdb);
        failed = countdown <= 0;
        countdown = 0;
        if (status != TPK_OK) {
            assert_fails(status, TPK_ERROR_MEMORY, "memory");
            assert_null(imdb);
        } else if (failed) {
            assert_contains(here->warnings, "not cached");
        }
        tpk_imdb_free(imdb);
    }
    assert_true(turn > 10);
}

SCENE_TEST(a_first_load_survives) {
    fail_each_allocation_of_a_load(here, false);
}

SCENE_TEST(a_cached_load_survives) {
    fail_each_allocation_of_a_load(here, true);
}

TEST(encoding_leaves_the_ids_alone) {
    tpk_vocabulary *vocabulary = NULL;
    assert_ok(tpk_vocabulary_new(TPK_NAMES("known"), &vocabulary));
    int64_t turn = 0;
    for (tpk_status status = TPK_ERROR_MEMORY; status != TPK_OK;) {
        int32_t id = -1;
        countdown = ++turn;
        status = tpk_vocabulary_encode(vocabulary, "unknown known", &id, 1);
        assert_int_equal(status, countdown <= 0 ? TPK_ERROR_MEMORY : TPK_OK);
        assert_int_equal(id, status == TPK_OK ? 4 : -1);
    }
    countdown = 0;
    assert_true(turn > 1);
    tpk_vocabulary_free(vocabulary);
}

static tpk_status decode_resize_and_save(const char *path) {
    tpk_image *image = NULL;
    TPK_TRY(tpk_image_load(path, TPK_OPTS(image_decode, .bits = 16), &image));
    float small[4 * 4 * 3];
    tpk_status status = tpk_image_resize(
        tpk_image_array(image), TPK_OPTS(image_resize, .height = 4, .width = 4), small, sizeof small);
    if (status == TPK_OK)
        status = tpk_image_save(path, tpk_image_array(image), NULL);
    tpk_image_free(image);
    return status;
}

static tpk_status load_tensors(const char *path) {
    tpk_safetensors *file = NULL;
    const tpk_status status = tpk_safetensors_load(path, &file);
    tpk_safetensors_free(file);
    return status;
}

static void fail_each_allocation(tpk_status (*use)(const char *path), path_text path) {
    int64_t turn = 0;
    for (bool failed = true; failed;) {
        countdown = ++turn;
        const tpk_status status = use(path.text);
        failed = countdown <= 0;
        countdown = 0;
        assert_int_equal(status, failed ? TPK_ERROR_MEMORY : TPK_OK);
    }
    assert_true(turn > 3);
}

TEST(images_and_tensors_report_each_failure) {
    static const char tensors[] =
        "\x37\0\0\0\0\0\0\0{\"a\":{\"dtype\":\"BF16\",\"shape\":[1],\"data_offsets\":[0,2]}}ab";
    char *folder = make_folder();
    fail_each_allocation(decode_resize_and_save, write_image_file(folder, "colour.jpg"));
    fail_each_allocation(decode_resize_and_save, write_image_file(folder, "palette.png"));
    fail_each_allocation(load_tensors, write_bytes(folder, "a.safetensors", tensors, sizeof tensors - 1));
    remove_folder(folder);
}

static tpk_status adapt_and_vectorize(const char *path) {
    const tpk_names texts = TPK_NAMES("a b", "B c");
    tpk_vectorizer *first = NULL, *copy = NULL;
    tpk_array *rows = NULL;
    tpk_status status =
        *path ? tpk_tokenizer_load(path, NULL, &first)
              : tpk_text_vectorization_new(TPK_OPTS(text_vectorization, .output_mode = "tf_idf"), &first);
    if (status == TPK_OK && !*path)
        status = tpk_vectorizer_adapt(first, texts);
    if (status == TPK_OK)
        status = tpk_vectorizer_copy(first, &copy);
    if (status == TPK_OK)
        status = tpk_vectorizer_encode(copy, texts, &rows);
    tpk_vectorizer_free(first);
    tpk_vectorizer_free(copy);
    tpk_array_free(rows);
    return status;
}

static tpk_status load_vectors(const char *path) {
    tpk_array *rows = NULL;
    const tpk_status status =
        tpk_word_vectors_load(path, TPK_OPTS(word_vectors, .words = TPK_NAMES("b")), &rows, NULL);
    tpk_array_free(rows);
    return status;
}

TEST(vectorizers_report_each_failure) {
    char *folder = make_folder();
    fail_each_allocation(adapt_and_vectorize, (path_text){""});
    fail_each_allocation(adapt_and_vectorize, write_bytes(folder, "index.json", "{\"b\": 1}", 8));
    fail_each_allocation(load_vectors, write_bytes(folder, "vectors.txt", "b 1 2", 5));
    remove_folder(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_first_load_survives),
        scene_test(a_cached_load_survives),
        cmocka_unit_test(encoding_leaves_the_ids_alone),
        cmocka_unit_test(vectorizers_report_each_failure),
        cmocka_unit_test(images_and_tensors_report_each_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
