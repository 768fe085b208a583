/* The interleave stage. Its order is that of tf.data's deterministic one. */
#include "data/read_ahead.h"

enum { USUAL_CYCLE = 4 };

typedef struct {
    tpk_dataset base;
    tpk_interleave_function open;
    tpk_interleave_options given;
} interleave_stage;

/* Has a cursor, or else the failed item that should have given one, or else neither. */
typedef struct {
    cursor *reader;
    tpk_item *failed;
} cycle_slot;

typedef struct {
    cursor base;
    cycle_slot *slots;
    int64_t busy;        /* Slots that are not empty. */
    int64_t turn, taken; /* The slot, and how much of its block it has given. */
} interleave_cursor;

static const tpk_interleave_options *options_of(const interleave_cursor *self) {
    return &((const interleave_stage *)self->base.stage)->given;
}

static tpk_status open_reader(interleave_cursor *self, const tpk_item *item, cursor **reader) {
    const interleave_stage *stage = (const interleave_stage *)self->base.stage;
    const cursor_scope scope = inner_scope(self->base.scope, self->base.input->index - 1);
    tpk_dataset *inner = stage->open(item, stage->given.user_data);
    const bool alone = stage->given.cycle_length == 1;
    const tpk_status status = alone ? tpk_cursor_open(inner, scope, reader)
                                    : tpk_read_ahead_open(inner, scope, (read_ahead_options){0}, reader);
    tpk_dataset_free(inner);
    return status == TPK_OK && !alone ? tpk_read_ahead_start(*reader) : status;
}

/* tf.data fills a slot when its turn comes again. Doing so at once gives the same order, and lets it read
 * ahead. */
static tpk_status fill(interleave_cursor *self, cycle_slot *slot) {
    tpk_item *item = NULL;
    TPK_TRY(tpk_cursor_next(self->base.input, &item));
    if (!item)
        return TPK_OK;
    self->busy++;
    tpk_item_finish(item, (batch_place){NULL, 0});
    const tpk_status status = item->status == TPK_OK ? open_reader(self, item, &slot->reader) : TPK_OK;
    if (status != TPK_OK)
        tpk_item_spoil(item, status);
    if (item->status == TPK_OK) {
        tpk_item_free(item);
        return TPK_OK;
    }
    slot->failed = item;
    return is_damage(item->status) ? TPK_OK : tpk_item_status(item);
}

static tpk_status take_from(interleave_cursor *self, cycle_slot *slot, tpk_item **item) {
    if (!slot->reader && !slot->failed)
        return TPK_OK;
    const bool failed = slot->failed;
    if (failed)
        *item = slot->failed;
    else
        TPK_TRY(tpk_cursor_next(slot->reader, item));
    if (*item && !failed)
        return TPK_OK;
    tpk_cursor_close(slot->reader);
    *slot = (cycle_slot){NULL, NULL};
    self->busy--;
    return fill(self, slot);
}

static tpk_status next_interleaved(cursor *base, tpk_item **item) {
    interleave_cursor *self = (interleave_cursor *)base;
    const tpk_interleave_options *given = options_of(self);
    if (!self->slots) {
        self->slots = tpk_allocate((size_t)given->cycle_length, sizeof *self->slots);
        if (!self->slots)
            return TPK_OUT_OF_MEMORY();
        for (int64_t i = 0; i < given->cycle_length; i++)
            TPK_TRY(fill(self, &self->slots[i]));
    }
    while (!*item && self->busy > 0) {
        TPK_TRY(take_from(self, &self->slots[self->turn], item));
        if (!*item || ++self->taken == given->block_length) {
            self->turn = (self->turn + 1) % given->cycle_length;
            self->taken = 0;
        }
    }
    return TPK_OK;
}

static void close_slots(cursor *base) {
    interleave_cursor *self = (interleave_cursor *)base;
    for (int64_t i = 0; self->slots && i < options_of(self)->cycle_length; i++) {
        tpk_cursor_close(self->slots[i].reader);
        tpk_item_free(self->slots[i].failed);
    }
    tpk_release(self->slots);
}

static const stage_class interleave_class = {
    .name = "interleave",
    .size = sizeof(interleave_stage),
    .cursor_size = sizeof(interleave_cursor),
    .next = next_interleaved,
    .close = close_slots,
};

static tpk_status set_interleave(interleave_stage *self, tpk_interleave_function open,
                                 const tpk_interleave_options *options) {
    tpk_interleave_options *given = &self->given;
    TPK_TRY(tpk_read_options(given, sizeof *given, options, "tpk_interleave_options"));
    given->cycle_length = given->cycle_length ? given->cycle_length : USUAL_CYCLE;
    given->block_length = given->block_length ? given->block_length : 1;
    TPK_TRY(tpk_check_between(given->cycle_length, 1, MAX_CYCLE_LENGTH, "cycle_length"));
    TPK_TRY(tpk_check_between(given->block_length, 1, INT64_MAX, "block_length"));
    self->open = open;
    self->base.length = self->base.length == TPK_INFINITE_LENGTH ? TPK_INFINITE_LENGTH : TPK_UNKNOWN_LENGTH;
    self->base.batch_size = self->base.prefetch = 0;
    self->base.defers = true;
    tpk_stage_note(&self->base, (uint64_t)given->cycle_length);
    tpk_stage_note(&self->base, (uint64_t)given->block_length);
    return open ? TPK_OK : TPK_FAIL(TPK_ERROR_ARGUMENT, "the function is NULL");
}

tpk_dataset *tpk_dataset_interleave(tpk_dataset *input, tpk_interleave_function open,
                                    const tpk_interleave_options *options) {
    tpk_dataset *made = tpk_stage_new(&interleave_class, input);
    return TPK_CONFIGURE(made, set_interleave((interleave_stage *)made, open, options));
}
