/* Reading ahead. A feeder thread puts items in a ring, the crew finishes them in any order, and the reader
 * takes them in the ring's. */
#include "data/read_ahead.h"

#include <string.h>

#include "base/thread.h"

/* Left to us, the ring holds enough items to keep the crew busy, and more small ones up to these limits. */
enum { USUAL_ITEMS = 32, USUAL_BYTES = 2 << 20 };

/* A batch's rows go to the crew in this many tasks for each thread, so that uneven rows even out. */
enum { TASKS_PER_THREAD = 8 };

typedef struct read_ahead read_ahead;

typedef struct {
    crew_job job;
    read_ahead *ring;
    tpk_item *item;
    _Atomic int64_t tasks_left;
    bool ready;
} ring_slot;

struct read_ahead {
    cursor base;
    read_ahead_options options;
    stop_flag stop;
    pthread_t feeder;
    bool started;
    ring_slot *slots;
    int64_t capacity, least;

    pthread_mutex_t lock; /* For what follows, and each slot's `ready`. */
    pthread_cond_t has_room, has_news;
    int64_t filled, taken, limit;
    size_t largest; /* Of the items so far, in bytes. */
    bool exhausted;
    tpk_status failure;
    char message[MESSAGE_BYTES];
};

tpk_status tpk_choose_rows(read_ahead_options options, int64_t rows, tpk_row_range *range) {
    *range = options.share(rows, options.user_data);
    if (range->first >= 0 && range->count >= 0 && range->first <= rows - range->count)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_ARGUMENT,
                    "the share function chose %lld rows from row %lld, in a batch of %lld",
                    (long long)range->count, (long long)range->first, (long long)rows);
}

static tpk_status narrow_to_share(const read_ahead *self, tpk_item *item) {
    if (!self->options.share || !item->batch || item->batch->pads || item->map_count > 0)
        return TPK_OK;
    tpk_row_range range;
    TPK_TRY(tpk_choose_rows(self->options, item->batch->count, &range));
    item->global_rows = item->batch->count;
    tpk_batch_narrow(item->batch, range);
    return TPK_OK;
}

static void mark_ready(ring_slot *slot) {
    read_ahead *self = slot->ring;
    size_t bytes = sizeof(tpk_item) + tpk_item_bytes(slot->item);
    for (int64_t i = 0; slot->item->batch && i < slot->item->batch->count; i++)
        bytes += sizeof(tpk_item) + tpk_item_bytes(slot->item->batch->rows[i]);
    pthread_mutex_lock(&self->lock);
    if (bytes > self->largest) {
        self->largest = bytes;
        self->limit = max64(self->least, min64(self->capacity, (int64_t)(USUAL_BYTES / bytes)));
    }
    slot->ready = true;
    if (slot == &self->slots[self->taken % self->capacity])
        pthread_cond_signal(&self->has_news);
    pthread_mutex_unlock(&self->lock);
}

/* Finishes a run of a batch's rows. The last task to end does the rest. */
static void run_task(crew_job *job, int64_t task) {
    ring_slot *slot = (ring_slot *)job;
    const stop_flag *stop = &slot->ring->stop;
    tpk_item *item = slot->item;
    const int64_t rows = item->batch ? item->batch->count : 0, end = rows * (task + 1) / job->tasks;
    for (int64_t row = rows * task / job->tasks; row < end && !is_stopped(stop); row++)
        tpk_batch_finish_row((batch_place){item->batch, row});
    if (atomic_fetch_sub(&slot->tasks_left, 1) > 1)
        return;
    if (!is_stopped(stop)) {
        if (item->batch)
            tpk_batch_stack(item);
        tpk_item_finish(item, (batch_place){NULL, 0});
    }
    mark_ready(slot);
}

static void put(read_ahead *self, tpk_item *item) {
    crew *workers = self->base.scope.shared->workers;
    const int64_t most = (int64_t)TASKS_PER_THREAD * tpk_crew_threads(workers);
    const int64_t tasks = item->batch ? max64(1, min64(item->batch->count, most)) : 1;
    pthread_mutex_lock(&self->lock);
    ring_slot *slot = &self->slots[self->filled++ % self->capacity];
    *slot = (ring_slot){{.run = run_task, .tasks = tasks}, self, item, tasks, false};
    pthread_mutex_unlock(&self->lock);
    if (self->options.finishes && !item_is_finished(item))
        tpk_crew_submit(workers, &slot->job);
    else
        mark_ready(slot);
}

static void wait_for_room(read_ahead *self) {
    pthread_mutex_lock(&self->lock);
    while (self->filled - self->taken >= self->limit && !self->stop.is_set)
        pthread_cond_wait(&self->has_room, &self->lock);
    pthread_mutex_unlock(&self->lock);
}

static void *feed(void *argument) {
    read_ahead *self = argument;
    tpk_status status = TPK_OK;
    while (status == TPK_OK && !self->base.input->ended) {
        tpk_item *item = NULL;
        wait_for_room(self);
        status = tpk_cursor_next(self->base.input, &item);
        status = item ? narrow_to_share(self, item) : status;
        if (item && status == TPK_OK)
            put(self, item);
        else
            tpk_item_free(item);
    }
    pthread_mutex_lock(&self->lock);
    self->exhausted = true;
    self->failure = status;
    memcpy(self->message, tpk_last_error(), strlen(tpk_last_error()) + 1);
    pthread_cond_signal(&self->has_news);
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

tpk_status tpk_read_ahead_start(cursor *opened) {
    read_ahead *self = (read_ahead *)opened;
    if (!self->started)
        TPK_TRY(tpk_start_thread(&self->feeder, feed, self));
    self->started = true;
    return TPK_OK;
}

/* NULL once the feeder has ended and the ring is empty. */
static tpk_item *take(read_ahead *self) {
    pthread_mutex_lock(&self->lock);
    const ring_slot *slot = &self->slots[self->taken % self->capacity];
    while (self->taken < self->filled ? !slot->ready : !self->exhausted)
        pthread_cond_wait(&self->has_news, &self->lock);
    tpk_item *item = self->taken < self->filled ? slot->item : NULL;
    self->taken += item != NULL;
    /* Waking the feeder for each small item would cost more than reading it. */
    if (self->filled - self->taken < max64(self->least, self->limit / 2))
        pthread_cond_signal(&self->has_room);
    pthread_mutex_unlock(&self->lock);
    return item;
}

static tpk_status next(cursor *base, tpk_item **item) {
    read_ahead *self = (read_ahead *)base;
    TPK_TRY(tpk_read_ahead_start(base));
    *item = take(self);
    if (is_stopped(&self->stop)) /* The crew may have left the item unfinished. */
        return TPK_FAIL(TPK_ERROR_STATE, "reading was stopped");
    return *item || self->failure == TPK_OK ? TPK_OK : TPK_FAIL(self->failure, "%s", self->message);
}

static tpk_status jump(cursor *base, int64_t target) {
    return ((read_ahead *)base)->started ? TPK_OK : tpk_jump_with_input(base, target);
}

static void close_ring(cursor *base) {
    read_ahead *self = (read_ahead *)base;
    pthread_mutex_lock(&self->lock);
    self->stop.is_set = true;
    pthread_cond_signal(&self->has_room);
    pthread_mutex_unlock(&self->lock);
    if (self->started) {
        pthread_join(self->feeder, NULL);
        for (tpk_item *item = take(self); item; item = take(self))
            tpk_item_free(item);
    }
    pthread_cond_destroy(&self->has_room);
    pthread_cond_destroy(&self->has_news);
    pthread_mutex_destroy(&self->lock);
    tpk_release(self->slots);
}

static const stage_class read_ahead_class = {"read-ahead", .next = next, .jump = jump, .close = close_ring};

tpk_status tpk_read_ahead_open(const tpk_dataset *stage, cursor_scope scope, read_ahead_options options,
                               cursor **opened) {
    TPK_TRY(tpk_dataset_status(stage));
    read_ahead *self = tpk_allocate(1, sizeof *self);
    if (!self)
        return TPK_OUT_OF_MEMORY();
    const int64_t busy = options.finishes ? 2 * tpk_crew_threads(scope.shared->workers) : 0;
    const int64_t least =
        stage->prefetch ? stage->prefetch : max64(2, ceil_div(busy, max64(stage->batch_size, 1)));
    *self = (read_ahead){.base = {&read_ahead_class, .scope = scope},
                         .options = options,
                         .stop = {false, scope.stop},
                         .capacity = stage->prefetch ? least : max64(least, USUAL_ITEMS),
                         .least = least,
                         .limit = least,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .has_room = PTHREAD_COND_INITIALIZER,
                         .has_news = PTHREAD_COND_INITIALIZER};
    self->slots = tpk_allocate((size_t)self->capacity, sizeof *self->slots);
    scope.stop = &self->stop;
    const tpk_status status =
        self->slots ? tpk_cursor_open(stage, scope, &self->base.input) : TPK_OUT_OF_MEMORY();
    if (status == TPK_OK)
        *opened = &self->base;
    else
        tpk_cursor_close(&self->base);
    return status;
}
