/* The file in which encoded reviews are cached.
 *
 * It holds a header, the vocabulary's words with a NUL after each, the labels, lengths and ids of each split,
 * and a CRC-32 of all that. Numbers are in the host's byte order, so a foreign file fails on its version. */
#include "loaders/review_cache.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "text/ids.h"

#define MAGIC "TPKIMDB"

/* Raise it when the layout or the encoding changes. */
enum { FORMAT_VERSION = 1 };

/* Every field is a multiple of 8 bytes, so there is no padding. */
typedef struct {
    char magic[8];
    uint64_t version;
    int64_t num_words, maxlen;
    gzip_identity source;
    uint64_t word_count, word_bytes, rows[SPLIT_COUNT], id_count[SPLIT_COUNT];
} cache_header;

typedef struct {
    void *bytes;
    size_t size;
} section;

enum { SECTION_COUNT = 2 + 3 * SPLIT_COUNT };

typedef struct {
    section sections[SECTION_COUNT];
} layout;

// NOLINTNEXTLINE(readability-non-const-parameter): a load writes through it.
static layout lay_out(cache_header *header, char *words, const packed_reviews *reviews) {
    layout file = {{{header, sizeof *header}, {words, header->word_bytes}}};
    section *next = &file.sections[2];
    for (int i = 0; i < SPLIT_COUNT; i++) {
        const packed_split *split = &reviews->splits[i];
        *next++ = (section){split->labels, split->rows * sizeof *split->labels};
        *next++ = (section){split->lengths, split->rows * sizeof *split->lengths};
        *next++ = (section){split->ids, split->id_count * split->id_bytes};
    }
    return file;
}

static uint32_t checksum(const layout *file) {
    uint32_t sum = 0;
    for (int i = 0; i < SECTION_COUNT; i++)
        sum = tpk_gzip_crc(sum, file->sections[i].bytes, file->sections[i].size);
    return sum;
}

/* Also sets the header's counts of words and of their bytes. NULL if out of memory. */
static char *join_words(const tpk_vocabulary *vocabulary, cache_header *header) {
    const int64_t size = tpk_vocabulary_size(vocabulary);
    header->word_count = (uint64_t)(size - ID_FIRST_WORD);
    for (int64_t id = ID_FIRST_WORD; id < size; id++)
        header->word_bytes += strlen(tpk_vocabulary_word(vocabulary, id)) + 1;
    char *words = tpk_allocate(header->word_bytes, 1), *end = words;
    for (int64_t id = ID_FIRST_WORD; words && id < size; id++)
        end = stpcpy(end, tpk_vocabulary_word(vocabulary, id)) + 1;
    return words;
}

static tpk_status write_sections(const char *path, const layout *file) {
    atomic_file *out = NULL;
    tpk_status status = tpk_atomic_file_open(path, &out);
    for (int i = 0; i < SECTION_COUNT && status == TPK_OK; i++)
        status = tpk_atomic_file_write(out, file->sections[i].bytes, file->sections[i].size);
    if (status == TPK_OK)
        status = tpk_atomic_file_write(out, &(uint32_t){checksum(file)}, sizeof(uint32_t));
    if (status == TPK_OK)
        return tpk_atomic_file_commit(out);
    tpk_atomic_file_discard(out);
    return status;
}

tpk_status tpk_review_cache_write(const char *path, const tpk_imdb_options *options,
                                  const gzip_identity *source, const packed_reviews *reviews) {
    cache_header header = {.magic = MAGIC,
                           .version = FORMAT_VERSION,
                           .num_words = options->num_words,
                           .maxlen = options->maxlen,
                           .source = *source};
    for (int i = 0; i < SPLIT_COUNT; i++) {
        header.rows[i] = reviews->splits[i].rows;
        header.id_count[i] = reviews->splits[i].id_count;
    }
    char *words = join_words(reviews->vocabulary, &header);
    if (!words)
        return TPK_OUT_OF_MEMORY();
    const layout file = lay_out(&header, words, reviews);
    const tpk_status status = write_sections(path, &file);
    tpk_release(words);
    return status;
}

typedef struct {
    const char *path;
    int descriptor;
    cache_header header;
    char *words;
} cache_reader;

static tpk_status damaged(const cache_reader *reader, const char *how) {
    return TPK_FAIL(TPK_ERROR_FORMAT, "%s is damaged: %s", reader->path, how);
}

static tpk_status read_exactly(const cache_reader *reader, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t got = read(reader->descriptor, (char *)bytes + done, size - done);
        if (got == 0)
            return damaged(reader, "it is cut short");
        if (got < 0 && errno != EINTR)
            return fail_to_read(reader->path);
        done += got > 0 ? (size_t)got : 0;
    }
    return TPK_OK;
}

static tpk_status read_header(cache_reader *reader, const tpk_imdb_options *options) {
    const cache_header *header = &reader->header;
    TPK_TRY(read_exactly(reader, &reader->header, sizeof *header));
    if (memcmp(header->magic, MAGIC, sizeof header->magic) != 0)
        return damaged(reader, "it does not start as a cache does");
    if (header->version != FORMAT_VERSION)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s has format version %llu, not %d", reader->path,
                        (unsigned long long)header->version, FORMAT_VERSION);
    if (header->num_words != options->num_words || header->maxlen != options->maxlen ||
        header->word_count > (uint64_t)(options->num_words - ID_FIRST_WORD))
        return damaged(reader, "it is for other options than its name says");
    return TPK_OK;
}

/* Takes the sizes from the header if they add up to the file's, so that damage cannot inflate an
 * allocation. */
static tpk_status read_sizes(const cache_reader *reader, packed_reviews *reviews) {
    struct stat info;
    if (fstat(reader->descriptor, &info) != 0)
        return fail_to_read(reader->path);
    const cache_header *header = &reader->header;
    const uint64_t size = (uint64_t)info.st_size;
    bool fits = header->word_bytes <= size && header->word_count <= header->word_bytes;
    uint64_t total = sizeof *header + header->word_bytes + sizeof(uint32_t);
    for (int i = 0; i < SPLIT_COUNT && fits; i++) {
        packed_split *split = &reviews->splits[i];
        split->rows = header->rows[i];
        split->id_count = header->id_count[i];
        split->id_bytes = tpk_packed_id_bytes((int64_t)header->word_count + ID_FIRST_WORD);
        fits = split->rows <= size && split->id_count <= size;
        total += split->rows * (sizeof *split->labels + sizeof *split->lengths) +
                 split->id_count * split->id_bytes;
    }
    return fits && total == size ? TPK_OK : damaged(reader, "its size is not the one that its header gives");
}

static tpk_status read_body(cache_reader *reader, packed_reviews *reviews) {
    reader->words = tpk_allocate(reader->header.word_bytes + 1, 1); /* The last word ends, come what may. */
    if (!reader->words)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < SPLIT_COUNT; i++)
        TPK_TRY(tpk_packed_split_allocate(&reviews->splits[i]));
    const layout file = lay_out(&reader->header, reader->words, reviews);
    for (int i = 1; i < SECTION_COUNT; i++)
        TPK_TRY(read_exactly(reader, file.sections[i].bytes, file.sections[i].size));
    uint32_t stored = 0;
    TPK_TRY(read_exactly(reader, &stored, sizeof stored));
    return stored == checksum(&file) ? TPK_OK : damaged(reader, "its checksum is wrong");
}

/* Unpacking trusts the lengths, and callers the ids and labels. A checksum is no proof of them. */
static tpk_status check_split(const cache_reader *reader, const packed_split *split) {
    size_t total = 0;
    for (size_t row = 0; row < split->rows; row++) {
        if (split->lengths[row] > reader->header.maxlen)
            return damaged(reader, "a row is too long");
        if (split->labels[row] != 0 && split->labels[row] != 1)
            return damaged(reader, "a label is neither 0 nor 1");
        total += split->lengths[row];
    }
    if (tpk_packed_split_largest_id(split) >= reader->header.word_count + ID_FIRST_WORD)
        return damaged(reader, "an id is beyond its vocabulary");
    return total == split->id_count ? TPK_OK : damaged(reader, "its rows do not add up");
}

static tpk_status read_vocabulary(const cache_reader *reader, tpk_vocabulary **vocabulary) {
    const size_t count = reader->header.word_count;
    const char **words = tpk_allocate(count, sizeof *words);
    if (!words)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0, at = 0; i < count && at < reader->header.word_bytes; i++) {
        words[i] = reader->words + at;
        at += strlen(words[i]) + 1;
    }
    const tpk_status status = tpk_vocabulary_new((tpk_names){words, count}, vocabulary);
    tpk_release(words);
    return status == TPK_OK || status == TPK_ERROR_MEMORY ? status : damaged(reader, tpk_last_error());
}

static tpk_status read_reviews(cache_reader *reader, const tpk_imdb_options *options,
                               const gzip_identity *source, packed_reviews *reviews) {
    TPK_TRY(read_header(reader, options));
    TPK_TRY(read_sizes(reader, reviews));
    TPK_TRY(read_body(reader, reviews));
    if (source && memcmp(source, &reader->header.source, sizeof *source) != 0)
        return TPK_FAIL(TPK_ERROR_NOT_FOUND, "%s was made from another archive", reader->path);
    for (int i = 0; i < SPLIT_COUNT; i++)
        TPK_TRY(check_split(reader, &reviews->splits[i]));
    return read_vocabulary(reader, &reviews->vocabulary);
}

tpk_status tpk_review_cache_read(const char *path, const tpk_imdb_options *options,
                                 const gzip_identity *source, packed_reviews *reviews) {
    /* A FIFO must not block us. */
    cache_reader reader = {.path = path, .descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (reader.descriptor < 0)
        return errno == ENOENT || errno == ENOTDIR ? TPK_FAIL(TPK_ERROR_NOT_FOUND, "%s does not exist", path)
                                                   : fail_to_read(path);
    const tpk_status status = read_reviews(&reader, options, source, reviews);
    close(reader.descriptor);
    tpk_release(reader.words);
    if (status != TPK_OK)
        tpk_packed_reviews_clear(reviews);
    return status;
}
