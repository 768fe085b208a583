/* Keras's initializers. */
#ifndef TPK_LAYERS_INITIALIZERS_H
#define TPK_LAYERS_INITIALIZERS_H

#include "base/random.h"
#include "layers/object_text.h"
#include "tpukeras/array.h"

typedef struct initializer initializer;

/* Each value is `center` plus `spread` times a draw. */
struct initializer {
    tpk_status (*fill)(const initializer *self, float *values, const tpk_shape *shape, random_key key);
    double center, spread;
    double per_input,
        per_output;          /* Unless both are 0, the spread is over the root of this mix of the fans. */
    int64_t fan_in, fan_out; /* Both 0 for those that Keras takes from the weight's shape. */
    int min_rank, max_rank;
};

extern const object_class tpk_initializer_classes[];

tpk_status tpk_read_initializer(const config *value, initializer *made);

tpk_status tpk_initialize(const initializer *how, float *values, const tpk_shape *shape, random_key key);

#endif
