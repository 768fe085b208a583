/* The infeed. Its work grows with the batch, so it is shared among the threads like a step's. */
#include "runtime/infeed.h"

#include <math.h>
#include <stdatomic.h>

#include "base/array.h"

enum { PIECE_ELEMENTS = 16384 };

typedef struct {
    const tpk_array *array;
    int64_t elements;
    value_range allowed;
    _Atomic int64_t first_bad;
} range_check;

/* The usual case, written without a branch so that it is vectorised. */
static bool all_in_range(const int32_t *values, int64_t count, int32_t low, int32_t high) {
    int outside = 0;
    for (int64_t i = 0; i < count; i++)
        outside |= (values[i] < low) | (values[i] > high);
    return !outside;
}

static void check_piece(void *context, int64_t piece, int thread) {
    (void)thread;
    range_check *check = context;
    const tpk_array *array = check->array;
    const value_range allowed = check->allowed;
    const int64_t first = piece * PIECE_ELEMENTS, end = min64(first + PIECE_ELEMENTS, check->elements);
    if (array->dtype == TPK_INT32 &&
        all_in_range((const int32_t *)array->data + first, end - first, allowed.low, allowed.high))
        return;
    for (int64_t i = first; i < end; i++) {
        const double value = tpk_element(array->data, array->dtype, i);
        if (!(value < allowed.low || value > allowed.high) && (!allowed.whole || value == trunc(value)))
            continue;
        for (int64_t known = check->first_bad; i < known;)
            if (atomic_compare_exchange_weak(&check->first_bad, &known, i))
                break;
        return;
    }
}

int64_t tpk_find_outside(thread_pool *pool, const tpk_array *array, value_range allowed) {
    const int64_t elements = tpk_shape_elements(&array->shape);
    range_check check = {array, elements, allowed, elements};
    tpk_pool_run(pool, check_piece, &check, ceil_div(elements, PIECE_ELEMENTS), (double)elements);
    return check.first_bad < elements ? check.first_bad : -1;
}

typedef struct {
    const tpk_array *array;
    row_selection rows;
    int64_t padded_rows, width, rows_per_piece;
    ir_element element;
    char *staging;
} row_feed;

static const char *row_address(const row_feed *feed, int64_t i) {
    const int64_t row = feed->rows.order ? feed->rows.order[feed->rows.first + i] : feed->rows.first + i;
    return (const char *)feed->array->data + (size_t)(row * feed->width) * tpk_dtype_size(feed->array->dtype);
}

static void feed_piece(void *context, int64_t piece, int thread) {
    (void)thread;
    const row_feed *feed = context;
    const int64_t first = piece * feed->rows_per_piece,
                  end = min64(first + feed->rows_per_piece, feed->padded_rows);
    for (int64_t i = first; i < end; i++) {
        void *row = feed->staging + i * feed->width * IR_ELEMENT_BYTES;
        const char *source = row_address(feed, min64(i, feed->rows.count - 1));
        if (feed->element == IR_I32)
            tpk_to_int32(row, source, feed->array->dtype, feed->width);
        else
            tpk_to_float32(row, source, feed->array->dtype, feed->width);
    }
}

const void *tpk_feed_rows(thread_pool *pool, const tpk_array *array, row_selection rows, int64_t padded_rows,
                          ir_element element, void *staging) {
    const int64_t width = row_elements(&array->shape);
    row_feed feed = {array, rows, padded_rows, width, ceil_div(PIECE_ELEMENTS, width), element, staging};
    if (!rows.order && rows.count == padded_rows &&
        array->dtype == (element == IR_I32 ? TPK_INT32 : TPK_FLOAT32))
        return row_address(&feed, 0);
    tpk_pool_run(pool, feed_piece, &feed, ceil_div(padded_rows, feed.rows_per_piece),
                 (double)(padded_rows * width));
    return staging;
}
