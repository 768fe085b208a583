/* Hashes for telling things apart. None is stored, so they may change between versions. */
#ifndef TPK_BASE_HASH_H
#define TPK_BASE_HASH_H

#include <stdint.h>
#include <string.h>

static inline uint64_t mix_bits(uint64_t hash, uint64_t bits) {
    hash = (hash ^ bits) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    return (hash ^ (hash >> 29)) * UINT64_C(0xbf58476d1ce4e5b9);
}

static inline uint64_t mix_bytes(uint64_t hash, const void *bytes, size_t size) {
    uint64_t word = 0;
    const char *at = bytes;
    for (hash = mix_bits(hash, size); size >= sizeof word; at += sizeof word, size -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = mix_bits(hash, word);
    }
    for (; size > 0; size--)
        hash = mix_bits(hash, (unsigned char)*at++);
    return hash;
}

/* NULL counts as empty. */
static inline uint64_t mix_text(uint64_t hash, const char *text) {
    return mix_bytes(hash, text, text ? strlen(text) : 0);
}

#endif
