/* Iterators: the cursors of a dataset, with the threads that read them ahead. */
#include "data/iterator.h"

#include "base/array.h"
#include "data/read_ahead.h"
#include "pod/launcher.h"

enum { MAX_THREADS = 1024 };

struct tpk_iterator {
    tpk_dataset *dataset;
    reading shared;
    round_log rounds;
    read_ahead_options options;
    cursor *top;
    tpk_item *current;
    int64_t skipped; /* As far as the datasets have been told. */
    void *position;
    bool verbose;
    tpk_item failure; /* Has only a status and a message. */
};

int64_t tpk_dataset_batch_size(const tpk_dataset *dataset) {
    return dataset->batch_size;
}

uint64_t tpk_dataset_fingerprint(const tpk_dataset *dataset) {
    return dataset->fingerprint;
}

void tpk_iterator_set_verbose(tpk_iterator *iterator, bool verbose) {
    iterator->verbose = verbose;
}

/* Passes on what the other threads have to tell. */
static void report(tpk_iterator *self) {
    reading *shared = &self->shared;
    char *warnings[TPK_COUNT(shared->warnings)];
    pthread_mutex_lock(&shared->lock);
    const int64_t news = shared->skipped - self->skipped;
    const size_t count = shared->warning_count;
    for (size_t i = 0; i < count; i++)
        warnings[i] = shared->warnings[i];
    shared->warning_count = 0;
    pthread_mutex_unlock(&shared->lock);
    self->skipped += news;
    for (tpk_dataset *stage = self->dataset; news > 0 && stage; stage = stage->input)
        stage->skipped += news;
    for (size_t i = 0; i < count; i++) {
        tpk_warn(self->verbose, "%s", warnings[i]);
        tpk_release(warnings[i]);
    }
}

void tpk_iterator_free(tpk_iterator *iterator) {
    if (!iterator)
        return;
    tpk_item_free(iterator->current);
    tpk_cursor_close(iterator->top);
    tpk_crew_free(iterator->shared.workers);
    report(iterator);
    if (iterator->skipped > 1)
        tpk_warn(iterator->verbose, "skipped %lld damaged items in all", (long long)iterator->skipped);
    tpk_spares_clear(&iterator->shared.spares);
    pthread_mutex_destroy(&iterator->shared.spares.lock);
    pthread_mutex_destroy(&iterator->shared.lock);
    pthread_mutex_destroy(&iterator->rounds.lock);
    tpk_dataset_free(iterator->dataset);
    tpk_release(iterator->rounds.runs);
    tpk_release(iterator->position);
    tpk_release(iterator->failure.message);
    tpk_release(iterator);
}

static tpk_status open_iterator(tpk_iterator *self, const tpk_iterator_options *given) {
    dataset_position at = {self->dataset->fingerprint, (uint64_t)given->round, 0};
    if (given->position)
        TPK_TRY(tpk_position_decode(given->position, given->position_size, &at, &self->rounds));
    if (at.fingerprint != self->dataset->fingerprint)
        return TPK_FAIL(
            TPK_ERROR_ARGUMENT,
            "the position is in another dataset: their stages, seeds, arrays or file names differ");
    const int threads = given->threads ? given->threads : tpk_launched_cpus();
    TPK_TRY(tpk_crew_new(threads, &self->shared.workers));
    const cursor_scope scope = {&self->shared, NULL, &self->rounds, at.round};
    TPK_TRY(tpk_read_ahead_open(self->dataset, scope, self->options, &self->top));
    TPK_TRY(tpk_cursor_seek(self->top, at.index));
    if (self->top->index < at.index)
        return TPK_FAIL(TPK_ERROR_DATA, "the position is after %lld items, but the dataset now has only %lld",
                        (long long)at.index, (long long)self->top->index);
    return TPK_OK;
}

tpk_status tpk_iterator_new(const tpk_dataset *dataset, const tpk_iterator_options *options,
                            tpk_iterator **iterator) {
    tpk_iterator_options given;
    if (!iterator)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_iterator_new needs a place for the iterator");
    TPK_TRY(tpk_dataset_status(dataset));
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_iterator_options"));
    TPK_TRY(tpk_check_between(given.round, 0, INT64_MAX, "round"));
    TPK_TRY(tpk_check_between(given.threads, 0, MAX_THREADS, "threads"));
    tpk_iterator *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    *made = (tpk_iterator){
        .dataset = tpk_dataset_share(dataset),
        .shared = {.spares = {.lock = PTHREAD_MUTEX_INITIALIZER}, .lock = PTHREAD_MUTEX_INITIALIZER},
        .rounds = {.lock = PTHREAD_MUTEX_INITIALIZER},
        .options = {true, given.share, given.user_data}};
    const tpk_status status = open_iterator(made, &given);
    if (status == TPK_OK)
        *iterator = made;
    else
        tpk_iterator_free(made);
    return status;
}

/* For a batch that had to be made whole. */
static tpk_status cut_to_share(const tpk_iterator *self, tpk_item *item) {
    const int64_t rows = item->count > 0 ? item->arrays[0].shape.dims[0] : 0;
    for (size_t i = 0; i < item->count; i++)
        if (item->arrays[i].shape.rank == 0 || item->arrays[i].shape.dims[0] != rows)
            return TPK_FAIL(
                TPK_ERROR_SHAPE,
                "only a batch can be shared, whose arrays all have the same rows; array %zu has the "
                "shape %s",
                i, tpk_shape_text(&item->arrays[i].shape).text);
    tpk_row_range range;
    TPK_TRY(tpk_choose_rows(self->options, rows, &range));
    item->global_rows = rows;
    if (range.count == 0)
        tpk_item_clear(item);
    for (size_t i = 0; range.count > 0 && i < item->count; i++) {
        tpk_array *array = &item->arrays[i];
        array->data = (const char *)array->data + tpk_array_bytes(array) / (size_t)rows * (size_t)range.first;
        array->shape.dims[0] = range.count;
    }
    return TPK_OK;
}

static tpk_status begin_call(tpk_iterator *self) {
    if (!self)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the iterator is NULL");
    if (self->current)
        tpk_spares_take(&self->shared.spares, self->current);
    tpk_item_free(self->current);
    self->current = NULL;
    return tpk_item_status(&self->failure);
}

/* The message is kept before the sink runs, since that may call the library. */
static tpk_status end_call(tpk_iterator *self, tpk_status status) {
    tpk_item_fail(&self->failure, status, tpk_last_error());
    report(self);
    return tpk_item_status(&self->failure);
}

tpk_status tpk_iterator_next(tpk_iterator *iterator, const tpk_item **item) {
    if (!item)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_iterator_next needs a place for the item");
    *item = NULL;
    TPK_TRY(begin_call(iterator));
    TPK_TRY(end_call(iterator, tpk_cursor_next(iterator->top, &iterator->current)));
    if (!iterator->current)
        return TPK_OK;
    TPK_TRY(tpk_item_status(iterator->current));
    if (iterator->options.share && iterator->current->global_rows == 0)
        TPK_TRY(cut_to_share(iterator, iterator->current));
    *item = iterator->current;
    return TPK_OK;
}

int64_t tpk_iterator_global_rows(const tpk_iterator *iterator) {
    return iterator && iterator->current ? iterator->current->global_rows : 0;
}

tpk_status tpk_iterator_skip(tpk_iterator *iterator, int64_t count) {
    TPK_TRY(tpk_check_between(count, 0, INT64_MAX, "count"));
    TPK_TRY(begin_call(iterator));
    return end_call(iterator, tpk_cursor_seek(iterator->top, saturated(1, iterator->top->index, count)));
}

tpk_status tpk_iterator_position(tpk_iterator *iterator, const void **position, size_t *size) {
    if (!iterator || !position || !size)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "tpk_iterator_position needs an iterator, and places for its results");
    const dataset_position at = {iterator->dataset->fingerprint, iterator->top->scope.round,
                                 iterator->top->index};
    void *bytes = NULL;
    TPK_TRY(tpk_position_encode(at, &iterator->rounds, &bytes, size));
    tpk_release(iterator->position);
    *position = iterator->position = bytes;
    return TPK_OK;
}
