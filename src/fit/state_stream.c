/* State to bytes and back. */
#include "fit/state_stream.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "checkpoints are little-endian");

void tpk_transfer_expect(state_stream *state, bool makes_sense) {
    if (state->status == TPK_OK && !makes_sense)
        state->status = TPK_FAIL(TPK_ERROR_FORMAT, "its contents are not those of a checkpoint of this run");
}

/* NULL if there are fewer. */
static const char *take(state_stream *state, size_t size) {
    tpk_transfer_expect(state, size <= state->left);
    if (state->status != TPK_OK)
        return NULL;
    state->next += size;
    state->left -= size;
    return state->next - size;
}

static void put(state_stream *state, const void *bytes, size_t size) {
    if (state->status == TPK_OK)
        state->status = append_bytes(&state->written, bytes, size);
}

void tpk_transfer_bytes(state_stream *state, void *bytes, size_t size) {
    const char *stored = state->reads ? take(state, size) : NULL;
    if (stored && size > 0)
        memcpy(bytes, stored, size);
    if (!state->reads)
        put(state, bytes, size);
}

void tpk_transfer_flag(state_stream *state, bool *flag) {
    uint8_t byte = *flag;
    TRANSFER(state, byte);
    *flag = byte != 0;
}

void tpk_transfer_block(state_stream *state, const void **bytes, size_t *size) {
    uint64_t count = *size;
    TRANSFER(state, count);
    if (!state->reads) {
        put(state, *bytes, *size);
        return;
    }
    *bytes = take(state, count);
    *size = *bytes ? count : 0;
}

void tpk_extend_block(state_stream *state, size_t start) {
    const uint64_t count = state->written.size - start - sizeof count;
    memcpy(state->written.bytes + start, &count, sizeof count);
}
