/* .npz files, which are zip archives of .npy files, with libarchive. */
#include "tpukeras/npz.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "base/arena.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/text.h"
#include "base/unused.h"
#include "files/libarchive.h"
#include "files/npy_header.h"
#include "files/output_stream.h"
#include "files/stream.h"

/* Deflate shrinks nothing by more than this, so a member that declares more is damaged. */
enum { MAX_EXPANSION = 1032, MAX_NAME_BYTES = 1000 };

static const char ENDING[] = ".npy";

struct tpk_npz {
    const char *path;
    void *bytes;
    size_t size;
    const char **names;
    size_t count;
    arena memory;
};

/* libarchive converts names to and from the thread's locale, so an archive is open under a UTF-8 one. */
typedef struct {
    struct archive *zip;
    locale_t utf8, callers;
} open_archive;

static open_archive begin(struct archive *zip) {
    const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    return (open_archive){zip, utf8, uselocale(utf8)};
}

static void end(open_archive archive) {
    tpk_libarchive.free(archive.zip);
    uselocale(archive.callers);
    if (archive.utf8)
        freelocale(archive.utf8);
}

static const char *reason(struct archive *zip) {
    return tpk_libarchive.error_string(zip) ? tpk_libarchive.error_string(zip) : "no reason is given";
}

static tpk_status fail_in_zip(struct archive *zip) {
    return TPK_FAIL(TPK_ERROR_FORMAT, "the archive is truncated or damaged (%.*s)",
                    (int)strcspn(reason(zip), "\n"), reason(zip));
}

static tpk_status start_reading(const tpk_npz *npz, struct archive *zip) {
    if (!zip || tpk_libarchive.read_support_format_zip_seekable(zip) != ARCHIVE_OK)
        return TPK_OUT_OF_MEMORY();
    return tpk_libarchive.read_open_memory(zip, npz->bytes, npz->size) == ARCHIVE_OK ? TPK_OK
                                                                                     : fail_in_zip(zip);
}

/* Passes over members that are not arrays. `*length` is that of the name without its ending; 0 at the end. */
static tpk_status next_array(struct archive *zip, struct archive_entry **entry, size_t *length) {
    for (*length = 0; *length == 0;) {
        const int result = tpk_libarchive.read_next_header(zip, entry);
        if (result == ARCHIVE_EOF)
            return TPK_OK;
        const char *name = result >= ARCHIVE_WARN ? tpk_libarchive.entry_pathname(*entry) : NULL;
        if (!name)
            return fail_in_zip(zip);
        if (ends_with(name, ENDING))
            *length = strlen(name) - strlen(ENDING);
    }
    return TPK_OK;
}

static tpk_status list_arrays(tpk_npz *npz, struct archive *zip) {
    if (npz->size < 2 || memcmp(npz->bytes, "PK", 2) != 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "not an .npz file: it is %s",
                        npz->size == 0 ? "empty"
                        : npz->size > NPY_MAGIC_BYTES && memcmp(npz->bytes, NPY_MAGIC, NPY_MAGIC_BYTES) == 0
                            ? "a .npy file"
                            : "no zip archive");
    TPK_TRY(start_reading(npz, zip));
    for (;;) {
        struct archive_entry *entry = NULL;
        size_t length = 0;
        TPK_TRY(next_array(zip, &entry, &length));
        if (length == 0)
            return TPK_OK;
        const char *name =
            tpk_arena_format(&npz->memory, "%.*s", (int)length, tpk_libarchive.entry_pathname(entry));
        npz->names = tpk_arena_grow(&npz->memory, npz->names, npz->count, sizeof *npz->names);
        if (!name || !npz->names)
            return TPK_OUT_OF_MEMORY();
        npz->names[npz->count++] = name;
    }
}

static tpk_status read_archive(tpk_npz *npz, const char *path) {
    npz->path = tpk_arena_format(&npz->memory, "%s", path);
    if (!npz->path)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(tpk_open_libarchive());
    TPK_TRY(tpk_read_path(path, &npz->bytes, &npz->size));
    const open_archive archive = begin(tpk_libarchive.read_new());
    const tpk_status status = list_arrays(npz, archive.zip);
    end(archive);
    return status == TPK_OK ? TPK_OK : TPK_FAIL(status, "%s: %s", path, tpk_last_error());
}

tpk_status tpk_npz_open(const char *path, tpk_npz **npz) {
    if (!path || !npz)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_npz_open needs a path and a place for the handle");
    tpk_npz *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    const tpk_status status = read_archive(made, path);
    if (status == TPK_OK)
        *npz = made;
    else
        tpk_npz_free(made);
    return status;
}

void tpk_npz_free(tpk_npz *npz) {
    if (!npz)
        return;
    tpk_release(npz->bytes);
    tpk_arena_clear(&npz->memory);
    tpk_release(npz);
}

tpk_names tpk_npz_names(const tpk_npz *npz) {
    return npz ? (tpk_names){npz->names, npz->count} : (tpk_names){0};
}

/* Of two with one name, the later counts, as in NumPy. */
static tpk_status find_array(const tpk_npz *npz, const char *name, size_t *index) {
    for (*index = npz->count; (*index)-- > 0;)
        if (name ? strcmp(name, npz->names[*index]) == 0 : npz->count == 1)
            return TPK_OK;
    char list[MESSAGE_BYTES / 2] = "none";
    for (size_t i = 0, used = 0; i < npz->count && used < sizeof list; i++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", npz->names[i]);
    if (name)
        return TPK_FAIL(TPK_ERROR_NOT_FOUND, "%s has no array \"%s\"; it has %s", npz->path, name, list);
    return TPK_FAIL(TPK_ERROR_NOT_FOUND, "%s has %zu arrays, not one: %s", npz->path, npz->count, list);
}

/* The CRC is checked on reaching the end, so this asks for one byte more than there should be. */
static tpk_status unpack(const tpk_npz *npz, size_t index, struct archive *zip, char **bytes, size_t *size) {
    TPK_TRY(start_reading(npz, zip));
    struct archive_entry *entry = NULL;
    for (size_t i = 0, length = 0; i <= index; i++)
        TPK_TRY(next_array(zip, &entry, &length));
    *size = (size_t)tpk_libarchive.entry_size(entry);
    if (*size / MAX_EXPANSION > npz->size)
        return TPK_FAIL(TPK_ERROR_FORMAT, "it declares %zu bytes, more than the archive can hold", *size);
    *bytes = tpk_allocate_aligned(*size + 1, 1);
    if (!*bytes)
        return TPK_OUT_OF_MEMORY();
    size_t done = 0;
    for (la_ssize_t got = 1; got > 0 && done <= *size; done += (size_t)got) {
        got = tpk_libarchive.read_data(zip, *bytes + done, *size + 1 - done);
        if (got < 0)
            return fail_in_zip(zip);
    }
    return done == *size
               ? TPK_OK
               : TPK_FAIL(TPK_ERROR_FORMAT, "it does not have the %zu bytes that it declares", *size);
}

tpk_status tpk_npz_load(const tpk_npz *npz, const char *name, tpk_npy **npy) {
    if (!npz || !npy)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_npz_load needs an archive and a place for the handle");
    size_t index = 0, size = 0;
    TPK_TRY(find_array(npz, name, &index));
    char *bytes = NULL, place[MESSAGE_BYTES / 2];
    snprintf(place, sizeof place, "%s, array \"%s\"", npz->path, npz->names[index]);
    const open_archive archive = begin(tpk_libarchive.read_new());
    const tpk_status status = unpack(npz, index, archive.zip, &bytes, &size);
    end(archive);
    if (status == TPK_OK)
        return tpk_npy_from_block(bytes, size, place, npy);
    tpk_release(bytes);
    return TPK_FAIL(status, "%s: %s", place, tpk_last_error());
}

/* The output keeps its first failure for the commit, so libarchive need not hear of one. */
static la_ssize_t write_block(struct archive *zip UNUSED, void *output, const void *bytes, size_t size) {
    tpk_output_write(output, bytes, size);
    return (la_ssize_t)size;
}

static bool write_bytes(struct archive *zip, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const la_ssize_t wrote = tpk_libarchive.write_data(zip, (const char *)bytes + done,
                                                           (size_t)min64((int64_t)(size - done), 1 << 30));
        if (wrote <= 0)
            return false;
        done += (size_t)wrote;
    }
    return true;
}

static bool write_member(struct archive *zip, const char *name, const tpk_array *array) {
    char header[NPY_HEADER_ROOM], member[MAX_NAME_BYTES + sizeof ENDING];
    const size_t header_size = tpk_format_npy_header(header, array);
    const size_t size = tpk_array_bytes(array);
    snprintf(member, sizeof member, "%s%s", name, ENDING);
    struct archive_entry *entry = tpk_libarchive.entry_new();
    if (!entry)
        return false;
    tpk_libarchive.entry_set_pathname(entry, member);
    tpk_libarchive.entry_set_mode(entry, AE_IFREG | 0644);
    tpk_libarchive.entry_set_size(entry, (la_int64_t)(header_size + size));
    const bool begun = tpk_libarchive.write_header(zip, entry) == ARCHIVE_OK;
    tpk_libarchive.entry_free(entry);
    return begun && write_bytes(zip, header, header_size) && write_bytes(zip, array->data, size);
}

static tpk_status write_archive(struct archive *zip, output_stream *output, tpk_names names,
                                const tpk_array *arrays, bool compressed) {
    if (!zip)
        return TPK_OUT_OF_MEMORY();
    bool fine = tpk_libarchive.write_set_format_zip(zip) == ARCHIVE_OK &&
                (compressed ? tpk_libarchive.write_zip_set_compression_deflate(zip)
                            : tpk_libarchive.write_zip_set_compression_store(zip)) == ARCHIVE_OK &&
                tpk_libarchive.write_set_bytes_per_block(zip, 0) == ARCHIVE_OK &&
                tpk_libarchive.write_open(zip, output, NULL, write_block, NULL) == ARCHIVE_OK;
    for (size_t i = 0; fine && i < names.count; i++)
        fine = write_member(zip, names.items[i], &arrays[i]);
    return fine && tpk_libarchive.write_close(zip) == ARCHIVE_OK
               ? TPK_OK
               : TPK_FAIL(TPK_ERROR_IO, "cannot make an .npz archive: %s", reason(zip));
}

static tpk_status check_arrays(tpk_names names, const tpk_array *arrays) {
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!name || !name[0] || strlen(name) > MAX_NAME_BYTES)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "array %zu needs a name of 1 to %d bytes", i, MAX_NAME_BYTES);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(name, names.items[earlier]) == 0)
                return TPK_FAIL(TPK_ERROR_ARGUMENT, "two arrays are named \"%s\"", name);
        TPK_TRY(tpk_check_array(&arrays[i], name));
    }
    return TPK_OK;
}

tpk_status tpk_npz_save(const char *path, tpk_names names, const tpk_array *arrays,
                        const tpk_npz_save_options *options) {
    tpk_npz_save_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_npz_save_options"));
    if (!path || !names.items || names.count == 0 || !arrays)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_npz_save needs a path, names and arrays");
    TPK_TRY(check_arrays(names, arrays));
    TPK_TRY(tpk_open_libarchive());
    output_stream *output = NULL;
    TPK_TRY(tpk_output_open(path, false, &output));
    const open_archive archive = begin(tpk_libarchive.write_new());
    const tpk_status status = write_archive(archive.zip, output, names, arrays, given.compressed);
    end(archive);
    return tpk_output_finish(output, status);
}
