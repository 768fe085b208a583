/* Seeded batches for a case. */
#include "batch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "models.h"
#include "support/testing.h"

static void *add_array(batch *self, tpk_array *array, tpk_dtype dtype, tpk_shape shape) {
    void *values = self->memory[self->memory_count++] = allocate(count_values(&shape), 4);
    *array = (tpk_array){values, dtype, shape};
    return values;
}

/* From 1 to limit - 1, each with a chance near 1 / value, as in Zipf's law. */
static int64_t next_zipf(uint64_t *random, int64_t limit) {
    return (int64_t)pow((double)limit, ((double)next_float(random) + 1) / 2);
}

/* Padded at the front. The first row is all padding, and the second has none. Half of the others are short,
 * because a gradient fades before it reaches the padding of a long one. */
static void draw_ids(int32_t *ids, int64_t rows, int64_t length, int64_t limit, uint64_t *random) {
    for (int64_t row = 1; row < rows; row++) {
        int64_t words = length;
        if (row > 1)
            words = row % 2 ? next_between(random, 1, length) : next_zipf(random, length);
        for (int64_t i = length - words; i < length; i++)
            ids[row * length + i] = (int32_t)next_zipf(random, limit);
    }
}

static void draw_input(batch *self, const layer_row *input, int64_t rows, uint64_t *random) {
    assert_true(self->data.x_count < MAX_ENDS);
    tpk_array *array = &self->x[self->data.x_count++];
    tpk_shape shape = {input->shape.rank + 1, {rows}};
    memcpy(shape.dims + 1, input->shape.dims, (size_t)input->shape.rank * sizeof(int64_t));
    const int64_t width = count_values(&input->shape);
    if (input->ids) {
        draw_ids(add_array(self, array, TPK_INT32, shape), rows, width, input->ids, random);
        return;
    }
    float *values = add_array(self, array, TPK_FLOAT32, shape);
    for (int64_t i = 0; i < rows * width; i++)
        values[i] = next_float(random);
}

static void draw_target(batch *self, tpk_shape shape, const parity_case *spec, uint64_t *random) {
    const bool is_binary = strcmp(spec->loss, "binary_crossentropy") == 0;
    shape.dims[0] = spec->rows;
    float *values = add_array(self, &self->y[self->data.y_count++], TPK_FLOAT32, shape);
    for (int64_t i = 0; i < count_values(&shape); i++)
        values[i] = is_binary ? (float)next_between(random, 0, 1) : next_float(random);
}

batch *make_batch(const parity_case *spec, const tpk_shape output_shapes[MAX_ENDS], int step) {
    uint64_t random = 100 + (uint64_t)step;
    batch *self = allocate(1, sizeof *self);
    self->data = (tpk_data){.struct_size = sizeof(tpk_data), .x = self->x, .y = self->y};
    for (const layer_row *row = spec->layers; row->name; row++)
        if (row->shape.rank > 0)
            draw_input(self, row, spec->rows, &random);
    for (size_t i = 0; spec->outputs[i]; i++)
        draw_target(self, output_shapes[i], spec, &random);
    if (spec->has_sample_weights) {
        /* Some are zero and their mean is not 1, so dividing by anything but the number of rows shows. */
        float *weights = add_array(self, &self->sample_weight, TPK_FLOAT32, TPK_SHAPE(spec->rows));
        for (int64_t i = 0; i < spec->rows; i++)
            weights[i] = 0.75F * (float)next_between(&random, 0, 4);
        self->data.sample_weight = &self->sample_weight;
    }
    return self;
}

void free_batch(batch *self) {
    for (size_t i = 0; i < self->memory_count; i++)
        free(self->memory[i]);
    free(self);
}
