/* A user's allocator. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "support/models.h"

/* Its blocks start inside the C library's and are dirty, so a block that crosses between the two is a crash,
 * and one that was not cleared is a wrong result. */
typedef struct {
    void *start;
    size_t bytes, alignment;
} header;

typedef struct {
    _Atomic int64_t given, held, misuses;
    bool refuses;
} ledger;

static void *give(size_t bytes, size_t alignment, void *user_data) {
    ledger *books = user_data;
    const size_t lead = alignment < 32 ? 32 : alignment;
    void *start = NULL;
    if (books->refuses || posix_memalign(&start, alignment, lead + bytes) != 0)
        return NULL;
    books->misuses += bytes == 0 || alignment < _Alignof(max_align_t);
    books->given++;
    books->held++;
    header *block = memset((char *)start + lead, 0xff, bytes);
    block[-1] = (header){start, bytes, alignment};
    return block;
}

static void take_back(void *block, void *user_data) {
    ((ledger *)user_data)->held--;
    free(((header *)block)[-1].start);
}

static void *resize(void *block, size_t bytes, void *user_data) {
    const header old = ((header *)block)[-1];
    ((ledger *)user_data)->misuses += old.alignment != _Alignof(max_align_t);
    void *moved = give(bytes, old.alignment, user_data);
    if (moved) {
        memcpy(moved, block, bytes < old.bytes ? bytes : old.bytes);
        take_back(block, user_data);
    }
    return moved;
}

static tpk_status keep_books(ledger *books) {
    return tpk_set_allocator(TPK_OPTS(allocator, .allocate = give, .reallocate = resize, .release = take_back,
                                      .user_data = books));
}

enum { ROWS = 16 };

static void train_save_and_predict(const char *name, float *scores) {
    char *folder = make_folder();
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    tpk_model *model = sentiment_model(SMALL_SIZES, TPK_ANY, 1), *loaded = NULL;
    COMPILE(model, 2, .loss = "binary_crossentropy");
    assert_ok(tpk_model_fit(model, DATA_OF(reviews), TPK_OPTS(fit, .epochs = 2), NULL));
    assert_ok(tpk_model_save(model, join_path(folder, name).text, NULL));
    assert_ok(tpk_model_load(join_path(folder, name).text, NULL, &loaded));
    predict_into(loaded, &reviews.x, 0, scores, ROWS);
    tpk_model_free(loaded);
    tpk_model_free(model);
    free_reviews(&reviews);
    remove_folder(folder);
}

TEST(every_block_comes_from_it_and_goes_back) {
    const char *const names[] = {"model.h5", "model.keras"};
    for (int i = 0; i < 2; i++) {
        ledger books = {0};
        float expected[ROWS], got[ROWS];
        train_save_and_predict(names[i], expected);
        assert_ok(keep_books(&books));
        train_save_and_predict(names[i], got);
        assert_ok(tpk_set_allocator(NULL));
        assert_memory_equal(got, expected, sizeof got);
        assert_true(books.given > 100);
        assert_int_equal(books.held, 0);
        assert_int_equal(books.misuses, 0);
    }
}

TEST(its_refusal_is_an_error) {
    ledger books = {.refuses = true};
    tpk_strategy *strategy = NULL;
    assert_ok(keep_books(&books));
    assert_fails(tpk_strategy_new(NULL, &strategy), TPK_ERROR_MEMORY, "memory");
    assert_ok(tpk_set_allocator(NULL));
}

TEST(it_must_be_whole_and_come_first) {
    ledger books = {0};
    assert_fails(tpk_set_allocator(TPK_OPTS(allocator, .allocate = give)), TPK_ERROR_ARGUMENT, "release");
    tpk_graph *graph = tpk_graph_new(NULL);
    assert_fails(keep_books(&books), TPK_ERROR_STATE, "holds");
    tpk_graph_free(graph);
    assert_int_equal(books.held, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_block_comes_from_it_and_goes_back),
        cmocka_unit_test(its_refusal_is_an_error),
        cmocka_unit_test(it_must_be_whole_and_come_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
