/* Datasets: their order, positions and shares, the work that they avoid, and their errors. parity/datasets
 * compares the stages with tf.data's. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"
#include "support/pipelines.h"

enum { LIMIT = 14 };

/* Between them they take every shortcut that a seek has. */
static const char *const RECIPES[] = {
    "range:50 shuffle:8:1 noise:2 batch:6",
    "range:10 noise:1 shuffle:4:2 repeat:-1 batch:4",
    "range:7 repeat:-1 shuffle:5:3 noise:1 batch:4",
    "count:9 shuffle:20:1 batch:4 repeat:3",
    "count:30 lucky repeat:-1 shuffle:3:1 batch:5",
    "range:40 shuffle:40:5 fan:3:2 noise:3 whole:7",
    "range:60 skip:3 shard:4:1 take:11 repeat:4 batch:5 noise:9",
    "range:20 shuffle:9:1 noise:1 cache shuffle:6:2 repeat:2 batch:4 prefetch:3",
    "range:41 spoil:5 ignore_errors shuffle:5:1 batch:4",
    "range:30 shuffle:7:1 batch:2 whole:3 repeat:2",
    "count:5 repeat:2 repeat:3 shard:2:1 batch:4",
};

static items_text read_recipe(const char *recipe, int64_t round, int64_t limit) {
    tpk_dataset *dataset = make_pipeline(recipe);
    const items_text out = read_dataset(dataset, TPK_OPTS(iterator, .round = round), limit);
    tpk_dataset_free(dataset);
    return out;
}

static void assert_resumes_everywhere(const char *recipe, const char *expected) {
    tpk_dataset *dataset = make_pipeline(recipe);
    tpk_iterator *original = NULL, *skipping = NULL;
    assert_ok(tpk_iterator_new(dataset, TPK_OPTS(iterator, .round = 2, .threads = 3), &original));
    for (int64_t done = 0; done <= LIMIT; done++) {
        tpk_iterator_options resume = {sizeof resume, .threads = 1 + (int32_t)done % 4};
        assert_ok(tpk_iterator_position(original, &resume.position, &resume.position_size));
        tpk_dataset *again = make_pipeline(recipe);
        assert_string_equal(read_dataset(again, &resume, LIMIT - done).text, expected);
        assert_ok(tpk_iterator_new(again, TPK_OPTS(iterator, .round = 2), &skipping));
        tpk_dataset_free(again);
        assert_ok(tpk_iterator_skip(skipping, done / 2));
        assert_ok(tpk_iterator_skip(skipping, done - done / 2));
        assert_string_equal(read_items(skipping, LIMIT - done).text, expected);
        tpk_iterator_free(skipping);
        expected += done < LIMIT ? strlen(read_items(original, 1).text) : 0;
    }
    tpk_iterator_free(original);
    tpk_dataset_free(dataset);
}

TEST(any_threads_go_on_from_any_position_with_the_same_items) {
    for (size_t i = 0; i < TPK_COUNT(RECIPES); i++)
        assert_resumes_everywhere(RECIPES[i], read_recipe(RECIPES[i], 2, LIMIT).text);
}

/* Host `*user_data` of three has three rows of each batch, as far as it has any. */
static tpk_row_range three_rows(int64_t rows, void *user_data) {
    const int64_t first = min64(rows, 3 * *(const int64_t *)user_data);
    return (tpk_row_range){first, min64(3, rows - first)};
}

static void assert_shares_make_the_whole(const char *recipe) {
    tpk_dataset *dataset = make_pipeline(recipe);
    tpk_iterator *whole = NULL, *hosts[3] = {NULL};
    int64_t numbers[] = {0, 1, 2};
    assert_ok(tpk_iterator_new(dataset, NULL, &whole));
    for (int i = 0; i < 3; i++)
        assert_ok(tpk_iterator_new(dataset, TPK_OPTS(iterator, .share = three_rows, .user_data = &numbers[i]),
                                   &hosts[i]));
    const tpk_item *batch = NULL, *part = NULL;
    for (int done = 0; done < LIMIT && (assert_ok(tpk_iterator_next(whole, &batch)), batch); done++)
        for (int i = 0; i < 3; i++) {
            const tpk_array *all = tpk_item_arrays(batch);
            const tpk_row_range range = three_rows(all->shape.dims[0], &numbers[i]);
            const int64_t width = checked_product(all->shape.dims + 1, all->shape.rank - 1);
            assert_ok(tpk_iterator_next(hosts[i], &part));
            assert_int_equal(tpk_iterator_global_rows(hosts[i]), all->shape.dims[0]);
            assert_int_equal(tpk_item_count(part), range.count > 0);
            if (range.count == 0)
                continue;
            assert_int_equal(tpk_item_arrays(part)->shape.dims[0], range.count);
            assert_memory_equal(tpk_item_arrays(part)->data, (const int64_t *)all->data + range.first * width,
                                (size_t)(range.count * width) * sizeof(int64_t));
        }
    for (int i = 0; i < 3; i++)
        tpk_iterator_free(hosts[i]);
    tpk_iterator_free(whole);
    tpk_dataset_free(dataset);
}

TEST(the_hosts_shares_make_up_each_global_batch) {
    for (size_t i = 0; i < TPK_COUNT(RECIPES); i++)
        assert_shares_make_the_whole(RECIPES[i]);
    assert_shares_make_the_whole("range:20 ragged shuffle:9:1 pad:4");
}

static int64_t maps_to_read(const tpk_dataset *dataset, const tpk_iterator_options *options) {
    map_calls = 0;
    read_dataset(dataset, options, 1000);
    return map_calls;
}

TEST(maps_run_only_for_the_rows_that_are_wanted) {
    tpk_dataset *dataset = make_pipeline("range:90 double shuffle:30:1 batch:9");
    assert_int_equal(
        maps_to_read(dataset, TPK_OPTS(iterator, .share = three_rows, .user_data = &(int64_t){1})), 30);
    tpk_dataset_free(dataset);
    dataset = make_pipeline("count:100 double shuffle:50:1 shard:4:0 skip:5");
    assert_int_equal(maps_to_read(dataset, NULL), 20);
    tpk_dataset_free(dataset);
    dataset = make_pipeline("range:10 double cache repeat:3");
    assert_int_equal(maps_to_read(dataset, NULL), 10);
    assert_int_equal(maps_to_read(dataset, NULL), 0);
    tpk_dataset_free(dataset);
}

TEST(a_position_after_many_rounds_costs_one_round_to_reach) {
    const char *const recipes[] = {"count:50 double shuffle:9:1 repeat:-1 batch:8",
                                   "count:50 double repeat:-1 shuffle:4:1 batch:8"};
    for (size_t i = 0; i < TPK_COUNT(recipes); i++) {
        tpk_dataset *dataset = make_pipeline(recipes[i]);
        tpk_iterator *first = NULL, *second = NULL;
        tpk_iterator_options resume = {.struct_size = sizeof resume};
        assert_ok(tpk_iterator_new(dataset, NULL, &first));
        assert_ok(tpk_iterator_skip(first, 1004));
        assert_ok(tpk_iterator_position(first, &resume.position, &resume.position_size));
        assert_int_equal(resume.position_size, 64);
        map_calls = generator_calls = 0;
        assert_ok(tpk_iterator_new(dataset, &resume, &second));
        assert_int_equal(map_calls, 0);
        assert_in_range(generator_calls, 1, 51);
        assert_string_equal(read_items(first, 3).text, read_items(second, 3).text);
        tpk_iterator_free(first);
        tpk_iterator_free(second);
        tpk_dataset_free(dataset);
    }
}

static void assert_position_refused(const char *recipe, const void *position, size_t size, tpk_status status,
                                    const char *message) {
    tpk_dataset *dataset = make_pipeline(recipe);
    tpk_iterator *iterator = NULL;
    assert_fails(
        tpk_iterator_new(dataset, TPK_OPTS(iterator, .position = position, .position_size = size), &iterator),
        status, message);
    tpk_dataset_free(dataset);
}

TEST(a_foreign_or_damaged_position_is_refused) {
    const char *recipe = "count:9 shuffle:4:1 batch:2";
    tpk_dataset *dataset = make_pipeline(recipe);
    tpk_iterator *iterator = NULL;
    const void *position = NULL;
    size_t size = 0;
    assert_ok(tpk_iterator_new(dataset, NULL, &iterator));
    read_items(iterator, 4);
    assert_ok(tpk_iterator_position(iterator, &position, &size));
    assert_position_refused("count:9 shuffle:4:2 batch:2", position, size, TPK_ERROR_ARGUMENT,
                            "another dataset");
    assert_position_refused("count:9 shuffle:4:1 batch:3", position, size, TPK_ERROR_ARGUMENT,
                            "another dataset");
    assert_position_refused("count:3 shuffle:4:1 batch:2", position, size, TPK_ERROR_DATA,
                            "after 4 items, but the dataset now has only 2");
    for (size_t i = 0; i < size; i++) {
        char copy[48];
        assert_int_equal(size, sizeof copy);
        memcpy(copy, position, size);
        copy[i] ^= 2;
        assert_position_refused(recipe, copy, size, i / 8 == 1 ? TPK_ERROR_UNSUPPORTED : TPK_ERROR_FORMAT,
                                "the position is");
        assert_position_refused(recipe, position, i, TPK_ERROR_FORMAT, "the position is");
    }
    tpk_iterator_free(iterator);
    tpk_dataset_free(dataset);
}

static void assert_same(const char *a, int64_t a_round, const char *b, int64_t b_round, bool same) {
    assert_int_equal(strcmp(read_recipe(a, a_round, 99).text, read_recipe(b, b_round, 99).text) == 0, same);
}

TEST(random_choices_follow_the_seed_and_the_round) {
    assert_same("range:20 shuffle:9:1", 0, "range:20 shuffle:9:2", 0, false);
    assert_same("range:20 shuffle:9:1", 0, "range:20 shuffle:9:1", 1, false);
    assert_same("range:20 shuffle:9:1", 2, "range:20 shuffle:9:1 repeat:3 skip:40", 0, true);
    assert_same("range:20 fixed:9:1", 0, "range:20 fixed:9:1", 1, true);
    assert_same("range:20 noise:1", 0, "range:20 noise:2", 0, false);
    assert_same("range:20 noise:1", 0, "range:20 noise:1", 1, false);
    assert_same("range:20 noise:1", 0, "range:20 prefetch:1 noise:1", 0, true);
    assert_same("range:20 noise:1", 0, "range:20 noise:1 cache", 5, true);
    const char *warnings = capture_warnings();
    assert_same("range:20 noise:1 cache repeat:3", 0, "range:20 noise:1 cache:2000 repeat:3", 0, true);
    assert_string_equal(warnings,
                        "cache: the items need more than 2000 bytes, so each round will read them again\n");
}

/* The 24 orders of four items, 100 times each. Chi-squared with 23 degrees of freedom passes 50 once in
 * 1,000. */
TEST(a_full_shuffle_is_uniform_and_a_partial_one_looks_only_so_far_ahead) {
    tpk_dataset *dataset = make_pipeline("range:4 shuffle:4:7 repeat:2400 batch:4");
    tpk_iterator *iterator = NULL;
    int counts[256] = {0}, orders = 0;
    double statistic = 0;
    assert_ok(tpk_iterator_new(dataset, NULL, &iterator));
    for (const tpk_item *item = NULL; assert_ok(tpk_iterator_next(iterator, &item)), item;) {
        const int64_t *x = tpk_item_arrays(item)->data;
        assert_int_equal(1 << x[0] | 1 << x[1] | 1 << x[2] | 1 << x[3], 15);
        counts[x[0] * 64 + x[1] * 16 + x[2] * 4 + x[3]]++;
    }
    for (int i = 0; i < 256; i++) {
        orders += counts[i] > 0;
        statistic += counts[i] > 0 ? (counts[i] - 100.0) * (counts[i] - 100.0) / 100 : 0;
    }
    assert_int_equal(orders, 24);
    assert_true(statistic < 50);
    tpk_iterator_free(iterator);
    tpk_dataset_free(dataset);

    items_text partial = read_recipe("range:500 shuffle:5:1", 0, 500);
    char *at = partial.text;
    int64_t furthest = 0;
    for (int64_t i = 0; i < 500; i++)
        furthest = max64(furthest, strtoll(at, &at, 10) - i);
    assert_int_equal(furthest, 4);
}

/* It would never end if nothing were read while the caller does not ask. */
TEST(reading_goes_on_between_calls_as_far_as_the_prefetch) {
    tpk_dataset *dataset = make_pipeline("range:-1 double batch:4 prefetch:5");
    tpk_iterator *iterator = NULL;
    map_calls = 0;
    assert_ok(tpk_iterator_new(dataset, NULL, &iterator));
    assert_string_equal(read_items(iterator, 1).text, "0,2,4,6 ");
    while (map_calls < 24)
        sched_yield();
    tpk_iterator_free(iterator);
    assert_int_equal(map_calls, 24);
    tpk_dataset_free(dataset);
}

static _Atomic int arrived, inside;

/* The first item waits for the second to begin. */
static tpk_status meet(const tpk_item *input, tpk_item *output, void *user_data) {
    (void)user_data;
    for (++arrived; arrived < 2;)
        sched_yield();
    return tpk_item_add(output, tpk_item_arrays(input));
}

static tpk_status count_company(const tpk_item *input, tpk_item *output, void *user_data) {
    (void)user_data;
    ++inside;
    sched_yield();
    return --inside == 0 ? tpk_item_add(output, tpk_item_arrays(input)) : TPK_ERROR_STATE;
}

TEST(maps_run_at_once_unless_told_not_to) {

    tpk_dataset *dataset = tpk_dataset_map(tpk_dataset_range(3), meet, NULL);
    assert_string_equal(read_dataset(dataset, TPK_OPTS(iterator, .threads = 2), 9).text, "0 1 2 ");
    tpk_dataset_free(dataset);
    dataset = tpk_dataset_map(tpk_dataset_range(99), count_company, TPK_OPTS(map, .one_at_a_time = true));
    assert_contains(read_dataset(dataset, TPK_OPTS(iterator, .threads = 4), 99).text, "97 98 ");
    tpk_dataset_free(dataset);
}

static tpk_status below_three(const tpk_item *input, bool *keep, void *user_data) {
    (void)user_data;
    *keep = *(const int64_t *)tpk_item_arrays(input)->data < 3;
    return TPK_OK;
}

TEST(an_iterator_can_be_freed_while_it_looks_in_vain_for_more) {
    tpk_dataset *dataset = tpk_dataset_filter(tpk_dataset_range(TPK_INFINITE_LENGTH), below_three, NULL);
    assert_string_equal(read_dataset(dataset, NULL, 3).text, "0 1 2 ");
    tpk_dataset_free(dataset);
    assert_string_equal(read_recipe("range:5 double odd repeat:-1", 0, 9).text, "");
}

TEST(damaged_items_keep_their_place_or_are_skipped_and_counted) {
    assert_string_equal(read_recipe("range:7 spoil:5 double", 0, 9).text, "! 2 4 6 8 ! 12 ");
    assert_string_equal(read_recipe("range:7 spoil:5 batch:2", 0, 9).text, "! 2,3 ! 6 ");
    assert_string_equal(read_recipe("range:4 spoil:2 fan:2:1", 0, 9).text, "! 10 ! 30 31 32 ");
    tpk_dataset *dataset = make_pipeline("range:36 spoil:3 ignore_errors batch:12");
    const char *warnings = capture_warnings();
    assert_contains(read_dataset(dataset, NULL, 9).text, "1,2,4,5,7,8,10,11,13,14,16,17 19,");
    assert_int_equal(tpk_dataset_ignored_count(dataset), 12);
    assert_contains(warnings, "skipped item 0: it is spoiled\n",
                    "item 27: it is spoiled\nskipped 12 damaged items in all\n");
    tpk_dataset_free(dataset);
}

TEST(mistakes_are_named) {
    static const struct {
        const char *recipe;
        tpk_status status;
        const char *message;
    } cases[] = {
        {"range:-3", TPK_ERROR_ARGUMENT, "range: count is -3"},
        {"range:5 batch:0 shuffle:0 double", TPK_ERROR_ARGUMENT, "batch: batch_size is 0"},
        {"range:5 shuffle:0", TPK_ERROR_ARGUMENT, "shuffle: buffer_size is 0"},
        {"range:5 shard:2:2", TPK_ERROR_ARGUMENT, "shard: index is 2; it must be from 0 to 1"},
        {"range:5 shard:0:0", TPK_ERROR_ARGUMENT, "shard: count is 0"},
        {"range:5 skip:-2", TPK_ERROR_ARGUMENT, "skip: count is -2"},
        {"range:5 repeat:-2", TPK_ERROR_ARGUMENT, "repeat: count is -2"},
        {"range:5 fan:2000", TPK_ERROR_ARGUMENT, "interleave: cycle_length is 2000"},
        {"range:5 repeat:-1 cache", TPK_ERROR_ARGUMENT, "put the cache before the repeat"},
        {"double", TPK_ERROR_MEMORY, "the dataset is NULL"},
        {"range:5 ragged batch:3", TPK_ERROR_SHAPE,
         "array 0 is int64 (2,) for item 1, but int64 (1,) for item 0"},
        {"range:9 skip:1 spoil:3 batch:8", TPK_ERROR_DATA, "item 3: it is spoiled"},
        {"range:-1 spoil:1 ignore_errors", TPK_ERROR_DATA,
         "10000 items in a row are damaged, the last being item 9999"},
    };
    for (size_t i = 0; i < TPK_COUNT(cases); i++) {
        tpk_dataset *dataset = make_pipeline(cases[i].recipe);
        tpk_iterator *iterator = NULL;
        const tpk_item *item = NULL;
        const tpk_status status = tpk_iterator_new(dataset, NULL, &iterator);
        assert_fails(status == TPK_OK ? tpk_iterator_next(iterator, &item) : status, cases[i].status,
                     cases[i].message);
        tpk_iterator_free(iterator);
        tpk_dataset_free(dataset);
    }
    const tpk_array uneven[] = {TPK_ARRAY("abc", TPK_UINT8, 3), TPK_ARRAY("abcd", TPK_UINT8, 2, 2)};
    tpk_dataset *dataset = tpk_dataset_from_arrays(uneven, 2, NULL);
    assert_fails(tpk_dataset_status(dataset), TPK_ERROR_SHAPE, "array 1 has 2 rows, but the first has 3");
    tpk_dataset_free(dataset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_threads_go_on_from_any_position_with_the_same_items),
        cmocka_unit_test(the_hosts_shares_make_up_each_global_batch),
        cmocka_unit_test(maps_run_only_for_the_rows_that_are_wanted),
        cmocka_unit_test(a_position_after_many_rounds_costs_one_round_to_reach),
        cmocka_unit_test(a_foreign_or_damaged_position_is_refused),
        cmocka_unit_test(random_choices_follow_the_seed_and_the_round),
        cmocka_unit_test(a_full_shuffle_is_uniform_and_a_partial_one_looks_only_so_far_ahead),
        cmocka_unit_test(reading_goes_on_between_calls_as_far_as_the_prefetch),
        cmocka_unit_test(maps_run_at_once_unless_told_not_to),
        cmocka_unit_test(an_iterator_can_be_freed_while_it_looks_in_vain_for_more),
        cmocka_unit_test(damaged_items_keep_their_place_or_are_skipped_and_counted),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
