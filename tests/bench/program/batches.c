/* The batches that a workload's steps cycle through. */
#include "batches.h"

#include <stdlib.h>
#include <string.h>

#include "errors.h"
#include "random.h"

int64_t count_values(const tpk_shape *shape) {
    int64_t count = 1;
    for (int i = 0; i < shape->rank; i++)
        count *= shape->dims[i];
    return count;
}

static batches view_reviews(const workload *work) {
    tpk_imdb *imdb = NULL;
    check(tpk_imdb_load(TPK_OPTS(imdb, .num_words = work->words, .maxlen = work->length), &imdb));
    const tpk_array *x = tpk_imdb_x_train(imdb), *y = tpk_imdb_y_train(imdb);
    const int64_t reviews = x->shape.dims[0], available = reviews / work->rows;
    if (available == 0)
        stop(EXIT_USAGE, "a batch of %lld rows needs more than the %lld reviews", (long long)work->rows,
             (long long)reviews);
    const int64_t count = available < work->batch_count ? available : work->batch_count;
    return (batches){.x = TPK_ARRAY(x->data, TPK_INT32, count, work->rows, work->length),
                     .y = TPK_ARRAY(y->data, TPK_FLOAT32, count, work->rows, 1),
                     .imdb = imdb};
}

static batches pad_at_end(batches front) {
    const int64_t rows = count_values(&front.y.shape), length = front.x.shape.dims[2];
    int32_t *ids = resize(NULL, rows * length, sizeof *ids);
    float *labels = resize(NULL, rows, sizeof *labels);
    memcpy(labels, front.y.data, (size_t)rows * sizeof *labels);
    for (int64_t row = 0; row < rows; row++) {
        const int32_t *review = (const int32_t *)front.x.data + row * length;
        int64_t padding = 0;
        while (padding < length && review[padding] == 0)
            padding++;
        for (int64_t i = 0; i < length; i++)
            ids[row * length + i] = padding + i < length ? review[padding + i] : 0;
    }
    free_batches(&front);
    return (batches){
        {ids, TPK_INT32, front.x.shape}, {labels, TPK_FLOAT32, front.y.shape}, NULL, ids, labels};
}

static tpk_array undrawn(const workload *work, tpk_dtype dtype, tpk_shape row, void **memory) {
    tpk_array all = {.dtype = dtype,
                     .shape = {.rank = 2 + row.rank, .dims = {work->batch_count, work->rows}}};
    memcpy(all.shape.dims + 2, row.dims, (size_t)row.rank * sizeof *row.dims);
    all.data = *memory = resize(NULL, count_values(&all.shape), sizeof(float));
    return all;
}

/* Draws each batch's inputs, then its labels. */
static batches draw_batches(const workload *work) {
    const output_kind output = work->encoder->output;
    batches all = {.imdb = NULL};
    all.x =
        undrawn(work, work->input == UNIFORM_IDS ? TPK_INT32 : TPK_FLOAT32, input_shape(work), &all.x_memory);
    all.y = undrawn(work, TPK_FLOAT32,
                    output == BIT_BY_PIXEL ? TPK_SHAPE(work->length, work->length, 1) : TPK_SHAPE(1),
                    &all.y_memory);
    const int64_t size = count_values(&all.x.shape) / work->batch_count,
                  labels = count_values(&all.y.shape) / work->batch_count;
    generator random = default_generator();
    for (int64_t batch = 0; batch < work->batch_count; batch++) {
        for (int64_t i = batch * size; i < (batch + 1) * size; i++) {
            if (work->input == UNIFORM_IDS)
                ((int32_t *)all.x_memory)[i] = (int32_t)next_below(&random, (uint32_t)work->words);
            else
                ((float *)all.x_memory)[i] = work->input == NORMAL_FLOATS
                                                 ? next_normal(&random)
                                                 : 0x1p-24F * (float)next_below(&random, 1U << 24);
        }
        for (int64_t i = batch * labels; i < (batch + 1) * labels; i++)
            ((float *)all.y_memory)[i] =
                (float)next_below(&random, output == CLASSES ? (uint32_t)work->units : 2);
    }
    return all;
}

batches make_batches(const workload *work) {
    if (work->input == REVIEWS)
        return view_reviews(work);
    return work->input == REVIEWS_PADDED_AT_END ? pad_at_end(view_reviews(work)) : draw_batches(work);
}

void free_batches(batches *all) {
    tpk_imdb_free(all->imdb);
    free(all->x_memory);
    free(all->y_memory);
}

tpk_array batch_for_step(const tpk_array *all, int64_t step) {
    tpk_array batch = {.dtype = all->dtype, .shape.rank = all->shape.rank - 1};
    memcpy(batch.shape.dims, all->shape.dims + 1, (size_t)batch.shape.rank * sizeof(int64_t));
    batch.data = (const char *)all->data + step % all->shape.dims[0] * count_values(&batch.shape) * 4;
    return batch;
}
