/* What all stages and all cursors have in common. */
#include "data/stage.h"

#include <string.h>

#include "base/crc.h"
#include "base/random.h"

tpk_dataset *tpk_source_new(const stage_class *kind) {
    tpk_dataset *made = tpk_allocate(1, kind->size);
    if (!made)
        return NULL;
    *made = (tpk_dataset){kind, .references = 1, .length = TPK_UNKNOWN_LENGTH};
    tpk_stage_note_bytes(made, kind->name, strlen(kind->name));
    return made;
}

tpk_dataset *tpk_stage_new(const stage_class *kind, tpk_dataset *input) {
    tpk_dataset *made = input ? tpk_source_new(kind) : NULL;
    if (!made) {
        tpk_dataset_free(input);
        return NULL;
    }
    made->input = input;
    made->status = input->status;
    made->length = input->length;
    made->batch_size = input->batch_size;
    made->prefetch = input->prefetch;
    made->maps = input->maps;
    made->defers = input->defers;
    tpk_stage_note(made, input->fingerprint);
    return made;
}

tpk_dataset *tpk_stage_keep_status(tpk_dataset *stage, tpk_status status) {
    stage->status = status;
    if (status != TPK_OK) {
        tpk_set_error("%s: %s", stage->kind->name, tpk_last_error());
        stage->message = tpk_copy_string(tpk_last_error());
    }
    return stage;
}

tpk_dataset *tpk_stage_refuse(const stage_class *kind, tpk_dataset *input, tpk_status status) {
    tpk_dataset *made = tpk_stage_new(kind, input);
    return TPK_CONFIGURE(made, status);
}

void tpk_stage_note(tpk_dataset *stage, uint64_t value) {
    stage->fingerprint = tpk_random_bits((random_key){stage->fingerprint, RANDOM_SAMPLE, 0}, value);
}

void tpk_stage_note_bytes(tpk_dataset *stage, const void *bytes, size_t size) {
    tpk_stage_note(stage, (uint64_t)size << 32 | tpk_crc32c(0, bytes, size));
}

void tpk_stage_note_path(tpk_dataset *stage, const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    tpk_stage_note_bytes(stage, name, strlen(name));
}

void tpk_dataset_free(tpk_dataset *dataset) {
    while (dataset && atomic_fetch_sub(&dataset->references, 1) == 1) {
        tpk_dataset *input = dataset->input;
        if (dataset->kind->release)
            dataset->kind->release(dataset);
        tpk_release(dataset->message);
        tpk_release(dataset);
        dataset = input;
    }
}

tpk_dataset *tpk_dataset_share(const tpk_dataset *dataset) {
    /* The count of its handles is no part of a dataset's value. */
    const union {
        const tpk_dataset *given;
        tpk_dataset *shared;
    } handle = {dataset};
    if (dataset)
        atomic_fetch_add_explicit(&handle.shared->references, 1, memory_order_relaxed);
    return handle.shared;
}

tpk_status tpk_dataset_status(const tpk_dataset *dataset) {
    if (!dataset)
        return TPK_FAIL(TPK_ERROR_MEMORY,
                        "the dataset is NULL, as it is when there was no memory to make it");
    if (dataset->status == TPK_OK)
        return TPK_OK;
    while (dataset->input && dataset->input->status != TPK_OK)
        dataset = dataset->input;
    return dataset->message ? TPK_FAIL(dataset->status, "%s", dataset->message) : TPK_OUT_OF_MEMORY();
}

int64_t tpk_dataset_length(const tpk_dataset *dataset) {
    return dataset && dataset->status == TPK_OK ? dataset->length : TPK_UNKNOWN_LENGTH;
}

int64_t tpk_dataset_ignored_count(const tpk_dataset *dataset) {
    return dataset ? dataset->skipped : 0;
}

void tpk_reading_warn(reading *shared, const char *prefix) {
    tpk_set_error("%s%s", prefix, tpk_last_error());
    pthread_mutex_lock(&shared->lock);
    char *text =
        shared->warning_count < TPK_COUNT(shared->warnings) ? tpk_copy_string(tpk_last_error()) : NULL;
    if (text)
        shared->warnings[shared->warning_count++] = text;
    pthread_mutex_unlock(&shared->lock);
}

tpk_status tpk_cursor_open(const tpk_dataset *stage, cursor_scope scope, cursor **opened) {
    TPK_TRY(tpk_dataset_status(stage));
    cursor *made = tpk_allocate(1, stage->kind->cursor_size);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    *made = (cursor){stage->kind, tpk_dataset_share(stage), scope, .input = NULL};
    const tpk_status status = stage->input && !stage->kind->opens_input
                                  ? tpk_cursor_open(stage->input, scope, &made->input)
                                  : TPK_OK;
    if (status == TPK_OK)
        *opened = made;
    else
        tpk_cursor_close(made);
    return status;
}

void tpk_cursor_close(cursor *self) {
    if (!self)
        return;
    if (self->kind->close)
        self->kind->close(self);
    tpk_cursor_close(self->input);
    tpk_dataset_free(self->stage);
    tpk_release(self);
}

tpk_status tpk_cursor_next(cursor *self, tpk_item **item) {
    *item = NULL;
    if (is_stopped(self->scope.stop))
        return TPK_FAIL(TPK_ERROR_STATE, "reading was stopped");
    const tpk_status status = self->ended ? TPK_OK : self->kind->next(self, item);
    if (status != TPK_OK) {
        tpk_item_free(*item);
        *item = NULL;
        return status;
    }
    self->ended = !*item;
    self->index += *item != NULL;
    return TPK_OK;
}

tpk_status tpk_cursor_seek(cursor *self, int64_t target) {
    if (self->kind->jump && self->index < target && !self->ended)
        TPK_TRY(self->kind->jump(self, target));
    while (self->index < target && !self->ended) {
        tpk_item *item = NULL;
        TPK_TRY(tpk_cursor_next(self, &item));
        tpk_item_free(item);
    }
    return TPK_OK;
}

tpk_status tpk_jump_by_index(cursor *self, int64_t target) {
    self->index = self->stage->length < 0 ? target : min64(target, self->stage->length);
    return TPK_OK;
}

tpk_status tpk_jump_with_input(cursor *self, int64_t target) {
    TPK_TRY(tpk_cursor_seek(self->input, target));
    self->index = self->input->index;
    return TPK_OK;
}
