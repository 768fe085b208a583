/* Encoded reviews without their padding. */
#include "loaders/reviews.h"

#include <string.h>

#include "base/memory.h"

size_t tpk_packed_id_bytes(int64_t vocabulary_size) {
    return vocabulary_size <= UINT16_MAX + 1 ? sizeof(uint16_t) : sizeof(int32_t);
}

tpk_status tpk_packed_split_allocate(packed_split *split) {
    split->labels = tpk_allocate(split->rows, sizeof *split->labels);
    split->lengths = tpk_allocate(split->rows, sizeof *split->lengths);
    split->ids = tpk_allocate_aligned(split->id_count, split->id_bytes);
    return split->labels && split->lengths && split->ids ? TPK_OK : TPK_OUT_OF_MEMORY();
}

void tpk_packed_split_set(packed_split *split, size_t index, int32_t id) {
    if (split->id_bytes == sizeof(uint16_t))
        ((uint16_t *)split->ids)[index] = (uint16_t)id;
    else
        ((int32_t *)split->ids)[index] = id;
}

uint32_t tpk_packed_split_largest_id(const packed_split *split) {
    const uint16_t *narrow = split->ids;
    const uint32_t *wide = split->ids;
    uint16_t largest_narrow = 0;
    uint32_t largest_wide = 0;
    if (split->id_bytes == sizeof *narrow)
        for (size_t i = 0; i < split->id_count; i++)
            largest_narrow = narrow[i] > largest_narrow ? narrow[i] : largest_narrow;
    else
        for (size_t i = 0; i < split->id_count; i++)
            largest_wide = wide[i] > largest_wide ? wide[i] : largest_wide;
    return largest_narrow | largest_wide;
}

void tpk_packed_split_unpack(const packed_split *split, size_t maxlen, int32_t *x) {
    size_t first = 0;
    for (size_t row = 0; row < split->rows; row++) {
        const size_t length = split->lengths[row];
        int32_t *out = x + (row + 1) * maxlen - length;
        if (split->id_bytes == sizeof(uint16_t))
            for (size_t i = 0; i < length; i++)
                out[i] = ((const uint16_t *)split->ids)[first + i];
        else
            memcpy(out, (const int32_t *)split->ids + first, length * sizeof *out);
        first += length;
    }
}

void tpk_packed_reviews_clear(packed_reviews *reviews) {
    tpk_vocabulary_free(reviews->vocabulary);
    for (int i = 0; i < SPLIT_COUNT; i++) {
        tpk_release(reviews->splits[i].labels);
        tpk_release(reviews->splits[i].lengths);
        tpk_release(reviews->splits[i].ids);
    }
    *reviews = (packed_reviews){0};
}
