/* Finding a model's file. The cache keeps it under its checksum, so an entry is never out of date. */
#include "tpukeras/hub.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/options.h"
#include "base/saved_error.h"
#include "base/text.h"
#include "files/download.h"
#include "files/folders.h"
#include "files/stream.h"

#define DEFAULT_ENDPOINT "https://huggingface.co"
#define DEFAULT_MAX_BYTES (UINT64_C(64) << 30)
#define PLAIN_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._"

enum { HEX_DIGITS = 2 * SHA256_DIGEST_SIZE, STALL_SECONDS = 30, MAX_NAME = 1024 };

typedef struct {
    const char *model, *file, *revision;
    char sha256[HEX_DIGITS + 1]; /* In lower case, or empty. */
    uint64_t max_bytes;
} wanted_file;

static tpk_status hash_stream(stream *input, struct sha256_ctx *hash) {
    for (size_t available = 1; available > 0;) {
        const char *bytes = NULL;
        TPK_TRY(tpk_stream_peek(input, 1, &bytes, &available));
        sha256_update(hash, available, (const uint8_t *)bytes);
        TPK_TRY(tpk_stream_skip(input, (int64_t)available));
    }
    return TPK_OK;
}

/* Requires the file to be readable, and to have the checksum if there is one. */
static tpk_status verify(const char *path, const char *sha256) {
    stream *input = NULL;
    TPK_TRY(tpk_stream_open(path, 0, &input));
    struct sha256_ctx hash;
    sha256_init(&hash);
    const tpk_status status = sha256[0] ? hash_stream(input, &hash) : TPK_OK;
    tpk_stream_close(input);
    if (status != TPK_OK || !sha256[0])
        return status;
    uint8_t digest[SHA256_DIGEST_SIZE];
    char found[HEX_DIGITS + 1] = "";
    sha256_digest(&hash, sizeof digest, digest);
    base16_encode_update(found, sizeof digest, digest);
    if (strcmp(found, sha256) != 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s has the SHA-256 %s, not %s", path, found, sha256);
    return TPK_OK;
}

/* How many names the path has between its slashes; 0 if one is empty, "." or "..", or if it is too long. */
static int count_parts(const char *path) {
    int count = 0;
    for (const char *part = path; strlen(path) <= MAX_NAME; part++) {
        const size_t length = strcspn(part, "/");
        if (length <= 2 && strspn(part, ".") == length)
            break;
        count++;
        part += length;
        if (!*part)
            return count;
    }
    return 0;
}

typedef struct {
    char text[3 * MAX_NAME + 1];
} url_part;

static url_part escape(const char *name, const char *kept) {
    url_part escaped = {""};
    for (char *end = escaped.text; *name; name++)
        end += snprintf(end, 4, strchr(kept, *name) ? "%c" : "%%%02X", (unsigned char)*name);
    return escaped;
}

static tpk_status download(const wanted_file *wanted, const char *path) {
    const char *endpoint = getenv("HF_ENDPOINT");
    if (!endpoint || !endpoint[0])
        endpoint = DEFAULT_ENDPOINT;
    char url[2 * sizeof(url_part) + 2 * MAX_NAME + 16], folders[PATH_MAX];
    const size_t length = strlen(endpoint);
    if (length > MAX_NAME || !(starts_with(endpoint, "https://") || starts_with(endpoint, "http://")))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "HF_ENDPOINT must be an https:// or http:// address, not \"%s\"",
                        endpoint);
    snprintf(url, sizeof url, "%.*s/%s/resolve/%s/%s", (int)length - (endpoint[length - 1] == '/'), endpoint,
             wanted->model, escape(wanted->revision, PLAIN_CHARACTERS).text,
             escape(wanted->file, PLAIN_CHARACTERS "/").text);
    if (tpk_is_offline())
        return TPK_FAIL(TPK_ERROR_NOT_FOUND, "TPUKERAS_OFFLINE forbids downloading %s", url);
    snprintf(folders, sizeof folders, "%s", path);
    TPK_TRY(tpk_make_parents(folders));
    tpk_warn(false, "downloading %s to %s", url, path);
    return tpk_download(&(download_request){.url = url,
                                            .sha256 = wanted->sha256,
                                            .max_bytes = wanted->max_bytes,
                                            .stall_seconds = STALL_SECONDS},
                        path);
}

static tpk_status take_from_hub(const wanted_file *wanted, char path[PATH_MAX]) {
    const int parts = count_parts(wanted->model);
    if (parts < 1 || parts > 2 || wanted->model[strspn(wanted->model, PLAIN_CHARACTERS "/")])
        return TPK_FAIL(TPK_ERROR_NOT_FOUND, "\"%s\" is neither a folder nor a repository's owner/name",
                        wanted->model);
    if (!wanted->sha256[0])
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "there is no folder %s, and to take %s from a hub needs its sha256, which "
                        "the file's page there shows",
                        wanted->model, wanted->file);
    char name[PATH_MAX];
    snprintf(name, sizeof name, "hub/%s/%s/%s", wanted->model, wanted->sha256, wanted->file);
    TPK_TRY(tpk_cache_path(name, path));
    const tpk_status cached = verify(path, wanted->sha256);
    if (cached == TPK_OK || cached == TPK_ERROR_MEMORY)
        return cached;
    saved_error reason;
    save_error(&reason);
    const tpk_status status = download(wanted, path);
    if (status == TPK_OK || status == TPK_ERROR_MEMORY || status == TPK_ERROR_ARGUMENT)
        return status;
    return TPK_FAIL(status == TPK_ERROR_FORMAT || cached == TPK_ERROR_FORMAT ? TPK_ERROR_FORMAT
                                                                             : TPK_ERROR_NOT_FOUND,
                    "%s, and %s", reason.text, tpk_last_error());
}

static tpk_status take_from_folder(const wanted_file *wanted, char path[PATH_MAX]) {
    if (snprintf(path, PATH_MAX, "%s/%s", wanted->model, wanted->file) >= PATH_MAX)
        return TPK_FAIL(TPK_ERROR_IO, "the path is too long: %s", wanted->model);
    return verify(path, wanted->sha256);
}

static tpk_status read_wanted(const tpk_hub_options *options, wanted_file *wanted) {
    tpk_hub_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_hub_options"));
    wanted->revision = given.revision ? given.revision : "main";
    TPK_TRY(tpk_check_between(given.max_bytes, 0, INT64_MAX, "max_bytes"));
    wanted->max_bytes = given.max_bytes ? (uint64_t)given.max_bytes : DEFAULT_MAX_BYTES;
    if (count_parts(wanted->file) == 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "\"%s\" is not the path of a file within a model", wanted->file);
    if (count_parts(wanted->revision) == 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "\"%s\" is not a revision", wanted->revision);
    if (!given.sha256)
        return TPK_OK;
    if (strlen(given.sha256) != HEX_DIGITS || strspn(given.sha256, "0123456789abcdefABCDEF") != HEX_DIGITS)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "a sha256 is %d hexadecimal digits, not \"%s\"", HEX_DIGITS,
                        given.sha256);
    for (int i = 0; i < HEX_DIGITS; i++)
        wanted->sha256[i] = (char)(given.sha256[i] | ('a' ^ 'A')); /* Digits already have that bit. */
    return TPK_OK;
}

tpk_status tpk_hub_fetch(const char *model, const char *file, const tpk_hub_options *options, char *path,
                         size_t path_size) {
    if (!model || !file || !path)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_hub_fetch needs a model, a file and a place for the path");
    wanted_file wanted = {.model = model, .file = file};
    TPK_TRY(read_wanted(options, &wanted));
    struct stat info;
    const bool exists = stat(model, &info) == 0;
    if (exists && !S_ISDIR(info.st_mode))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s is a file; name the folder that holds %s", model, file);
    char found[PATH_MAX];
    TPK_TRY(exists ? take_from_folder(&wanted, found) : take_from_hub(&wanted, found));
    const size_t size = strlen(found) + 1;
    if (size > path_size)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the path %s needs %zu bytes, and there is room for %zu", found,
                        size, path_size);
    memcpy(path, found, size);
    return TPK_OK;
}
