/* Datasets of integers from short recipes. */
#include "support/pipelines.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

_Atomic int64_t map_calls, generator_calls;

static int64_t number_of(const tpk_item *item) {
    return *(const int64_t *)tpk_item_arrays(item)->data;
}

static tpk_status count_up(int64_t index, tpk_item *output, void *user_data) {
    generator_calls++;
    return index < *(const int64_t *)user_data
               ? tpk_item_add(output, &(tpk_array){.data = &index, .dtype = TPK_INT64})
               : TPK_OK;
}

static tpk_status scale(const tpk_item *input, tpk_item *output, int64_t factor, int64_t offset) {
    const tpk_array *x = tpk_item_arrays(input);
    int64_t *y = tpk_item_allocate(output, TPK_INT64, x->shape);
    map_calls++;
    for (int64_t i = 0; y && i < tpk_shape_elements(&x->shape); i++)
        y[i] = factor * ((const int64_t *)x->data)[i] + offset;
    return TPK_OK;
}

static tpk_status twice(const tpk_item *input, tpk_item *output, void *user_data) {
    (void)user_data;
    return scale(input, output, 2, 0);
}

static tpk_status noise(const tpk_item *input, tpk_item *output, void *user_data) {
    (void)user_data;
    return scale(input, output, 1000, (int64_t)(tpk_item_seed(input) % 1000));
}

static tpk_status spoil(const tpk_item *input, tpk_item *output, void *user_data) {
    return number_of(input) % *(const int64_t *)user_data == 0
               ? tpk_item_fail(output, TPK_ERROR_DATA, "it is spoiled")
               : tpk_item_add(output, tpk_item_arrays(input));
}

static tpk_status ragged(const tpk_item *input, tpk_item *output, void *user_data) {
    (void)user_data;
    const int64_t x = number_of(input);
    return tpk_item_add(output, &TPK_ARRAY(((int64_t[]){x, x, x}), TPK_INT64, x % 3 + 1));
}

static tpk_status odd(const tpk_item *input, bool *keep, void *user_data) {
    (void)user_data;
    *keep = number_of(input) % 2;
    return TPK_OK;
}

static tpk_status lucky(const tpk_item *input, bool *keep, void *user_data) {
    (void)user_data;
    *keep = tpk_item_seed(input) % 2;
    return TPK_OK;
}

static tpk_dataset *fan(const tpk_item *input, void *user_data) {
    (void)user_data;
    const int64_t x = number_of(input), values[] = {10 * x, 10 * x + 1, 10 * x + 2};
    return tpk_dataset_from_arrays(&TPK_ARRAY(values, TPK_INT64, x % 4), 1, NULL);
}

/* An address that holds the number for as long as the program runs. */
static int64_t *lasting(int64_t number) {
    static int64_t numbers[256];
    assert_in_range(number, 0, 255);
    if (numbers[number] != number)
        numbers[number] = number;
    return &numbers[number];
}

static tpk_dataset *add_function(tpk_dataset *input, const char *name, int64_t a, int64_t b) {
    if (strcmp(name, "count") == 0)
        return tpk_dataset_from_generator(count_up, TPK_OPTS(from_generator, .user_data = lasting(a)));
    if (strcmp(name, "double") == 0 || strcmp(name, "ragged") == 0)
        return tpk_dataset_map(input, name[0] == 'd' ? twice : ragged, NULL);
    if (strcmp(name, "noise") == 0)
        return tpk_dataset_map(input, noise, TPK_OPTS(map, .seed = (uint64_t)a));
    if (strcmp(name, "spoil") == 0)
        return tpk_dataset_map(input, spoil, TPK_OPTS(map, .user_data = lasting(a)));
    if (strcmp(name, "odd") == 0 || strcmp(name, "lucky") == 0)
        return tpk_dataset_filter(input, name[0] == 'o' ? odd : lucky, NULL);
    if (strcmp(name, "fan") == 0)
        return tpk_dataset_interleave(input, fan, TPK_OPTS(interleave, .cycle_length = a, .block_length = b));
    fail_test("there is no stage %s", name);
}

static tpk_dataset *add_stage(tpk_dataset *input, const char *name, int64_t a, int64_t b) {
    static const struct {
        const char *name;
        tpk_dataset *(*add)(tpk_dataset *, int64_t);
    } counted[] = {{"repeat", tpk_dataset_repeat},
                   {"take", tpk_dataset_take},
                   {"skip", tpk_dataset_skip},
                   {"prefetch", tpk_dataset_prefetch}};
    for (size_t i = 0; i < sizeof counted / sizeof *counted; i++)
        if (strcmp(name, counted[i].name) == 0)
            return counted[i].add(input, a);
    if (strcmp(name, "range") == 0)
        return tpk_dataset_range(a);
    if (strcmp(name, "shard") == 0)
        return tpk_dataset_shard(input, a, b);
    if (strcmp(name, "ignore_errors") == 0)
        return tpk_dataset_ignore_errors(input);
    if (strcmp(name, "cache") == 0)
        return tpk_dataset_cache(input, TPK_OPTS(cache, .max_bytes = a));
    if (strcmp(name, "shuffle") == 0 || strcmp(name, "fixed") == 0)
        return tpk_dataset_shuffle(
            input, a,
            TPK_OPTS(shuffle, .seed = (uint64_t)b, .reshuffle_each_iteration = TPK_SET(name[0] == 's')));
    if (strcmp(name, "batch") == 0 || strcmp(name, "whole") == 0 || strcmp(name, "pad") == 0)
        return tpk_dataset_batch(input, a,
                                 TPK_OPTS(batch, .drop_remainder = name[0] == 'w', .pad = name[0] == 'p'));
    return add_function(input, name, a, b);
}

tpk_dataset *make_pipeline(const char *recipe) {
    tpk_dataset *made = NULL;
    while (*recipe) {
        char name[32], *end = NULL;
        int64_t numbers[2] = {0, 0};
        recipe += snprintf(name, sizeof name, "%.*s", (int)strcspn(recipe, ": "), recipe);
        for (int i = 0; i < 2 && *recipe == ':'; i++, recipe = end)
            numbers[i] = strtoll(recipe + 1, &end, 10);
        recipe += *recipe == ' ';
        made = add_stage(made, name, numbers[0], numbers[1]);
    }
    return made;
}

items_text read_items(tpk_iterator *iterator, int64_t limit) {
    items_text out = {""};
    FILE *file = fmemopen(out.text, sizeof out.text, "w");
    assert_non_null(file);
    for (int64_t i = 0; i < limit; i++) {
        const tpk_item *item = NULL;
        const tpk_status status = tpk_iterator_next(iterator, &item);
        if (status != TPK_ERROR_DATA)
            assert_ok(status);
        if (status == TPK_OK && !item)
            break;
        const tpk_array *array = tpk_item_arrays(item);
        for (int64_t j = 0; tpk_item_count(item) > 0 && j < tpk_shape_elements(&array->shape); j++)
            fprintf(file, "%s%.0f", j ? "," : "", tpk_element(array->data, array->dtype, j));
        fputs(item ? " " : "! ", file);
    }
    assert_true(ftell(file) < (long)sizeof out.text - 1);
    fclose(file);
    return out;
}

items_text read_dataset(const tpk_dataset *dataset, const tpk_iterator_options *options, int64_t limit) {
    tpk_iterator *iterator = NULL;
    assert_ok(tpk_iterator_new(dataset, options, &iterator));
    const items_text out = read_items(iterator, limit);
    tpk_iterator_free(iterator);
    return out;
}
