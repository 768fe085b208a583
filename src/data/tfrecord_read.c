/* The records of TFRecord files, as a dataset. */
#include <string.h>

#include "base/stored_numbers.h"
#include "base/unused.h"
#include "data/stage.h"
#include "data/tfrecord_frame.h"
#include "files/stream.h"
#include "tpukeras/tfrecord.h"

typedef struct {
    tpk_dataset base;
    shared_bytes *path;
} file_stage;

typedef struct {
    cursor base;
    stream *file;
    bool compressed;
    enum { AT_RECORD, LOST, AT_END } state;
} file_cursor;

static bool is_header(const char *bytes) {
    const uint32_t checksum = frame_checksum(bytes, LENGTH_BYTES);
    return memcmp(bytes + LENGTH_BYTES, &checksum, CHECKSUM_BYTES) == 0;
}

/* A length may look like either signature, so a sound header comes first. */
static bool is_compressed(const char *bytes, size_t size) {
    if (size < 2 || (size >= HEADER_BYTES && is_header(bytes)))
        return false;
    const unsigned first = (unsigned char)bytes[0], both = first << 8 | (unsigned char)bytes[1];
    return both == 0x1f8b || (first == 0x78 && both % 31 == 0);
}

static tpk_status open_file(file_cursor *self, const char *path) {
    const char *bytes = NULL;
    size_t size = 0;
    TPK_TRY(tpk_stream_open(path, 0, &self->file));
    TPK_TRY(tpk_stream_peek(self->file, HEADER_BYTES, &bytes, &size));
    self->compressed = is_compressed(bytes, size);
    return self->compressed ? tpk_stream_inflate(self->file) : TPK_OK;
}

/* Goes to the next sound header, or the end. Other bytes pass for one once in 2^32 places. */
static tpk_status find_header(stream *file) {
    for (;;) {
        const char *bytes = NULL;
        size_t size = 0, at = 0;
        TPK_TRY(tpk_stream_peek(file, HEADER_BYTES, &bytes, &size));
        if (size < HEADER_BYTES)
            return tpk_stream_skip(file, (int64_t)size);
        while (at + HEADER_BYTES <= size && !is_header(bytes + at))
            at++;
        TPK_TRY(tpk_stream_skip(file, (int64_t)at));
        if (at + HEADER_BYTES <= size)
            return TPK_OK;
    }
}

/* A file may be far shorter than a length in it claims, so the room for a large record grows as it fills. */
static tpk_status read_claimed(stream *file, size_t length, shared_bytes **record, size_t *got) {
    enum { FIRST_BYTES = 16 << 20, GROWTH = 4 };
    for (size_t room = FIRST_BYTES;; room *= GROWTH) {
        shared_bytes *larger = tpk_bytes_new(room < length ? room : length);
        if (!larger)
            return TPK_OUT_OF_MEMORY();
        if (*record)
            memcpy(bytes_of(larger), bytes_of(*record), *got);
        tpk_bytes_free(*record);
        *record = larger;
        size_t more = 0;
        TPK_TRY(tpk_stream_read(file, bytes_of(larger) + *got, larger->size - *got, &more));
        *got += more;
        if (*got == length || *got < room)
            return TPK_OK;
    }
}

/* The caller frees `*record`, even after a failure. */
static tpk_status read_body(file_cursor *self, size_t length, shared_bytes **record) {
    uint32_t checksum = 0;
    size_t got = 0, more = 0;
    TPK_TRY(read_claimed(self->file, length, record, &got));
    TPK_TRY(tpk_stream_read(self->file, &checksum, CHECKSUM_BYTES, &more));
    if (got + more < length + CHECKSUM_BYTES)
        return TPK_FAIL(TPK_ERROR_FORMAT, "the file is cut short, with %zu of this record's %zu bytes",
                        HEADER_BYTES + got + more, HEADER_BYTES + length + CHECKSUM_BYTES);
    self->state = AT_RECORD;
    return checksum == frame_checksum(bytes_of(*record), length)
               ? TPK_OK
               : TPK_FAIL(TPK_ERROR_FORMAT, "its data does not match its checksum");
}

/* Adds nothing at the end of the file. A failure leaves the state AT_END, unless more may be read. */
static tpk_status read_record(file_cursor *self, tpk_item *item) {
    const bool lost = self->state == LOST;
    const char *header = NULL;
    size_t size = 0;
    self->state = AT_END;
    const tpk_status found = lost ? find_header(self->file) : TPK_OK;
    item->origin.place = tpk_stream_offset(self->file);
    TPK_TRY(found);
    TPK_TRY(tpk_stream_peek(self->file, HEADER_BYTES, &header, &size));
    if (size < HEADER_BYTES)
        return size == 0 ? TPK_OK
                         : TPK_FAIL(TPK_ERROR_FORMAT, "the file is cut short, within this record's header");
    if (!is_header(header)) {
        self->state = LOST;
        return TPK_FAIL(TPK_ERROR_FORMAT, "its length does not match its checksum%s",
                        item->origin.place == 0 ? ", so this may not be a TFRecord file" : "");
    }
    const uint64_t length = little_endian((const uint8_t *)header, LENGTH_BYTES);
    TPK_TRY(tpk_stream_skip(self->file, HEADER_BYTES));
    if (length > MAX_RECORD_BYTES) {
        self->state = LOST;
        return TPK_FAIL(TPK_ERROR_FORMAT, "it claims %llu bytes; the limit is %d", (unsigned long long)length,
                        MAX_RECORD_BYTES);
    }
    shared_bytes *record = NULL;
    tpk_status status = read_body(self, length, &record);
    if (status == TPK_OK)
        status = tpk_item_add_string(item, record);
    tpk_bytes_free(record);
    return status;
}

static tpk_status next_record(cursor *base, tpk_item **item) {
    file_cursor *self = (file_cursor *)base;
    shared_bytes *path = ((const file_stage *)base->stage)->path;
    if (self->state == AT_END)
        return TPK_OK;
    if (!self->file)
        TPK_TRY(open_file(self, bytes_of(path)));
    TPK_TRY(tpk_item_new(item));
    (*item)->origin = (item_origin){
        tpk_bytes_share(path), self->compressed ? "record at decompressed offset" : "record at offset", 0};
    const tpk_status status = read_record(self, *item);
    if (status == TPK_ERROR_FORMAT) {
        tpk_item_spoil(*item, status);
        return TPK_OK;
    }
    if ((*item)->count == 0) {
        tpk_item_free(*item);
        *item = NULL;
    }
    return status;
}

static void close_file(cursor *self) {
    tpk_stream_close(((file_cursor *)self)->file);
}

static void release_path(tpk_dataset *self) {
    tpk_bytes_free(((file_stage *)self)->path);
}

static const stage_class file_class = {
    .name = "tfrecord",
    .size = sizeof(file_stage),
    .cursor_size = sizeof(file_cursor),
    .next = next_record,
    .close = close_file,
    .release = release_path,
};

static tpk_status set_path(file_stage *self, const tpk_item *name) {
    TPK_TRY(tpk_check_string_item(name, "a path"));
    self->path = tpk_bytes_copy(name->arrays->data, tpk_array_bytes(name->arrays));
    return self->path ? TPK_OK : TPK_OUT_OF_MEMORY();
}

static tpk_dataset *records_of(const tpk_item *name, void *user_data UNUSED) {
    tpk_dataset *made = tpk_source_new(&file_class);
    return TPK_CONFIGURE(made, set_path((file_stage *)made, name));
}

tpk_dataset *tpk_dataset_read_tfrecord(tpk_dataset *files, const tpk_tfrecord_options *options) {
    tpk_tfrecord_options given;
    tpk_status status = tpk_read_options(&given, sizeof given, options, "tpk_tfrecord_options");
    if (status == TPK_OK)
        status = tpk_check_between(given.num_parallel_reads, 0, MAX_CYCLE_LENGTH, "num_parallel_reads");
    if (status != TPK_OK)
        return tpk_stage_refuse(&file_class, files, status);
    return tpk_dataset_interleave(files, records_of,
                                  TPK_OPTS(interleave, .cycle_length = max64(given.num_parallel_reads, 1)));
}
