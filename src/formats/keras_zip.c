/* The .keras archive: metadata.json, config.json and model.weights.h5 in a zip. */
#include <inttypes.h>
#include <string.h>
#include <zip.h>

#include "base/config_json.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "formats/containers.h"
#include "formats/file_kind.h"
#include "formats/seal.h"

static const char METADATA[] = "metadata.json", CONFIG[] = "config.json", WEIGHTS[] = "model.weights.h5";

/* Trained weights barely shrink, but a small model may be nearly all zeros. */
enum { MAX_EXPANSION = 100, ALWAYS_ALLOWED_BYTES = 64 << 20 };

static tpk_status fail_in_zip(const char *what, zip_error_t *error) {
    if (zip_error_code_zip(error) == ZIP_ER_MEMORY)
        return TPK_OUT_OF_MEMORY();
    return TPK_FAIL(TPK_ERROR_FORMAT, "%s is truncated or damaged (%s)", what, zip_error_strerror(error));
}

static tpk_status find_member(zip_t *archive, size_t archive_size, const char *name, zip_stat_t *member) {
    if (zip_stat(archive, name, 0, member) != 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "it is a zip archive, but has no %s as a .keras file does", name);
    if (member->encryption_method != ZIP_EM_NONE)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "%s is encrypted", name);
    if (member->comp_method != ZIP_CM_STORE && member->comp_method != ZIP_CM_DEFLATE)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "%s is compressed by method %d; only deflate is read", name,
                        member->comp_method);
    const uint64_t stored = member->comp_size < archive_size ? member->comp_size : archive_size;
    if (member->size > ALWAYS_ALLOWED_BYTES && member->size / MAX_EXPANSION > stored)
        return TPK_FAIL(TPK_ERROR_FORMAT,
                        "%s would expand from %" PRIu64 " to %" PRIu64 " bytes, more than %d times", name,
                        stored, member->size, MAX_EXPANSION);
    return TPK_OK;
}

/* libzip checks the CRC on reaching the end, so this asks for one byte more than there should be. */
static tpk_status read_to_end(zip_file_t *stream, const zip_stat_t *member, uint8_t *bytes) {
    uint64_t done = 0;
    for (zip_int64_t got = 1; got > 0 && done <= member->size; done += (uint64_t)got) {
        got = zip_fread(stream, bytes + done, member->size + 1 - done);
        if (got < 0)
            return fail_in_zip(member->name, zip_file_get_error(stream));
    }
    if (done != member->size)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s does not have the %" PRIu64 " bytes that it declares",
                        member->name, member->size);
    return TPK_OK;
}

/* A zero follows the bytes. */
static tpk_status read_member(zip_t *archive, const zip_stat_t *member, arena *memory, uint8_t **bytes) {
    *bytes = tpk_arena_allocate(memory, member->size + 1, 1);
    if (!*bytes)
        return TPK_OUT_OF_MEMORY();
    zip_file_t *stream = zip_fopen_index(archive, member->index, 0);
    if (!stream)
        return fail_in_zip(member->name, zip_get_error(archive));
    const tpk_status status = read_to_end(stream, member, *bytes);
    zip_fclose(stream);
    return status;
}

static tpk_status read_text(zip_t *archive, const zip_stat_t *member, arena *memory, const char **text) {
    uint8_t *bytes = NULL;
    TPK_TRY(read_member(archive, member, memory, &bytes));
    if (memchr(bytes, 0, member->size))
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is not UTF-8 text: it has a zero byte", member->name);
    *text = (const char *)bytes + tpk_byte_order_mark(bytes, member->size);
    return TPK_OK;
}

static tpk_status read_metadata(const char *metadata, arena *memory, const char **keras_version) {
    config *root = NULL;
    const tpk_status status = tpk_config_from_json(memory, metadata, METADATA, &root);
    if (status == TPK_ERROR_MEMORY)
        return status;
    if (status != TPK_OK || !config_is(root, CONFIG_OBJECT))
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is not a JSON object", METADATA);
    *keras_version = tpk_config_get_string(root, "keras_version");
    const config *ours = tpk_config_get(root, FORMAT_VERSION_NAME);
    return ours ? tpk_check_format_version(ours->integer) : TPK_OK;
}

static tpk_status read_weights(const uint8_t *bytes, size_t size, parsed_file *parsed) {
    file_kind kind = FILE_HDF5;
    TPK_TRY(tpk_find_file_kind(WEIGHTS, bytes, size, &kind));
    const tpk_status status = kind == FILE_HDF5 ? tpk_parse_keras_h5(bytes, size, parsed) : TPK_OK;
    if (status != TPK_OK)
        return TPK_FAIL(status, "%s: %s", WEIGHTS, tpk_last_error());
    if (parsed->file.container != CONTAINER_WEIGHTS_H5)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is not in the layout of a .weights.h5", WEIGHTS);
    return TPK_OK;
}

/* Keras 2.13 has another word for "layers" in the path. */
static tpk_status read_vocabulary(zip_t *archive, size_t size, keras_file *file) {
    static const char *const names[] = {
        "assets/layers/text_vectorization/vocabulary.txt",
        "assets/_layer_checkpoint_dependencies/text_vectorization/vocabulary.txt"};
    for (size_t i = 0; i < TPK_COUNT(names); i++) {
        zip_stat_t member;
        if (zip_name_locate(archive, names[i], 0) < 0)
            continue;
        TPK_TRY(find_member(archive, size, names[i], &member));
        return read_text(archive, &member, &file->memory, &file->vocabulary_text);
    }
    return TPK_OK;
}

/* The metadata comes first, since a later version may have other members. */
static tpk_status read_members(zip_t *archive, size_t size, arena *scratch, parsed_file *parsed) {
    zip_stat_t model, metadata, weights;
    const char *text = NULL, *keras_version = NULL;
    TPK_TRY(find_member(archive, size, METADATA, &metadata));
    TPK_TRY(read_text(archive, &metadata, scratch, &text));
    TPK_TRY(read_metadata(text, &parsed->file.memory, &keras_version));
    TPK_TRY(find_member(archive, size, CONFIG, &model));
    TPK_TRY(find_member(archive, size, WEIGHTS, &weights));
    uint8_t *image = NULL;
    TPK_TRY(read_member(archive, &weights, scratch, &image));
    TPK_TRY(read_weights(image, weights.size, parsed));
    parsed->file.container = CONTAINER_KERAS;
    parsed->file.keras_version = keras_version;
    TPK_TRY(read_text(archive, &model, &parsed->file.memory, &parsed->file.model_config));
    return read_vocabulary(archive, size, &parsed->file);
}

tpk_status tpk_parse_keras_zip(const uint8_t *bytes, size_t size, parsed_file *parsed) {
    arena scratch = {0};
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_buffer_create(bytes, size, 0, &error);
    zip_t *archive = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    const tpk_status status =
        archive ? read_members(archive, size, &scratch, parsed) : fail_in_zip("the zip archive", &error);
    if (archive)
        zip_discard(archive);
    else
        zip_source_free(source);
    zip_error_fini(&error);
    tpk_arena_clear(&scratch);
    return status;
}

/* Stored, as Keras stores them, and dated zip's first day so that the same model gives the same bytes. */
static bool add_member(zip_t *archive, const char *name, const void *bytes, size_t size) {
    enum { FIRST_OF_JANUARY_1980 = 1 << 5 | 1 };
    zip_source_t *source = zip_source_buffer(archive, bytes, size, 0);
    const zip_int64_t index = source ? zip_file_add(archive, name, source, 0) : -1;
    if (index < 0) {
        zip_source_free(source);
        return false;
    }
    return zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0) == 0 &&
           zip_file_set_dostime(archive, (zip_uint64_t)index, 0, FIRST_OF_JANUARY_1980, 0) == 0;
}

static bool write_archive(zip_source_t *target, const char *metadata, const char *model,
                          const byte_block *weights) {
    zip_t *archive = zip_open_from_source(target, ZIP_TRUNCATE, NULL);
    if (!archive)
        return false;
    zip_source_keep(target); /* Closing the archive would free it. */
    char room[SEAL_BYTES];
    memset(room, ' ', sizeof room);
    if (add_member(archive, METADATA, metadata, strlen(metadata)) &&
        add_member(archive, CONFIG, model, strlen(model)) &&
        add_member(archive, WEIGHTS, weights->bytes, weights->size) &&
        zip_set_archive_comment(archive, room, sizeof room) == 0 && zip_close(archive) == 0)
        return true;
    zip_discard(archive);
    return false;
}

static bool copy_out(zip_source_t *source, byte_block *block) {
    zip_stat_t whole;
    if (zip_source_stat(source, &whole) != 0 || zip_source_open(source) != 0)
        return false;
    *block = (byte_block){tpk_allocate_aligned(whole.size, 1), whole.size};
    const bool copied =
        block->bytes && zip_source_read(source, block->bytes, whole.size) == (int64_t)whole.size;
    zip_source_close(source);
    return copied;
}

/* NULL if out of memory. */
static const char *metadata_text(arena *memory, const char *keras_version) {
    config_builder builder = {.memory = memory};
    config *object = tpk_config_new(&builder, CONFIG_OBJECT);
    tpk_config_set_string(&builder, object, "keras_version", keras_version);
    tpk_config_set_string(&builder, object, "date_saved", "1980-01-01@00:00:00");
    tpk_config_set_integer(&builder, object, FORMAT_VERSION_NAME, FORMAT_VERSION);
    const char *text = NULL;
    return tpk_config_to_json(&builder, object, &text) == TPK_OK ? text : NULL;
}

tpk_status tpk_build_keras_zip(const keras_file *file, byte_block *block) {
    if (!file->model_config || !file->keras_version)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "a .keras file needs a model's config and a version of Keras");
    byte_block weights = {0};
    tpk_status status = tpk_build_keras_h5(file, &weights);
    arena scratch = {0};
    const char *metadata = metadata_text(&scratch, file->keras_version);
    zip_source_t *target = zip_source_buffer_create(NULL, 0, 0, NULL);
    const bool written = status == TPK_OK && metadata && target &&
                         write_archive(target, metadata, file->model_config, &weights);
    tpk_release(weights.bytes);
    if (status == TPK_OK && !(written && copy_out(target, block)))
        status = TPK_OUT_OF_MEMORY(); /* With no disk involved, nothing else can fail. */
    zip_source_free(target);
    tpk_arena_clear(&scratch);
    return status;
}
