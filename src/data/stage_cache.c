/* The cache stage. It always reads round 0 of its input, so its items are the same, full or not. */
#include <unistd.h>

#include "data/read_ahead.h"

typedef struct {
    tpk_item **items;
    int64_t count;
} item_list;

typedef struct {
    tpk_dataset base;
    int64_t max_bytes;
    _Atomic(item_list *) full; /* Set once, by the first cursor to reach the end. */
    _Atomic bool too_large;
} cache_stage;

typedef struct {
    cursor base; /* Has no input if it reads the full cache. */
    item_list *filling;
    int64_t bytes;
} cache_cursor;

static void free_list(item_list *list) {
    if (!list)
        return;
    for (int64_t i = 0; i < list->count; i++)
        tpk_item_free(list->items[i]);
    tpk_release(list->items);
    tpk_release(list);
}

static void stop_filling(cursor *base) {
    cache_cursor *self = (cache_cursor *)base;
    free_list(self->filling);
    self->filling = NULL;
}

static tpk_status append_copy(item_list *list, const tpk_item *item) {
    if ((list->count & (list->count - 1)) == 0) {
        tpk_item **items = tpk_reallocate(list->items, (size_t)max64(2 * list->count, 1), sizeof(tpk_item *));
        if (!items)
            return TPK_OUT_OF_MEMORY();
        list->items = items;
    }
    TPK_TRY(tpk_item_duplicate(item, &list->items[list->count]));
    list->count++;
    return TPK_OK;
}

/* A small array may keep a large block alive. One that the last item holds too has been counted. */
static int64_t bytes_held(const item_list *list, const tpk_item *item) {
    const tpk_item *last = list->count > 0 ? list->items[list->count - 1] : NULL;
    size_t bytes = sizeof *item + item->capacity * sizeof(tpk_array);
    for (size_t i = 0; i < item->count; i++) {
        const shared_bytes *owner = item->owners[i];
        if (owner && !(last && i < last->count && last->owners[i] == owner))
            bytes += ALIGNMENT + owner->size;
    }
    return (int64_t)bytes;
}

static tpk_status keep(cache_cursor *self, const tpk_item *item) {
    cache_stage *stage = (cache_stage *)self->base.stage;
    if (!item) {
        item_list *none = NULL;
        if (atomic_compare_exchange_strong(&stage->full, &none, self->filling))
            self->filling = NULL;
        return TPK_OK;
    }
    self->bytes += bytes_held(self->filling, item);
    /* An error that is not damage may be gone by the next round. */
    if (self->bytes <= stage->max_bytes && (item->status == TPK_OK || is_damage(item->status)))
        return append_copy(self->filling, item);
    stop_filling(&self->base);
    if (self->bytes > stage->max_bytes && !atomic_exchange(&stage->too_large, true)) {
        tpk_set_error("the items need more than %lld bytes, so each round will read them again",
                      (long long)stage->max_bytes);
        tpk_reading_warn(self->base.scope.shared, "cache: ");
    }
    return TPK_OK;
}

static tpk_status open_input(cache_cursor *self) {
    cursor *base = &self->base;
    if (!((cache_stage *)base->stage)->too_large) {
        self->filling = tpk_allocate(1, sizeof *self->filling);
        if (!self->filling)
            return TPK_OUT_OF_MEMORY();
    }
    const cursor_scope first_round = {base->scope.shared, base->scope.stop, NULL, 0};
    return open_finished(base->stage->input, first_round, &base->input);
}

static tpk_status next_cached(cursor *base, tpk_item **item) {
    cache_cursor *self = (cache_cursor *)base;
    const item_list *full = ((cache_stage *)base->stage)->full;
    if (full && !base->input)
        return base->index < full->count ? tpk_item_duplicate(full->items[base->index], item) : TPK_OK;
    if (!base->input)
        TPK_TRY(open_input(self));
    TPK_TRY(tpk_cursor_next(base->input, item));
    return self->filling ? keep(self, *item) : TPK_OK;
}

static tpk_status jump_in_cache(cursor *base, int64_t target) {
    const item_list *full = ((cache_stage *)base->stage)->full;
    if (full && !base->input)
        base->index = min64(target, full->count);
    return TPK_OK;
}

static void release_cache(tpk_dataset *self) {
    free_list(((cache_stage *)self)->full);
}

static const stage_class cache_class = {
    .name = "cache",
    .size = sizeof(cache_stage),
    .cursor_size = sizeof(cache_cursor),
    .opens_input = true,
    .next = next_cached,
    .jump = jump_in_cache,
    .close = stop_filling,
    .release = release_cache,
};

static tpk_status set_cache(cache_stage *self, const tpk_cache_options *options) {
    tpk_cache_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_cache_options"));
    TPK_TRY(tpk_check_between(given.max_bytes, 0, INT64_MAX, "max_bytes"));
    if (self->base.length == TPK_INFINITE_LENGTH)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "its input never ends; put the cache before the repeat");
    self->max_bytes = given.max_bytes ? given.max_bytes : sysconf(_SC_PHYS_PAGES) / 4 * sysconf(_SC_PAGESIZE);
    self->base.defers = false;
    return TPK_OK;
}

tpk_dataset *tpk_dataset_cache(tpk_dataset *input, const tpk_cache_options *options) {
    tpk_dataset *made = tpk_stage_new(&cache_class, input);
    return TPK_CONFIGURE(made, set_cache((cache_stage *)made, options));
}
