/* The bytes that a gzip or zlib source decompresses to. */
#include <string.h>

#include "files/byte_source.h"
#include "files/stream.h"
#include "files/zlib_memory.h"

enum { GZIP_OR_ZLIB = MAX_WBITS + 32 };

typedef struct {
    byte_source source;
    byte_source *inner;
    const char *path;
    z_stream zlib;
    bool between_members;
    unsigned char packed[STREAM_BUFFER_BYTES];
} inflater;

static tpk_status refill(inflater *self) {
    size_t got = 0;
    const tpk_status status = self->inner->read(self->inner, self->packed, sizeof self->packed, &got);
    self->zlib.next_in = self->packed;
    self->zlib.avail_in = (unsigned)got;
    return status;
}

static tpk_status read_inflated(byte_source *source, void *bytes, size_t size, size_t *got) {
    inflater *self = (inflater *)source;
    z_stream *zlib = &self->zlib;
    zlib->next_out = bytes;
    const unsigned room = zlib->avail_out = size < ZLIB_PIECE_BYTES ? (unsigned)size : ZLIB_PIECE_BYTES;
    for (*got = 0; *got == 0;) {
        if (zlib->avail_in == 0)
            TPK_TRY(refill(self));
        if (self->between_members && zlib->avail_in == 0)
            return TPK_OK;
        if (self->between_members && zlib->next_in[0] == 0) { /* Padding, which gzip also allows. */
            zlib->next_in++;
            zlib->avail_in--;
            continue;
        }
        const int result = inflate(zlib, Z_NO_FLUSH);
        *got = room - zlib->avail_out;
        self->between_members = result == Z_STREAM_END;
        if (self->between_members)
            inflateReset(zlib);
        else if (result == Z_MEM_ERROR)
            return *got = 0, TPK_OUT_OF_MEMORY();
        else if (result != Z_OK && *got == 0) /* zlib repeats it, so the bytes before an error go first. */
            return TPK_FAIL(TPK_ERROR_FORMAT, "%s: its compressed data is %s%s", self->path,
                            result == Z_BUF_ERROR ? "cut short" : "damaged: ", zlib->msg ? zlib->msg : "");
    }
    return TPK_OK;
}

static void close_inflater(byte_source *source) {
    inflater *self = (inflater *)source;
    inflateEnd(&self->zlib);
    self->inner->close(self->inner);
    tpk_release(self);
}

tpk_status tpk_wrap_in_inflater(const char *path, const void *start, size_t size, byte_source **source) {
    inflater *self = tpk_allocate(1, sizeof *self);
    if (!self)
        return TPK_OUT_OF_MEMORY();
    self->zlib = new_z_stream();
    if (inflateInit2(&self->zlib, GZIP_OR_ZLIB) != Z_OK) {
        tpk_release(self);
        return TPK_OUT_OF_MEMORY();
    }
    self->source = (byte_source){read_inflated, close_inflater};
    self->inner = *source;
    self->path = path;
    self->zlib.next_in = memcpy(self->packed, start, size);
    self->zlib.avail_in = (unsigned)size;
    *source = &self->source;
    return TPK_OK;
}
