/* From a path or bytes to the reader of its container, and from each writer to the disk. */
#include "formats/keras_file.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/config_json.h"
#include "base/memory.h"
#include "files/output_stream.h"
#include "files/stream.h"
#include "formats/file_kind.h"
#include "formats/flat_file.h"
#include "formats/isolation.h"
#include "formats/seal.h"
#include "tpukeras/remote.h"

typedef struct {
    const char *name;
    const char *directory; /* Of a SavedModel; NULL for a file. */
    const uint8_t *bytes;
    size_t size; /* Of the bytes, or of the directory's files. */
    file_kind kind;
} input;

tpk_status tpk_check_format_version(int64_t version) {
    if (version < 1 || version > FORMAT_VERSION)
        return TPK_FAIL(version < 1 ? TPK_ERROR_FORMAT : TPK_ERROR_UNSUPPORTED,
                        "it has format version %" PRId64 ", and libtpukeras %s reads version %d", version,
                        TPK_VERSION, FORMAT_VERSION);
    return TPK_OK;
}

static tpk_status parse_json(const uint8_t *bytes, size_t size, parsed_file *parsed) {
    const size_t start = tpk_byte_order_mark(bytes, size);
    if (memchr(bytes, 0, size))
        return TPK_FAIL(TPK_ERROR_FORMAT, "it starts as JSON does, but has a zero byte");
    TPK_TRY(tpk_check_json_size((const char *)bytes + start, size - start, "the model config"));
    char *text = tpk_arena_allocate(&parsed->file.memory, size - start + 1, 1);
    if (!text)
        return TPK_OUT_OF_MEMORY();
    parsed->file.container = CONTAINER_JSON;
    parsed->file.model_config = memcpy(text, bytes + start, size - start);
    return TPK_OK;
}

static tpk_status parse(const input *from, parsed_file *parsed) {
    static tpk_status (*const parsers[])(const uint8_t *, size_t, parsed_file *) = {
        [FILE_HDF5] = tpk_parse_keras_h5, [FILE_ZIP] = tpk_parse_keras_zip, [FILE_JSON] = parse_json};
    if (from->directory)
        return tpk_read_saved_model(from->directory, &parsed->file);
    return parsers[from->kind](from->bytes, from->size, parsed);
}

static tpk_status parse_and_flatten(const void *from, byte_block *reply) {
    parsed_file parsed = {0};
    tpk_status status = parse(from, &parsed);
    if (status == TPK_OK)
        status = tpk_flatten_file(&parsed, reply);
    tpk_arena_clear(&parsed.file.memory);
    return status;
}

/* The defaults leave room for float16 that doubles, its flat copy, and a slow and busy machine. */
static tpk_status parse_in_child(const input *from, read_limits limits, parsed_file *parsed) {
    if (limits.memory_bytes == 0)
        limits.memory_bytes = (UINT64_C(1) << 30) + 16 * (uint64_t)from->size;
    if (limits.seconds == 0)
        limits.seconds = 20 + (double)from->size / 2e6;
    byte_block flat = {0};
    TPK_TRY(tpk_run_isolated(parse_and_flatten, from, limits, &parsed->file.memory, &flat));
    return tpk_unflatten_file(flat.bytes, flat.size, parsed);
}

static tpk_status read_input(const input *from, read_limits limits, parsed_file *parsed) {
    const tpk_status status = limits.isolate ? parse_in_child(from, limits, parsed) : parse(from, parsed);
    /* SavedModel's reader names the file at fault itself. */
    if (status != TPK_OK && !(from->directory && strstr(tpk_last_error(), from->directory)))
        tpk_set_error("cannot load %s: %s", from->name, tpk_last_error());
    return status;
}

static tpk_status read_bytes(const char *name, const void *bytes, size_t size, read_limits limits,
                             parsed_file *parsed) {
    input from = {.name = name, .bytes = bytes, .size = size};
    bool is_sealed = false;
    TPK_TRY(tpk_check_seal(name, bytes, size, &is_sealed));
    TPK_TRY(tpk_find_file_kind(name, bytes, size, &from.kind));
    TPK_TRY(read_input(&from, limits, parsed));
    if (parsed->is_ours && !is_sealed)
        tpk_warn(false,
                 "%s was saved by libtpukeras but has lost its checksum, so it was not verified: another "
                 "program has changed it, or its end was cut off",
                 name);
    return TPK_OK;
}

/* The bytes of the files directly in `path`, which is relative to `parent`. */
static size_t folder_bytes(int parent, const char *path) {
    const int descriptor = openat(parent, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    DIR *entries = fdopendir(descriptor);
    if (!entries) {
        close(descriptor);
        return 0;
    }
    size_t total = 0;
    struct stat info;
    for (const struct dirent *entry = readdir(entries); entry; entry = readdir(entries))
        if (fstatat(descriptor, entry->d_name, &info, 0) == 0 && S_ISREG(info.st_mode))
            total += (size_t)info.st_size;
    closedir(entries);
    return total;
}

static bool is_saved_model(const char *path, size_t *size) {
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return false;
    const bool found = faccessat(folder, "saved_model.pb", F_OK, 0) == 0 ||
                       faccessat(folder, "keras_metadata.pb", F_OK, 0) == 0;
    if (found)
        *size = folder_bytes(folder, ".") + folder_bytes(folder, "variables");
    close(folder);
    return found;
}

static tpk_status read_source(file_source source, read_limits limits, parsed_file *parsed) {
    const char *name = source.name ? source.name : source.path ? source.path : "the file in memory";

    if (!source.path && !source.bytes && source.size > 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "cannot load %s: its bytes are NULL", name);
    if (!source.path)
        return read_bytes(name, source.bytes, source.size, limits, parsed);
    size_t size = 0;
    if (is_saved_model(source.path, &size))
        return read_input(&(input){.name = name, .directory = source.path, .size = size}, limits, parsed);
    void *bytes = NULL;
    const tpk_status read = tpk_read_path(source.path, &bytes, &size);
    if (read == TPK_ERROR_NOT_FOUND && tpk_path_is_remote(source.path) &&
        !strchr(strrchr(source.path, '/'), '.'))
        tpk_set_error("%s; if it is a SavedModel's directory, copy it here first", tpk_last_error());
    struct stat info;
    if (read == TPK_ERROR_IO && stat(source.path, &info) == 0 && S_ISDIR(info.st_mode))
        tpk_set_error("%s; a SavedModel's would have a saved_model.pb", tpk_last_error());
    TPK_TRY(read);
    const tpk_status status = read_bytes(name, bytes, size, limits, parsed);
    tpk_release(bytes);
    return status;
}

tpk_status tpk_read_keras_file(file_source source, read_limits limits, keras_file *file) {
    parsed_file parsed = {0};
    const tpk_status status = read_source(source, limits, &parsed);
    if (status != TPK_OK)
        tpk_arena_clear(&parsed.file.memory);
    *file = status == TPK_OK ? parsed.file : (keras_file){0};
    return status;
}

/* Leaves room for the seal at the end. */
static tpk_status build(const keras_file *file, byte_block *block) {
    if (file->container == CONTAINER_KERAS)
        return tpk_build_keras_zip(file, block);
    if (file->container != CONTAINER_H5 && file->container != CONTAINER_WEIGHTS_H5)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "only .h5, .weights.h5 and .keras files can be written");
    TPK_TRY(tpk_build_keras_h5(file, block));
    uint8_t *longer = tpk_reallocate(block->bytes, block->size + SEAL_BYTES, 1);
    if (!longer)
        return TPK_OUT_OF_MEMORY();
    *block = (byte_block){longer, block->size + SEAL_BYTES};
    return TPK_OK;
}

tpk_status tpk_write_keras_file_with(path_writer put, const char *path, const keras_file *file) {
    byte_block block = {0};
    tpk_status status = build(file, &block);
    if (status == TPK_OK) {
        tpk_write_seal(block.bytes, block.size);
        status = put(path, block.bytes, block.size);
    } else {
        tpk_set_error("cannot save %s: %s", path, tpk_last_error());
    }
    tpk_release(block.bytes);
    return status;
}

tpk_status tpk_write_keras_file(const char *path, const keras_file *file) {
    return tpk_write_keras_file_with(tpk_write_path, path, file);
}
