/* A layer's weight. It takes no memory until its values are first needed. */
#ifndef TPK_LAYERS_WEIGHT_H
#define TPK_LAYERS_WEIGHT_H

#include "layers/initializers.h"

typedef struct {
    const char *name; /* Such as "kernel". */
    tpk_shape shape;
    const initializer *initializer;
    int64_t first_one,
        ones; /* These elements start as 1 whatever the initializer gives: a forget gate's bias. */
    random_key key;
    const char
        *no_initializer; /* Why it cannot be initialized, if a file asked for an initializer that we lack. */
    float *values;
    uint64_t version; /* 0 until it has values. It rises whenever they change. */
} weight;

/* Gives the weight memory, for a caller that is about to fill it and raise its version. */
tpk_status tpk_weight_allocate(weight *self);

/* Gives the weight its initial values, unless it has some. */
tpk_status tpk_weight_initialize(weight *self);

#endif
