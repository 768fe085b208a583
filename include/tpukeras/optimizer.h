/* Optimizers, as given to tpk_model_compile. */
#ifndef TPUKERAS_OPTIMIZER_H
#define TPUKERAS_OPTIMIZER_H

#include "tpukeras/common.h"

/* Three optimizers go by the name RMSProp. All keep v = rho v + (1 - rho) g^2, and every row of an
 * embedding's v decays in every step, as it does when the gradient is summed over TPU cores. */
typedef enum tpk_rmsprop_variant {
    /* Keras 2.11 and later: v starts at 0, epsilon is 1e-7, and the step is rate g / sqrt(v + epsilon). */
    TPK_RMSPROP_KERAS = 0,
    /* tf.train.RMSPropOptimizer: the same step, but v starts at 1 and epsilon is 1e-10. */
    TPK_RMSPROP_TF_TRAIN = 1,
    /* Earlier Keras: as TPK_RMSPROP_KERAS, but without momentum the step is rate g / (sqrt(v) + epsilon). */
    TPK_RMSPROP_KERAS_LEGACY = 2
} tpk_rmsprop_variant;

/* An option that the named optimizer does not have is refused. */
typedef struct tpk_optimizer_options {
    size_t struct_size;
    const char *name;                  /* "rmsprop" (the default) or "sgd", in any case. */
    tpk_optional_double learning_rate; /* 0.001 for RMSProp, 0.01 for SGD. */
    tpk_optional_double momentum;      /* 0 */
    tpk_rmsprop_variant variant;       /* RMSProp only. */
    tpk_optional_double rho;           /* RMSProp only: 0.9. */
    tpk_optional_double epsilon;       /* RMSProp only: see the variants. */
} tpk_optimizer_options;

#endif
