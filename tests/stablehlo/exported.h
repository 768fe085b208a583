/* Reading what an export, or a run of one, has written. */
#ifndef TESTS_STABLEHLO_EXPORTED_H
#define TESTS_STABLEHLO_EXPORTED_H

#include "base/config.h"
#include "support/models.h"

/* For free(). */
char *read_text(const char *folder, const char *name);

const config *read_signature(arena *memory, const char *folder);

/* An argument or result as floats, each replica's elements in turn. */
typedef struct {
    float *values;
    int64_t count, copies; /* The count is of one copy. */
} replicated;

/* Of the folder's inputs.npz and outputs.npz. */
replicated read_argument(arena *memory, const char *folder, int64_t index);
replicated read_result(arena *memory, const char *folder, int64_t index);

#endif
