/* Trying input at and past a limit, each in a child process that has little memory and processor time to
 * spare. */
#ifndef TESTS_FAULTS_CAPPED_H
#define TESTS_FAULTS_CAPPED_H

#include "support/testing.h"

/* A case calls one of these once it has made its input. The first leaves it 64 MiB. */
void cap(void);
void cap_at(int64_t spare_mebibytes);

/* The cases free nothing, since their process ends with them. */
typedef struct {
    const char *name;
    tpk_status (*attempt)(int64_t amount);
    int64_t most, too_much; /* The first is 0 where the limit itself would take more than the cap. */
    tpk_status status;
    const char *message;
} limit;

void check_limits(const limit *limits, size_t count);

#endif
