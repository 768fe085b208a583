/* Keras's initializers. */
#ifndef TPK_LAYERS_INITIALIZERS_H
#define TPK_LAYERS_INITIALIZERS_H

#include "base/config.h"
#include "base/random.h"
#include "tpukeras/array.h"

typedef struct {
    const char *name;
    tpk_status (*fill)(float *values, const tpk_shape *shape, random_key key);
    int min_rank;
} initializer;

/* Finds `name`, or `fallback` if that is NULL, for a weight of this rank. */
tpk_status tpk_find_initializer(const char *name, const char *fallback, int rank, const initializer **found);

/* Our name for the initializer in a Keras config; NULL if we lack it, or lack its parameters. */
const char *tpk_initializer_in_config(const config *value);

#endif
