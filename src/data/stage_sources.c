/* The sources of a dataset that read no files: arrays, a range and a generator. */
#include "base/array.h"
#include "data/stage.h"

/* So much of each end of an array goes into the fingerprint. A borrowed one may map a huge file. */
enum { NOTED_BYTES = 1 << 16 };

typedef struct {
    tpk_dataset base;
    tpk_item *whole;
} arrays_stage;

static tpk_status next_row(cursor *self, tpk_item **item) {
    const tpk_item *whole = ((const arrays_stage *)self->stage)->whole;
    if (self->index == self->stage->length)
        return TPK_OK;
    TPK_TRY(tpk_item_new(item));
    (*item)->origin = (item_origin){NULL, "row", self->index};
    for (size_t i = 0; i < whole->count; i++) {
        const tpk_array *array = &whole->arrays[i];
        tpk_array row = {NULL, array->dtype, {array->shape.rank - 1, {0}}};
        for (int axis = 0; axis < row.shape.rank; axis++)
            row.shape.dims[axis] = array->shape.dims[axis + 1];
        row.data = (const char *)array->data + (size_t)self->index * tpk_array_bytes(&row);
        TPK_TRY(tpk_item_add_view(*item, row, whole->owners[i]));
    }
    return TPK_OK;
}

static void release_arrays(tpk_dataset *self) {
    tpk_item_free(((arrays_stage *)self)->whole);
}

static const stage_class arrays_class = {
    .name = "from_arrays",
    .size = sizeof(arrays_stage),
    .cursor_size = sizeof(cursor),
    .next = next_row,
    .jump = tpk_jump_by_index,
    .release = release_arrays,
};

static tpk_status add_array(arrays_stage *self, const tpk_array *array, bool borrow) {
    const size_t index = self->whole->count;
    TPK_TRY(tpk_check_array(array, "an array"));
    if (array->shape.rank == 0)
        return TPK_FAIL(TPK_ERROR_SHAPE, "array %zu is a scalar, which has no rows", index);
    if (array->shape.dims[0] != self->base.length)
        return TPK_FAIL(TPK_ERROR_SHAPE, "array %zu has %lld rows, but the first has %lld", index,
                        (long long)array->shape.dims[0], (long long)self->base.length);
    const size_t bytes = tpk_array_bytes(array), noted = bytes < NOTED_BYTES ? bytes : NOTED_BYTES;
    TPK_TRY(borrow && bytes > 0 ? tpk_item_add_view(self->whole, *array, NULL)
                                : tpk_item_add(self->whole, array));
    const char *values = self->whole->arrays[index].data;
    tpk_stage_note(&self->base, bytes);
    tpk_stage_note_bytes(&self->base, values, noted);
    tpk_stage_note_bytes(&self->base, values + bytes - noted, noted);
    return TPK_OK;
}

static tpk_status take_arrays(arrays_stage *self, const tpk_array *arrays, size_t count,
                              const tpk_from_arrays_options *options) {
    tpk_from_arrays_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_from_arrays_options"));
    if (!arrays || count == 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "there are no arrays");
    TPK_TRY(tpk_item_new(&self->whole));
    self->base.length = arrays[0].shape.dims[0];
    tpk_stage_note(&self->base, (uint64_t)self->base.length);
    for (size_t i = 0; i < count; i++)
        TPK_TRY(add_array(self, &arrays[i], given.borrow));
    return TPK_OK;
}

tpk_dataset *tpk_dataset_from_arrays(const tpk_array *arrays, size_t count,
                                     const tpk_from_arrays_options *options) {
    tpk_dataset *made = tpk_source_new(&arrays_class);
    return TPK_CONFIGURE(made, take_arrays((arrays_stage *)made, arrays, count, options));
}

static tpk_status next_number(cursor *self, tpk_item **item) {
    if (self->index == self->stage->length || self->index == INT64_MAX)
        return TPK_OK;
    TPK_TRY(tpk_item_new(item));
    (*item)->origin = (item_origin){NULL, "item", self->index};
    return tpk_item_add(*item, &(tpk_array){.data = &self->index, .dtype = TPK_INT64});
}

static const stage_class range_class = {
    .name = "range",
    .size = sizeof(tpk_dataset),
    .cursor_size = sizeof(cursor),
    .next = next_number,
    .jump = tpk_jump_by_index,
};

static tpk_status set_range(tpk_dataset *self, int64_t count) {
    self->length = count;
    tpk_stage_note(self, (uint64_t)count);
    return count == TPK_INFINITE_LENGTH ? TPK_OK : tpk_check_between(count, 0, INT64_MAX, "count");
}

tpk_dataset *tpk_dataset_range(int64_t count) {
    tpk_dataset *made = tpk_source_new(&range_class);
    return TPK_CONFIGURE(made, set_range(made, count));
}

typedef struct {
    tpk_dataset base;
    tpk_generator generate;
    void *user_data;
} generator_stage;

static tpk_status next_generated(cursor *self, tpk_item **item) {
    const generator_stage *stage = (const generator_stage *)self->stage;
    if (self->index == stage->base.length)
        return TPK_OK;
    TPK_TRY(tpk_item_new(item));
    tpk_item output = {0};
    tpk_set_error("the generator failed");
    const tpk_status returned = stage->generate(self->index, &output, stage->user_data);
    const tpk_status status = output.status != TPK_OK ? tpk_item_status(&output) : returned;
    tpk_release(output.message);
    **item = (tpk_item){output.arrays, output.owners, output.count, output.capacity,
                        .origin = {NULL, "generated item", self->index}};
    if (status != TPK_OK) {
        tpk_item_spoil(*item, status);
        return is_damage(status) ? TPK_OK : tpk_item_status(*item);
    }
    if (output.count > 0)
        return TPK_OK;
    tpk_item_free(*item);
    *item = NULL;
    return stage->base.length == TPK_UNKNOWN_LENGTH
               ? TPK_OK
               : TPK_FAIL(TPK_ERROR_DATA,
                          "the generator ended after %lld items, short of the length it was given",
                          (long long)self->index);
}

static const stage_class generator_class = {
    .name = "from_generator",
    .size = sizeof(generator_stage),
    .cursor_size = sizeof(cursor),
    .next = next_generated,
};

static tpk_status set_generator(generator_stage *self, tpk_generator generate,
                                const tpk_from_generator_options *options) {
    tpk_from_generator_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_from_generator_options"));
    TPK_TRY(tpk_check_between(given.length, TPK_UNKNOWN_LENGTH, INT64_MAX, "length"));
    self->generate = generate;
    self->user_data = given.user_data;
    self->base.length = given.length ? given.length : TPK_UNKNOWN_LENGTH;
    tpk_stage_note(&self->base, (uint64_t)self->base.length);
    return generate ? TPK_OK : TPK_FAIL(TPK_ERROR_ARGUMENT, "the function is NULL");
}

tpk_dataset *tpk_dataset_from_generator(tpk_generator generate, const tpk_from_generator_options *options) {
    tpk_dataset *made = tpk_source_new(&generator_class);
    return TPK_CONFIGURE(made, set_generator((generator_stage *)made, generate, options));
}
