/* Positions as bytes. They are little-endian words of 64 bits: the magic, the version, the fingerprint, the
 * round, the index, a length and a number of rounds for each run, and the CRC-32C of all that. */
#include "data/position.h"

#include <endian.h>
#include <string.h>

#include "base/crc.h"
#include "base/memory.h"

static const char MAGIC[] = "TPKPLACE";
enum { VERSION = 1, WORD = 8 };
enum { AT_VERSION = 1, AT_FINGERPRINT, AT_ROUND, AT_INDEX, AT_RUNS };

static tpk_status append(round_log *log, int64_t round, int64_t length) {
    for (size_t i = 0; i < log->count; i++)
        round -= log->runs[i].rounds;
    if (round != 0)
        return TPK_OK;
    if (log->count == 0 || log->runs[log->count - 1].length != length) {
        round_run *runs = tpk_reallocate(log->runs, log->count + 1, sizeof *runs);
        if (!runs)
            return TPK_OUT_OF_MEMORY();
        log->runs = runs;
        runs[log->count++] = (round_run){length, 0};
    }
    log->runs[log->count - 1].rounds++;
    return TPK_OK;
}

tpk_status tpk_round_log_add(round_log *log, int64_t round, int64_t length) {
    pthread_mutex_lock(&log->lock);
    const tpk_status status = append(log, round, length);
    pthread_mutex_unlock(&log->lock);
    return status;
}

round_run tpk_round_log_find(round_log *log, int64_t round) {
    round_run found = {0, 0};
    pthread_mutex_lock(&log->lock);
    for (size_t i = 0; i < log->count && round >= 0; round -= log->runs[i++].rounds)
        if (round < log->runs[i].rounds)
            found = (round_run){log->runs[i].length, log->runs[i].rounds - round};
    pthread_mutex_unlock(&log->lock);
    return found;
}

tpk_status tpk_position_encode(dataset_position at, round_log *log, void **bytes, size_t *size) {
    pthread_mutex_lock(&log->lock);
    const size_t checked = AT_RUNS + 2 * log->count;
    uint64_t *words = tpk_allocate(checked + 1, WORD);
    for (size_t i = 0; words && i < log->count; i++) {
        words[AT_RUNS + 2 * i] = htole64((uint64_t)log->runs[i].length);
        words[AT_RUNS + 2 * i + 1] = htole64((uint64_t)log->runs[i].rounds);
    }
    pthread_mutex_unlock(&log->lock);
    if (!words)
        return TPK_OUT_OF_MEMORY();
    memcpy(words, MAGIC, WORD);
    words[AT_VERSION] = htole64(VERSION);
    words[AT_FINGERPRINT] = htole64(at.fingerprint);
    words[AT_ROUND] = htole64(at.round);
    words[AT_INDEX] = htole64((uint64_t)at.index);
    words[checked] = htole64(tpk_crc32c(0, words, checked * WORD));
    *bytes = words;
    *size = (checked + 1) * WORD;
    return TPK_OK;
}

static uint64_t word_at(const void *bytes, size_t index) {
    uint64_t word = 0;
    memcpy(&word, (const char *)bytes + index * WORD, WORD);
    return le64toh(word);
}

static tpk_status refuse_as_damaged(void) {
    return TPK_FAIL(TPK_ERROR_FORMAT, "the position is damaged or cut short");
}

tpk_status tpk_position_decode(const void *bytes, size_t size, dataset_position *at, round_log *log) {
    const size_t words = size / WORD;
    if (words <= AT_VERSION || memcmp(bytes, MAGIC, WORD) != 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "the position is not one that tpk_iterator_position gave");
    if (word_at(bytes, AT_VERSION) != VERSION)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                        "the position is of version %llu; this library reads version %d",
                        (unsigned long long)word_at(bytes, AT_VERSION), VERSION);
    if (size % WORD != 0 || words <= AT_RUNS || (words - AT_RUNS) % 2 != 1 ||
        word_at(bytes, words - 1) != tpk_crc32c(0, bytes, size - WORD))
        return refuse_as_damaged();
    *at = (dataset_position){word_at(bytes, AT_FINGERPRINT), word_at(bytes, AT_ROUND),
                             (int64_t)word_at(bytes, AT_INDEX)};
    log->runs = tpk_allocate((words - AT_RUNS) / 2, sizeof *log->runs);
    if (!log->runs)
        return TPK_OUT_OF_MEMORY();
    int64_t rounds = 0;
    for (size_t i = AT_RUNS; i + 1 < words; i += 2) {
        const round_run run = {(int64_t)word_at(bytes, i), (int64_t)word_at(bytes, i + 1)};
        if (run.length <= 0 || run.rounds <= 0 || __builtin_add_overflow(rounds, run.rounds, &rounds))
            return refuse_as_damaged();
        log->runs[log->count++] = run;
    }
    return at->index >= 0 ? TPK_OK : refuse_as_damaged();
}
