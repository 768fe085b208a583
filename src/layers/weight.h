/* A layer's weight. It takes no memory until its values are first needed. */
#ifndef TPK_LAYERS_WEIGHT_H
#define TPK_LAYERS_WEIGHT_H

#include "layers/initializers.h"
#include "layers/regularizers.h"

typedef struct {
    const char *name, *group; /* These three are as in weight_request. */
    bool fixed;
    tpk_shape shape;
    initializer initializer;
    regularizer regularizer;
    constraint constraint;
    /* These elements start as 1 whatever the initializer gives: a forget gate's bias. */
    int64_t first_one, ones;
    random_key key;
    /* Why it cannot be initialized, if a file asked for an initializer that we lack. */
    const char *no_initializer;
    float *values;
    uint64_t version; /* 0 until it has values. It rises whenever they change. */
} weight;

/* Gives the weight memory, for a caller that is about to fill it and raise its version. */
tpk_status tpk_weight_allocate(weight *self);

/* Gives the weight its initial values, unless it has some. */
tpk_status tpk_weight_initialize(weight *self);

#endif
