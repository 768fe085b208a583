/* The stages that choose or group items unseen: take, skip, shard, repeat, batch and prefetch. */
#include "data/stage.h"

enum { MAX_PREFETCH = 65536 };

/* Items start, start + stride, and so on, up to `limit` of them. */
typedef struct {
    tpk_dataset base;
    int64_t start, stride, limit;
} slice_stage;

/* How many of the input's first `count` items are in the slice. */
static int64_t sliced_count(const slice_stage *self, int64_t count) {
    return min64(self->limit, ceil_div(max64(count - self->start, 0), self->stride));
}

static tpk_status next_in_slice(cursor *self, tpk_item **item) {
    const slice_stage *stage = (const slice_stage *)self->stage;
    if (self->index == stage->limit)
        return TPK_OK;
    TPK_TRY(tpk_cursor_seek(self->input, saturated(self->index, stage->stride, stage->start)));
    return tpk_cursor_next(self->input, item);
}

static tpk_status jump_in_slice(cursor *self, int64_t target) {
    const slice_stage *stage = (const slice_stage *)self->stage;
    TPK_TRY(
        tpk_cursor_seek(self->input, saturated(min64(target, stage->limit), stage->stride, stage->start)));
    self->index = sliced_count(stage, self->input->index);
    return TPK_OK;
}

static const stage_class take_class = {
    .name = "take",
    .size = sizeof(slice_stage),
    .cursor_size = sizeof(cursor),
    .next = next_in_slice,
    .jump = jump_in_slice,
};
static const stage_class skip_class = {
    .name = "skip",
    .size = sizeof(slice_stage),
    .cursor_size = sizeof(cursor),
    .next = next_in_slice,
    .jump = jump_in_slice,
};
static const stage_class shard_class = {
    .name = "shard",
    .size = sizeof(slice_stage),
    .cursor_size = sizeof(cursor),
    .next = next_in_slice,
    .jump = jump_in_slice,
};

static tpk_status set_slice(tpk_dataset *base, int64_t start, int64_t stride, int64_t limit) {
    slice_stage *self = (slice_stage *)base;
    const bool shards = base->kind == &shard_class;
    TPK_TRY(tpk_check_between(limit, 0, INT64_MAX, "count"));
    TPK_TRY(tpk_check_between(stride, 1, INT64_MAX, "count"));
    TPK_TRY(tpk_check_between(start, 0, shards ? stride - 1 : INT64_MAX, shards ? "index" : "count"));
    self->start = start;
    self->stride = stride;
    self->limit = limit;
    if (base->length >= 0)
        base->length = sliced_count(self, base->length);
    else if (base->length == TPK_INFINITE_LENGTH && limit < INT64_MAX)
        base->length = limit;
    tpk_stage_note(base, (uint64_t)start);
    tpk_stage_note(base, (uint64_t)stride);
    tpk_stage_note(base, (uint64_t)limit);
    return TPK_OK;
}

tpk_dataset *tpk_dataset_take(tpk_dataset *input, int64_t count) {
    tpk_dataset *made = tpk_stage_new(&take_class, input);
    return TPK_CONFIGURE(made, set_slice(made, 0, 1, count == TPK_INFINITE_LENGTH ? INT64_MAX : count));
}

tpk_dataset *tpk_dataset_skip(tpk_dataset *input, int64_t count) {
    tpk_dataset *made = tpk_stage_new(&skip_class, input);
    return TPK_CONFIGURE(made, set_slice(made, count, 1, INT64_MAX));
}

tpk_dataset *tpk_dataset_shard(tpk_dataset *input, int64_t count, int64_t index) {
    tpk_dataset *made = tpk_stage_new(&shard_class, input);
    return TPK_CONFIGURE(made, set_slice(made, index, count, INT64_MAX));
}

typedef struct {
    tpk_dataset base;
    int64_t rounds;
} repeat_stage;

typedef struct {
    cursor base; /* Has no input between rounds. */
    int64_t round;
} repeat_cursor;

static int64_t rounds_left(const repeat_cursor *self) {
    return ((const repeat_stage *)self->base.stage)->rounds - self->round;
}

static tpk_status begin_round(repeat_cursor *self) {
    cursor *base = &self->base;
    return base->input
               ? TPK_OK
               : tpk_cursor_open(base->stage->input, inner_scope(base->scope, self->round), &base->input);
}

static tpk_status end_round(repeat_cursor *self) {
    const int64_t length = self->base.input->index, round = self->round;
    tpk_cursor_close(self->base.input);
    self->base.input = NULL;
    self->round += length > 0 ? 1 : rounds_left(self);
    return self->base.scope.rounds && length > 0 ? tpk_round_log_add(self->base.scope.rounds, round, length)
                                                 : TPK_OK;
}

static tpk_status next_repeated(cursor *base, tpk_item **item) {
    repeat_cursor *self = (repeat_cursor *)base;
    while (!*item && rounds_left(self) > 0) {
        TPK_TRY(begin_round(self));
        TPK_TRY(tpk_cursor_next(base->input, item));
        if (!*item)
            TPK_TRY(end_round(self));
    }
    return TPK_OK;
}

/* Passes whole rounds whose length is known, and says whether there were any. */
static bool pass_known_rounds(repeat_cursor *self, int64_t target) {
    cursor *base = &self->base;
    round_run known = {base->stage->input->length, INT64_MAX};
    if (known.length < 0 && base->scope.rounds)
        known = tpk_round_log_find(base->scope.rounds, self->round);
    if (base->input || known.length <= 0)
        return false;
    const int64_t rounds =
        min64(min64(known.rounds, rounds_left(self)), (target - base->index) / known.length);
    self->round += rounds;
    base->index += rounds * known.length;
    return rounds > 0;
}

static tpk_status jump_over_rounds(cursor *base, int64_t target) {
    repeat_cursor *self = (repeat_cursor *)base;
    while (base->index < target && rounds_left(self) > 0) {
        if (pass_known_rounds(self, target))
            continue;
        TPK_TRY(begin_round(self));
        const int64_t round_start = base->index - base->input->index;
        TPK_TRY(tpk_cursor_seek(base->input, target - round_start));
        base->index = round_start + base->input->index;
        if (base->input->ended)
            TPK_TRY(end_round(self));
    }
    return TPK_OK;
}

static const stage_class repeat_class = {
    .name = "repeat",
    .size = sizeof(repeat_stage),
    .cursor_size = sizeof(repeat_cursor),
    .opens_input = true,
    .next = next_repeated,
    .jump = jump_over_rounds,
};

static tpk_status set_rounds(tpk_dataset *base, int64_t count) {
    const bool forever = count == TPK_INFINITE_LENGTH;
    TPK_TRY(forever ? TPK_OK : tpk_check_between(count, 0, INT64_MAX, "count"));
    ((repeat_stage *)base)->rounds = forever ? INT64_MAX : count;
    if (count == 0 || base->length == 0)
        base->length = 0;
    else if (forever)
        base->length = TPK_INFINITE_LENGTH;
    else if (base->length > 0)
        base->length = saturated(base->length, count, 0);
    tpk_stage_note(base, (uint64_t)count);
    return TPK_OK;
}

tpk_dataset *tpk_dataset_repeat(tpk_dataset *input, int64_t count) {
    tpk_dataset *made = tpk_stage_new(&repeat_class, input);
    return TPK_CONFIGURE(made, set_rounds(made, count));
}

typedef struct {
    tpk_dataset base;
    tpk_batch_options given;
} batch_stage;

static int64_t batches_in(const batch_stage *self, int64_t rows) {
    return self->given.drop_remainder ? rows / self->base.batch_size : ceil_div(rows, self->base.batch_size);
}

static tpk_status next_batch(cursor *self, tpk_item **item) {
    const batch_stage *stage = (const batch_stage *)self->stage;
    TPK_TRY(tpk_item_new(item));
    (*item)->origin = (item_origin){NULL, "batch", self->index};
    TPK_TRY(tpk_pending_batch_new(stage->given.pad, &self->scope.shared->spares, &(*item)->batch));
    pending_batch *batch = (*item)->batch;
    while (batch->count < stage->base.batch_size && !self->input->ended) {
        tpk_item *row = NULL;
        TPK_TRY(tpk_cursor_next(self->input, &row));
        TPK_TRY(row ? tpk_batch_add_row(batch, row) : TPK_OK);
    }
    if (batches_in(stage, batch->count) == 0) {
        tpk_item_free(*item);
        *item = NULL;
    }
    return TPK_OK;
}

static tpk_status jump_over_batches(cursor *self, int64_t target) {
    TPK_TRY(tpk_cursor_seek(self->input, saturated(target, self->stage->batch_size, 0)));
    self->index = batches_in((const batch_stage *)self->stage, self->input->index);
    return TPK_OK;
}

static const stage_class batch_class = {
    .name = "batch",
    .size = sizeof(batch_stage),
    .cursor_size = sizeof(cursor),
    .next = next_batch,
    .jump = jump_over_batches,
};

static tpk_status set_batch(tpk_dataset *base, int64_t batch_size, const tpk_batch_options *options) {
    batch_stage *self = (batch_stage *)base;
    TPK_TRY(tpk_read_options(&self->given, sizeof self->given, options, "tpk_batch_options"));
    TPK_TRY(tpk_check_between(batch_size, 1, INT32_MAX, "batch_size"));
    base->batch_size = batch_size;
    base->prefetch = 0;
    base->defers = true;
    base->length = base->length < 0 ? base->length : batches_in(self, base->length);
    tpk_stage_note(base, 2 * (uint64_t)batch_size + self->given.drop_remainder);
    return TPK_OK;
}

tpk_dataset *tpk_dataset_batch(tpk_dataset *input, int64_t batch_size, const tpk_batch_options *options) {
    tpk_dataset *made = tpk_stage_new(&batch_class, input);
    return TPK_CONFIGURE(made, set_batch(made, batch_size, options));
}

static tpk_status next_of_input(cursor *self, tpk_item **item) {
    return tpk_cursor_next(self->input, item);
}

static const stage_class prefetch_class = {
    .name = "prefetch",
    .size = sizeof(tpk_dataset),
    .cursor_size = sizeof(cursor),
    .next = next_of_input,
    .jump = tpk_jump_with_input,
};

/* It has no part in the order, so a position does not depend on it. */
static tpk_status set_prefetch(tpk_dataset *self, int64_t count) {
    self->prefetch = count;
    self->fingerprint = self->input->fingerprint;
    return tpk_check_between(count, 0, MAX_PREFETCH, "count");
}

tpk_dataset *tpk_dataset_prefetch(tpk_dataset *input, int64_t count) {
    tpk_dataset *made = tpk_stage_new(&prefetch_class, input);
    return TPK_CONFIGURE(made, set_prefetch(made, count));
}
