/* The shuffle stage. */
#include <stdlib.h>

#include "base/random.h"
#include "data/stage.h"

typedef struct {
    tpk_dataset base;
    int64_t buffer_size;
    uint64_t seed;
    bool reshuffles;
} shuffle_stage;

typedef struct {
    cursor base;
    tpk_item **buffer;
    int64_t count, capacity;
} shuffle_cursor;

static random_key key_of(const cursor *self) {
    const shuffle_stage *stage = (const shuffle_stage *)self->stage;
    random_key key = {stage->seed, RANDOM_SHUFFLE, 0};
    key.seed = tpk_random_bits(key, stage->reshuffles ? self->scope.round : 0);
    return key;
}

/* The place in the buffer of output `index`. The buffer's last item then moves there. */
static int64_t draw_place(random_key key, int64_t index, int64_t count) {
    return (int64_t)(tpk_random_bits(key, (uint64_t)index) % (uint64_t)count);
}

static tpk_status next_shuffled(cursor *base, tpk_item **item) {
    shuffle_cursor *self = (shuffle_cursor *)base;
    const int64_t size = ((const shuffle_stage *)base->stage)->buffer_size;
    while (self->count < size && !base->input->ended) {
        if (self->count == self->capacity) {
            const int64_t capacity = min64(size, 2 * self->capacity + 64);
            tpk_item **buffer = tpk_reallocate(self->buffer, (size_t)capacity, sizeof(tpk_item *));
            if (!buffer)
                return TPK_OUT_OF_MEMORY();
            self->buffer = buffer;
            self->capacity = capacity;
        }
        TPK_TRY(tpk_cursor_next(base->input, &self->buffer[self->count]));
        self->count += !base->input->ended;
    }
    if (self->count > 0) {
        const int64_t place = draw_place(key_of(base), base->index, self->count);
        *item = self->buffer[place];
        self->buffer[place] = self->buffer[--self->count];
    }
    return TPK_OK;
}

typedef struct {
    int64_t index, place; /* In the input and in the buffer. */
} held_item;

static int by_index(const void *a, const void *b) {
    const int64_t first = ((const held_item *)a)->index, second = ((const held_item *)b)->index;
    return (first > second) - (first < second);
}

static tpk_status refill(shuffle_cursor *self, held_item *held, int64_t end) {
    cursor *input = self->base.input;
    for (int64_t i = 0; i < self->count; i++)
        held[i].place = i;
    qsort(held, (size_t)self->count, sizeof *held, by_index);
    for (int64_t i = 0; i < self->count; i++) {
        TPK_TRY(tpk_cursor_seek(input, held[i].index));
        TPK_TRY(tpk_cursor_next(input, &self->buffer[held[i].place]));
        if (input->ended)
            return TPK_FAIL(TPK_ERROR_DATA,
                            "the input of a shuffle was to be endless, but ended after %lld items",
                            (long long)input->index);
    }
    return tpk_cursor_seek(input, end);
}

/* Far into an endless input: shuffles the items' numbers alone, and then fetches those left in the buffer. */
static tpk_status jump_by_numbers(cursor *base, int64_t target) {
    shuffle_cursor *self = (shuffle_cursor *)base;
    const int64_t size = ((const shuffle_stage *)base->stage)->buffer_size;
    if (self->buffer || base->stage->length != TPK_INFINITE_LENGTH || target <= size ||
        target > INT64_MAX - size)
        return TPK_OK;
    held_item *held = tpk_allocate((size_t)size, sizeof *held);
    self->buffer = held ? tpk_allocate((size_t)size, sizeof(tpk_item *)) : NULL;
    if (!self->buffer) {
        tpk_release(held);
        return TPK_OUT_OF_MEMORY();
    }
    self->capacity = size;
    self->count = size - 1;
    for (int64_t i = 0; i < self->count; i++)
        held[i].index = i;
    const random_key key = key_of(base);
    for (; base->index < target; base->index++)
        held[draw_place(key, base->index, size)].index = self->count + base->index;
    const tpk_status status = refill(self, held, self->count + target);
    tpk_release(held);
    return status;
}

static void close_buffer(cursor *base) {
    shuffle_cursor *self = (shuffle_cursor *)base;
    for (int64_t i = 0; i < self->count; i++)
        tpk_item_free(self->buffer[i]);
    tpk_release(self->buffer);
}

static const stage_class shuffle_class = {
    .name = "shuffle",
    .size = sizeof(shuffle_stage),
    .cursor_size = sizeof(shuffle_cursor),
    .next = next_shuffled,
    .jump = jump_by_numbers,
    .close = close_buffer,
};

static tpk_status set_shuffle(shuffle_stage *self, int64_t buffer_size, const tpk_shuffle_options *options) {
    tpk_shuffle_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_shuffle_options"));
    TPK_TRY(tpk_check_between(buffer_size, 1, INT64_MAX, "buffer_size"));
    self->buffer_size = buffer_size;
    self->seed = given.seed;
    self->reshuffles = bool_or(given.reshuffle_each_iteration, true);
    tpk_stage_note(&self->base, 2 * (uint64_t)buffer_size + self->reshuffles);
    tpk_stage_note(&self->base, given.seed);
    return TPK_OK;
}

tpk_dataset *tpk_dataset_shuffle(tpk_dataset *input, int64_t buffer_size,
                                 const tpk_shuffle_options *options) {
    tpk_dataset *made = tpk_stage_new(&shuffle_class, input);
    return TPK_CONFIGURE(made, set_shuffle((shuffle_stage *)made, buffer_size, options));
}
