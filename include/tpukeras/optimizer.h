/* Optimizers and learning-rate schedules, as given to tpk_model_compile. */
#ifndef TPUKERAS_OPTIMIZER_H
#define TPUKERAS_OPTIMIZER_H

#include "tpukeras/common.h"

/* The rate for a step, which counts batches from 0. It may be asked for one step more than once. */
typedef double (*tpk_schedule_function)(int64_t step, void *user_data);

/* How the rate changes from step to step, starting at the optimizer's learning_rate r. Below, p is
 * step / decay_steps. An option that the named schedule does not have is refused. */
typedef struct tpk_schedule_options {
    size_t struct_size;
    /* "constant" (the default)    r
     * "exponential_decay"         r decay_rate^p
     * "inverse_time_decay"        r / (1 + decay_rate p)
     * "polynomial_decay"          from r to end_learning_rate, as (1 - p)^power, and then that
     * "cosine_decay"              from r to alpha r, as half a cosine wave, and then that
     * "piecewise_constant_decay"  values[i] up to and including step boundaries[i], and then the last value
     * "function"                  what `function` gives; the default if there is one */
    const char *name;
    int64_t decay_steps;
    tpk_optional_double decay_rate;
    tpk_optional_double end_learning_rate; /* 0.0001 */
    double power;                          /* 1 */
    double alpha;                          /* 0 */
    tpk_numbers boundaries, values;
    tpk_schedule_function function;
    void *user_data; /* Must last as long as the model trains with this schedule. */
    /* Any schedule that starts at r may begin with this many steps on a straight line: from r to
     * warmup_target, which then stands for r, or without a target from 0 to r. */
    int64_t warmup_steps;
    tpk_optional_double warmup_target;
    bool staircase; /* Rounds p down, in the two schedules that have a decay_rate. */
    uint8_t reserved[7];
} tpk_schedule_options;

/* Where several optimizers go by one name. Each RMSProp keeps v = rho v + (1 - rho) g^2. */
typedef enum tpk_optimizer_variant {
    /* Keras 2.11 and later, for any optimizer. RMSProp's v starts at 0, its epsilon is 1e-7, and its step is
     * rate g / sqrt(v + epsilon). */
    TPK_VARIANT_DEFAULT = 0,
    TPK_RMSPROP_KERAS = 0,
    /* tf.train.RMSPropOptimizer: the same step, but v starts at 1 and epsilon is 1e-10. */
    TPK_RMSPROP_TF_TRAIN = 1,
    /* Earlier Keras: as TPK_RMSPROP_KERAS, but without momentum the step is rate g / (sqrt(v) + epsilon). */
    TPK_RMSPROP_KERAS_LEGACY = 2,
    /* Earlier Keras's Adagrad adds epsilon outside the root too. */
    TPK_ADAGRAD_KERAS_LEGACY = 3
} tpk_optimizer_variant;

/* An option that the named optimizer does not have is refused. Gradients are dense: every row of an
 * embedding's state decays in every step, as it does when the gradient is summed over TPU cores. */
typedef struct tpk_optimizer_options {
    size_t struct_size;
    const char *name; /* "rmsprop" (the default), "sgd", "adam", "adamw" or "adagrad", in any case. */
    tpk_optional_double learning_rate;             /* 0.01 for SGD, and 0.001 for the others. */
    const tpk_schedule_options *schedule;          /* A constant rate. */
    tpk_optional_double momentum;                  /* SGD and RMSProp: 0. */
    tpk_optional_double rho;                       /* RMSProp: 0.9. */
    tpk_optional_double beta_1, beta_2;            /* Adam and AdamW: 0.9 and 0.999. */
    tpk_optional_double epsilon;                   /* All but SGD: 1e-7, unless the variant says otherwise. */
    tpk_optional_double initial_accumulator_value; /* Adagrad: 0.1. */
    /* Each update first takes rate * weight_decay of every weight away: 0.004 for AdamW, and otherwise 0. */
    tpk_optional_double weight_decay;
    /* At most one of these, which limit each gradient's norm, each element, or the norm of all the gradients
     * together. They act on the sum over the cores. */
    double clipnorm, clipvalue, global_clipnorm;
    double decay; /* As in earlier Keras, the rate is divided by 1 + decay * step. */
    /* Updates the weights once in this many steps, with the mean of their gradients. */
    int64_t gradient_accumulation_steps;
    tpk_optimizer_variant variant;
    bool nesterov;            /* SGD */
    bool centered;            /* RMSProp */
    bool amsgrad;             /* Adam and AdamW */
    bool scale_with_replicas; /* Multiplies the rate, with any schedule, by the number of replicas. */
} tpk_optimizer_options;

#endif
