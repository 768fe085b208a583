/* A layer's weight. It takes no memory until its values are first needed. */
#ifndef TPK_LAYERS_WEIGHT_H
#define TPK_LAYERS_WEIGHT_H

#include "layers/initializers.h"
#include "layers/regularizers.h"
#include "runtime/device_copy.h"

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
    bool was_drawn;   /* Version 1 is what its initializer gave. */
    device_copy copy;
    uint64_t copied_version; /* The last at which `values` and the copy were the same. */
} weight;

/* Brings `values` up to date, if a plugin's devices have changed the weight. The next two do so too, so
 * whoever reads or writes the values calls one of them first. */
tpk_status tpk_weight_fetch(weight *self);

/* Gives the weight memory, for a caller that is about to fill it and raise its version. */
tpk_status tpk_weight_allocate(weight *self);

/* Gives the weight its initial values, unless it has some. */
tpk_status tpk_weight_initialize(weight *self);

/* Its copy on a plugin's devices, which is dropped first if the host has changed the weight. */
tpk_status tpk_weight_copy(weight *self, device_copy **copy);

#endif
