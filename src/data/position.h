/* A position in a dataset, and its bytes. It holds no items: the order is a function of the seeds, so
 * counting them is enough. */
#ifndef TPK_DATA_POSITION_H
#define TPK_DATA_POSITION_H

#include <pthread.h>

#include "base/error.h"

typedef struct {
    int64_t length, rounds;
} round_run;

/* The lengths of the rounds that a repeat has read to the end, so that a seek need not read them again. */
typedef struct {
    pthread_mutex_t lock;
    round_run *runs;
    size_t count;
} round_log;

/* Does nothing unless `round` is the first that the log lacks. */
tpk_status tpk_round_log_add(round_log *log, int64_t round, int64_t length);

/* The length of that round, and how many from it on are known to have it; none if it is not in the log. */
round_run tpk_round_log_find(round_log *log, int64_t round);

typedef struct {
    uint64_t fingerprint, round;
    int64_t index;
} dataset_position;

/* The bytes are a block for tpk_release. */
tpk_status tpk_position_encode(dataset_position at, round_log *log, void **bytes, size_t *size);

/* Fills an empty log. */
tpk_status tpk_position_decode(const void *bytes, size_t size, dataset_position *at, round_log *log);

#endif
