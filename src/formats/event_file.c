/* TensorBoard's event files: TFRecords of Event messages, of which the first gives the version. */
#include "formats/event_file.h"

#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/byte_buffer.h"
#include "base/clock.h"
#include "base/sizes.h"
#include "base/text.h"
#include "data/tfrecord_frame.h"
#include "events.pb-c.h"
#include "files/folders.h"
#include "files/output_stream.h"
#include "files/stream.h"
#include "tpukeras/remote.h"

#define NAME_PREFIX "events.out.tfevents."
enum { BUCKETS = 30 };

struct event_file {
    char path[PATH_MAX];
    FILE *local;
    byte_buffer records, tag;
    size_t uploaded;
    double next_upload;
};

static double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static tpk_status add_event(event_file *file, TpkBoard__Event *event) {
    event->wall_time = wall_seconds();
    const size_t size = tpk_board__event__get_packed_size(event);
    TPK_TRY(reserve_bytes(&file->records, HEADER_BYTES + size + CHECKSUM_BYTES));
    uint8_t *header = (uint8_t *)file->records.bytes + file->records.size, *message = header + HEADER_BYTES;
    tpk_board__event__pack(event, message);
    memcpy(header, &(uint64_t){htole64(size)}, LENGTH_BYTES);
    memcpy(header + LENGTH_BYTES, &(uint32_t){frame_checksum(header, LENGTH_BYTES)}, CHECKSUM_BYTES);
    memcpy(message + size, &(uint32_t){frame_checksum(message, size)}, CHECKSUM_BYTES);
    file->records.size += HEADER_BYTES + size + CHECKSUM_BYTES;
    return TPK_OK;
}

static tpk_status add_value(event_file *file, event_tag tag, int64_t step, TpkBoard__Value *value) {
    file->tag.size = 0;
    TPK_TRY(append_bytes(&file->tag, tag.prefix, strlen(tag.prefix)));
    TPK_TRY(append_bytes(&file->tag, tag.name, strlen(tag.name)));
    TPK_TRY(append_bytes(&file->tag, tag.suffix, strlen(tag.suffix)));
    value->tag = (ProtobufCBinaryData){file->tag.size, (uint8_t *)file->tag.bytes};
    TpkBoard__Summary summary = TPK_BOARD__SUMMARY__INIT;
    summary.n_values = 1;
    summary.values = &value;
    TpkBoard__Event event = TPK_BOARD__EVENT__INIT;
    event.step = step;
    event.summary = &summary;
    return add_event(file, &event);
}

tpk_status tpk_add_scalar(event_file *file, event_tag tag, int64_t step, double value) {
    TpkBoard__Value scalar = TPK_BOARD__VALUE__INIT;
    scalar.has_simple_value = true;
    scalar.simple_value = (float)value;
    return add_value(file, tag, step, &scalar);
}

tpk_status tpk_add_histogram(event_file *file, event_tag tag, int64_t step, const float *values,
                             int64_t count) {
    TpkBoard__Histogram histogram = TPK_BOARD__HISTOGRAM__INIT;
    for (int64_t i = 0; i < count; i++) {
        const double value = (double)values[i];
        if (!isfinite(value))
            continue;
        histogram.min = histogram.count > 0 && histogram.min < value ? histogram.min : value;
        histogram.max = histogram.count > 0 && histogram.max > value ? histogram.max : value;
        histogram.count++;
        histogram.sum += value;
        histogram.sum_squares += value * value;
    }
    const double width = (histogram.max - histogram.min) / BUCKETS;
    double limits[BUCKETS], buckets[BUCKETS] = {0};
    for (int i = 0; i < BUCKETS; i++)
        limits[i] = histogram.min + (i + 1) * width;
    for (int64_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            buckets[width > 0 ? min64((int64_t)(((double)values[i] - histogram.min) / width), BUCKETS - 1)
                              : 0]++;
    histogram.n_limits = histogram.n_buckets = width > 0 ? BUCKETS : 1;
    histogram.limits = limits;
    histogram.buckets = buckets;
    TpkBoard__Value value = TPK_BOARD__VALUE__INIT;
    value.histogram = &histogram;
    return add_value(file, tag, step, &value);
}

static tpk_status fail_to_write(const event_file *file) {
    return TPK_FAIL(TPK_ERROR_IO, "cannot write %s: %s", file->path, strerror(errno));
}

tpk_status tpk_event_file_flush(event_file *file, bool finally) {
    if (!file || file->records.size == file->uploaded)
        return TPK_OK;
    const size_t size = file->records.size;
    if (file->local) {
        file->records.size = 0;
        return fwrite(file->records.bytes, 1, size, file->local) == size && fflush(file->local) == 0
                   ? TPK_OK
                   : fail_to_write(file);
    }
    if (!finally && monotonic_seconds() < file->next_upload)
        return TPK_OK;
    file->uploaded = size;
    const tpk_status status = tpk_write_path(file->path, file->records.bytes, size);
    file->next_upload = monotonic_seconds() + REMOTE_REFRESH_SECONDS;
    return status;
}

static tpk_status set_path(event_file *file, const char *log_dir, const char *run, const char *name) {
    const char *slash = log_dir[strlen(log_dir) - 1] == '/' ? "" : "/";
    return snprintf(file->path, PATH_MAX, "%s%s%s/%s", log_dir, slash, run, name) < PATH_MAX
               ? TPK_OK
               : TPK_FAIL(TPK_ERROR_IO, "the path is too long: %s", log_dir);
}

/* TensorBoard reads a folder's files in the order of their names. */
static tpk_status start_file(event_file *file, const char *log_dir, const char *run) {
    static _Atomic unsigned serial;
    char host[HOST_NAME_MAX + 1] = "", version[] = "brain.Event:2";
    gethostname(host, sizeof host - 1);
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, NAME_PREFIX "%010lld.%s.%ld.%06u", (long long)wall_seconds(), host,
             (long)getpid(), serial++);
    TPK_TRY(set_path(file, log_dir, run, name));
    TPK_TRY(tpk_make_parents(file->path));
    if (!tpk_path_is_remote(file->path)) {
        file->local = fopen(file->path, "wxe");
        if (!file->local)
            return fail_to_write(file);
    }
    TpkBoard__Event event = TPK_BOARD__EVENT__INIT;
    event.file_version = version;
    TPK_TRY(add_event(file, &event));
    return tpk_event_file_flush(file, true);
}

static tpk_status continue_remote(event_file *file, uint64_t size) {
    void *bytes = NULL;
    size_t found = 0;
    TPK_TRY(tpk_read_path(file->path, &bytes, &found));
    const tpk_status status = found < size ? TPK_ERROR_NOT_FOUND : append_bytes(&file->records, bytes, size);
    tpk_release(bytes);
    file->uploaded = file->records.size;
    return status;
}

/* TPK_ERROR_NOT_FOUND if it is gone or too short. The records that are dropped will come again at the same
 * offsets, so a TensorBoard that has read them goes on from where it is. */
static tpk_status continue_file(event_file *file, const char *log_dir, const char *run,
                                const event_mark *mark) {
    struct stat info;
    if (!starts_with(mark->name, NAME_PREFIX) || strchr(mark->name, '/'))
        return TPK_ERROR_NOT_FOUND;
    TPK_TRY(set_path(file, log_dir, run, mark->name));
    if (tpk_path_is_remote(file->path))
        return continue_remote(file, mark->size);
    if (stat(file->path, &info) != 0 || (uint64_t)info.st_size < mark->size)
        return TPK_ERROR_NOT_FOUND;
    file->local = truncate(file->path, (off_t)mark->size) == 0 ? fopen(file->path, "ae") : NULL;
    return file->local ? TPK_OK : fail_to_write(file);
}

tpk_status tpk_event_file_mark(event_file *file, event_mark *mark) {
    struct stat info = {.st_size = (off_t)file->records.size};
    TPK_TRY(tpk_event_file_flush(file, true));
    if (file->local && (fsync(fileno(file->local)) != 0 || fstat(fileno(file->local), &info) != 0))
        return fail_to_write(file);
    *mark = (event_mark){.size = (uint64_t)info.st_size};
    snprintf(mark->name, sizeof mark->name, "%s", strrchr(file->path, '/') + 1);
    return TPK_OK;
}

tpk_status tpk_event_file_open(const char *log_dir, const char *run, event_file **opened) {
    return tpk_event_file_reopen(log_dir, run, &(event_mark){.size = 0}, opened);
}

tpk_status tpk_event_file_reopen(const char *log_dir, const char *run, const event_mark *mark,
                                 event_file **opened) {
    event_file *file = tpk_allocate(1, sizeof *file);
    if (!file)
        return TPK_OUT_OF_MEMORY();
    tpk_status status = continue_file(file, log_dir, run, mark);
    if (status == TPK_ERROR_NOT_FOUND)
        status = start_file(file, log_dir, run);
    if (status == TPK_OK)
        *opened = file;
    else
        tpk_event_file_free(file);
    return status;
}

void tpk_event_file_free(event_file *file) {
    if (!file)
        return;
    if (file->local)
        fclose(file->local);
    tpk_release(file->records.bytes);
    tpk_release(file->tag.bytes);
    tpk_release(file);
}
