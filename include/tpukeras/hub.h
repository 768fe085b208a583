/* The files of pretrained models, from a folder or from a model hub such as Hugging Face's. */
#ifndef TPUKERAS_HUB_H
#define TPUKERAS_HUB_H

#include "tpukeras/status.h"

/* Room for any path that tpk_hub_fetch gives. */
#define TPK_MAX_PATH 4096

typedef struct tpk_hub_options {
    size_t struct_size;
    /* The file's SHA-256 in hexadecimal, which its page on the hub shows. It is checked on every call. A file
     * from a folder may go without; one from a hub may not, so a program gets the same weights every time. */
    const char *sha256;
    const char *revision; /* On the hub: a branch, a tag or a commit. "main" by default. */
    int64_t max_bytes;    /* A larger download is abandoned. 64 GiB by default. */
} tpk_hub_options;

/* Writes the local path of one of a model's files, such as "model.safetensors", to `path`.
 *
 * `model` is a folder if there is one of that name, and otherwise a repository, such as
 * "timm/resnet18.a1_in1k", of the hub at $HF_ENDPOINT or else https://huggingface.co. A file that the cache
 * folder lacks, or has damaged, is downloaded into it, with a warning, unless TPUKERAS_OFFLINE=1. It appears
 * there whole or not at all, so processes may share the cache.
 *
 * TPK_ERROR_NOT_FOUND means that the file was not to be had, a failed download included, and the message says
 * why. One with another checksum is TPK_ERROR_FORMAT. */
TPK_API tpk_status tpk_hub_fetch(const char *model, const char *file, const tpk_hub_options *options,
                                 char *path, size_t path_size);

#endif
