/* State to bytes and back. One function describes a part of the state for both directions, so the two cannot
 * disagree. Numbers are stored as a little-endian machine has them. */
#ifndef TPK_FIT_STATE_STREAM_H
#define TPK_FIT_STATE_STREAM_H

#include "base/byte_buffer.h"

/* A zeroed stream writes. It keeps its first error, and does nothing after it. */
typedef struct {
    bool reads;
    byte_buffer written;
    const char *next; /* These two are what is left to read. */
    size_t left;
    tpk_status status;
} state_stream;

static inline state_stream stream_of(const void *bytes, size_t size) {
    return (state_stream){.reads = true, .next = bytes, .left = size};
}

void tpk_transfer_bytes(state_stream *state, void *bytes, size_t size);
void tpk_transfer_flag(state_stream *state, bool *flag);

/* For an integer or a double of a fixed width. */
#define TRANSFER(state, number) tpk_transfer_bytes(state, &(number), sizeof(number))

/* Bytes after their count. Reading gives a view of the stream's, which is empty after an error. */
void tpk_transfer_block(state_stream *state, const void **bytes, size_t *size);

/* Makes the block that was written at `start` take in all that has been written since. */
void tpk_extend_block(state_stream *state, size_t start);

/* Fails the stream unless what it has read makes sense. */
void tpk_transfer_expect(state_stream *state, bool makes_sense);

#endif
