/* The stages that run a function on each item, map and filter, and the one that drops damaged items. */
#include "base/random.h"
#include "data/read_ahead.h"

enum { WARNED_ITEMS = 10, MAX_DAMAGED_IN_A_ROW = 10000 };

typedef struct {
    tpk_dataset base;
    tpk_map_function map;
    tpk_filter_function filter; /* In place of a map. */
    tpk_map_options given;
    pthread_mutex_t lock;
} map_stage;

static tpk_status call(map_stage *stage, tpk_item *item, tpk_item *output) {
    bool keep = false;
    tpk_set_error("%s", stage->map ? "the map function failed" : "the filter function failed");
    if (stage->given.one_at_a_time)
        pthread_mutex_lock(&stage->lock);
    const tpk_status status = stage->map ? stage->map(item, output, stage->given.user_data)
                                         : stage->filter(item, &keep, stage->given.user_data);
    if (stage->given.one_at_a_time)
        pthread_mutex_unlock(&stage->lock);
    TPK_TRY(tpk_item_status(output));
    TPK_TRY(status);
    item->rejected = stage->filter && !keep;
    return stage->map && output->count == 0
               ? TPK_FAIL(TPK_ERROR_ARGUMENT, "the map function added no array to its output")
               : TPK_OK;
}

static void run_map(tpk_item *item, pending_map pending, batch_place destination) {
    map_stage *stage = (map_stage *)pending.stage;
    tpk_item output = {.input = item, .destination = destination, .seed = pending.seed};
    item->seed = pending.seed;
    const tpk_status status = call(stage, item, &output);
    tpk_release(output.message);
    if (stage->map) {
        tpk_item_clear(item);
        item->arrays = output.arrays;
        item->owners = output.owners;
        item->count = output.count;
        item->capacity = output.capacity;
    }
    if (status != TPK_OK)
        tpk_item_spoil(item, status);
}

void tpk_item_finish(tpk_item *item, batch_place destination) {
    for (int64_t row = 0; item->batch && row < item->batch->count; row++)
        tpk_batch_finish_row((batch_place){item->batch, row});
    if (item->batch)
        tpk_batch_stack(item);
    for (size_t i = 0; i < item->map_count; i++) {
        if (item->status == TPK_OK)
            run_map(item, item->maps[i], i + 1 == item->map_count ? destination : (batch_place){NULL, 0});
        tpk_dataset_free(item->maps[i].stage);
    }
    item->map_count = 0;
}

static tpk_status next_with_map(cursor *self, tpk_item **item) {
    const map_stage *stage = (const map_stage *)self->stage;
    TPK_TRY(tpk_cursor_next(self->input, item));
    if (!*item)
        return TPK_OK;
    pending_map *maps = tpk_reallocate((*item)->maps, (*item)->map_count + 1, sizeof *maps);
    if (!maps)
        return TPK_OUT_OF_MEMORY();
    random_key key = {stage->given.seed, RANDOM_SAMPLE, stage->base.maps};
    key.seed = tpk_random_bits(key, self->scope.round);
    (*item)->maps = maps;
    maps[(*item)->map_count++] =
        (pending_map){tpk_dataset_share(self->stage), tpk_random_bits(key, (uint64_t)self->index)};
    return TPK_OK;
}

static void release_map(tpk_dataset *base) {
    map_stage *self = (map_stage *)base;
    if (self->given.free_user_data)
        self->given.free_user_data(self->given.user_data);
    pthread_mutex_destroy(&self->lock);
}

static const stage_class map_class = {
    .name = "map",
    .size = sizeof(map_stage),
    .cursor_size = sizeof(cursor),
    .next = next_with_map,
    .jump = tpk_jump_with_input,
    .release = release_map,
};

/* The first half of a filter, which marks the items. */
static const stage_class test_class = {
    .name = "filter",
    .size = sizeof(map_stage),
    .cursor_size = sizeof(cursor),
    .next = next_with_map,
    .release = release_map,
};

static tpk_dataset *add_function(tpk_dataset *input, const stage_class *kind, map_stage functions,
                                 const tpk_map_options *options) {
    tpk_map_options given;
    tpk_status status = tpk_read_options(&given, sizeof given, options, "tpk_map_options");
    if (status != TPK_OK)
        given = (tpk_map_options){0};
    else if (!functions.map && !functions.filter)
        status = TPK_FAIL(TPK_ERROR_ARGUMENT, "the function is NULL");
    tpk_dataset *made = tpk_stage_new(kind, input);
    if (!made) {
        if (given.free_user_data)
            given.free_user_data(given.user_data);
        return NULL;
    }
    map_stage *self = (map_stage *)made;
    self->map = functions.map;
    self->filter = functions.filter;
    self->given = given;
    pthread_mutex_init(&self->lock, NULL);
    made->maps++;
    made->defers = true;
    tpk_stage_note(made, given.seed);
    return TPK_CONFIGURE(made, status);
}

tpk_dataset *tpk_dataset_map(tpk_dataset *input, tpk_map_function map, const tpk_map_options *options) {
    return add_function(input, &map_class, (map_stage){.map = map}, options);
}

/* Only a finished item shows whether it stays. After a failure that may not happen again, such as a lack of
 * memory, that is unknown, and so are the places of all the items to come. */
static tpk_status next_finished(cursor *self, tpk_item **item) {
    if (!self->input)
        TPK_TRY(open_finished(self->stage->input, self->scope, &self->input));
    tpk_item_free(*item);
    TPK_TRY(tpk_cursor_next(self->input, item));
    const tpk_status status = *item ? tpk_item_status(*item) : TPK_OK;
    return is_damage(status) ? TPK_OK : status;
}

static tpk_status next_kept(cursor *self, tpk_item **item) {
    do
        TPK_TRY(next_finished(self, item));
    while (*item && (*item)->rejected);
    return TPK_OK;
}

static void count_damage(reading *shared) {
    pthread_mutex_lock(&shared->lock);
    const int64_t skipped = ++shared->skipped;
    pthread_mutex_unlock(&shared->lock);
    if (skipped <= WARNED_ITEMS)
        tpk_reading_warn(shared, "skipped ");
}

static tpk_status next_undamaged(cursor *self, tpk_item **item) {
    for (int in_a_row = 1;; in_a_row++) {
        TPK_TRY(next_finished(self, item));
        const tpk_status status = *item ? tpk_item_status(*item) : TPK_OK;
        if (!is_damage(status))
            return TPK_OK;
        if (in_a_row == MAX_DAMAGED_IN_A_ROW)
            return TPK_FAIL(status, "%d items in a row are damaged, the last being %s", in_a_row,
                            tpk_last_error());
        count_damage(self->scope.shared);
    }
}

static const stage_class filter_class = {
    .name = "filter",
    .size = sizeof(tpk_dataset),
    .cursor_size = sizeof(cursor),
    .opens_input = true,
    .next = next_kept,
};
static const stage_class ignore_class = {
    .name = "ignore_errors",
    .size = sizeof(tpk_dataset),
    .cursor_size = sizeof(cursor),
    .opens_input = true,
    .next = next_undamaged,
};

static tpk_dataset *add_sieve(tpk_dataset *input, const stage_class *kind) {
    tpk_dataset *made = tpk_stage_new(kind, input);
    if (made) {
        made->defers = false;
        made->length = made->length == TPK_INFINITE_LENGTH ? TPK_INFINITE_LENGTH : TPK_UNKNOWN_LENGTH;
    }
    return made;
}

tpk_dataset *tpk_dataset_filter(tpk_dataset *input, tpk_filter_function filter,
                                const tpk_map_options *options) {
    return add_sieve(add_function(input, &test_class, (map_stage){.filter = filter}, options), &filter_class);
}

tpk_dataset *tpk_dataset_ignore_errors(tpk_dataset *input) {
    return add_sieve(input, &ignore_class);
}
