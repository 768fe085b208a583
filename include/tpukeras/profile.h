/* What a real TPU would do with a model: whether it would fit, how long a step would take, and what to
 * change. Every figure here is modelled unless it is called measured; docs/tpu.md says how, and how well. */
#ifndef TPUKERAS_PROFILE_H
#define TPUKERAS_PROFILE_H

#include "tpukeras/model.h"

typedef struct tpk_profile tpk_profile;

typedef struct tpk_profile_options {
    size_t struct_size;
    /* These two are as in tpk_strategy_options. Without either it is the model's strategy, or else "v2-8". */
    const char *tpu;
    int64_t cores;
    int64_t batch_size;          /* Global, as in tpk_fit_options. */
    int64_t steps_per_execution; /* 1 */
    int64_t open_size;           /* For each other size that an input leaves open, such as the length. */
    tpk_step step;               /* A train or test step needs a model that is compiled with a loss. */
    tpk_precision precision;     /* What the model was compiled with, or else TPK_PRECISION_BF16. */
} tpk_profile_options;

/* Costs one step from its shapes: it allocates no weights or activations, and runs nothing. A model that
 * would not fit is no error here. The profile does not need the model afterwards. */
TPK_API tpk_status tpk_model_profile(tpk_model *model, const tpk_profile_options *options,
                                     tpk_profile **profile);
TPK_API void tpk_profile_free(tpk_profile *profile);

/* The structs below belong to the profile, and may grow at their ends. Bytes and FLOPs are those of one
 * core. */

typedef struct tpk_modelled_summary {
    const char *tpu; /* Such as "v2-8". */
    int64_t cores, batch_size, steps_per_execution;
    tpk_step step;
    tpk_precision precision;
    bool fits;
    double hbm_bytes, hbm_unpadded_bytes; /* At the step's peak. */
    double hbm_capacity_bytes;
    int64_t largest_batch_size; /* That fits; 0 if none does. */
    double step_ms, examples_per_second;
    double mxu_percent; /* The share of the step in which the matrix units are busy, padding included. */
    /* What takes the most time: "compute" (the matrix units), "vector", "memory", "interconnect" or "launch"
     * (of many small kernels) if the core is the slower; "input" or "dispatch" if its host is. */
    const char *bound;
    /* The core's time, by those names. */
    double compute_ms, vector_ms, memory_ms, interconnect_ms, launch_ms;
    double input_ms, dispatch_ms; /* The host's, which overlaps it. */
    double flops, padded_flops;   /* Of the matrix units. */
    double peak_flops_per_second, peak_hbm_bytes_per_second;
    const char *evidence; /* Sentences on what measurements stand behind these figures. */
} tpk_modelled_summary;

/* A layer with its gradient and its update. An activation that is fused into a product counts with that. */
typedef struct tpk_modelled_layer {
    const char *name;       /* "base/dense" within a nested model. Work of no layer has a name in brackets. */
    const char *class_name; /* Empty for such work. */
    double ms, flops, padded_flops;
    double traffic_bytes;                 /* To and from HBM. */
    double hbm_bytes, hbm_unpadded_bytes; /* What it holds at the step's peak. */
} tpk_modelled_layer;

typedef struct tpk_modelled_buffer {
    const char *name;  /* A weight's, a slot's or an input's; or a layer's and its op's, as "dense (dot)". */
    const char *shape; /* Such as "bf16[128,4096]". */
    double bytes, unpadded_bytes;
} tpk_modelled_buffer;

typedef struct tpk_modelled_moment {
    double ms; /* Of the core's time, at which it ends. */
    double hbm_bytes;
} tpk_modelled_moment;

/* The step on another number of cores of the same generation. */
typedef struct tpk_modelled_scale {
    int64_t cores;
    double examples_per_second; /* With as many rows on each core as now. */
    /* With the same global batch; 0 if that does not divide among the cores, or would not fit. */
    double same_batch_examples_per_second;
} tpk_modelled_scale;

/* One change that has been costed, and what came of it. Each is alone: none assumes another. */
typedef struct tpk_modelled_advice {
    const char *kind; /* "batch_size", "steps_per_execution", "precision", "width" or "tpu". */
    const char *text;
    const char *tpu; /* These four are the options that were costed. */
    int64_t batch_size, steps_per_execution;
    tpk_precision precision;
    int64_t old_width, new_width; /* Of the layers whose units, filters or output_dim were changed; or 0. */
    double step_ms, examples_per_second, hbm_bytes;
} tpk_modelled_advice;

/* Each gives NULL for a NULL profile, or past the last. Layers are in the model's order, without those that
 * cost nothing. Buffers are the ten largest at the peak, from the largest down. */
TPK_API const tpk_modelled_summary *tpk_profile_summary(const tpk_profile *profile);
TPK_API const tpk_modelled_layer *tpk_profile_layer(const tpk_profile *profile, size_t index);
TPK_API const tpk_modelled_buffer *tpk_profile_buffer(const tpk_profile *profile, size_t index);
TPK_API const tpk_modelled_moment *tpk_profile_moment(const tpk_profile *profile, size_t index);
TPK_API const tpk_modelled_scale *tpk_profile_scale(const tpk_profile *profile, size_t index);
TPK_API const tpk_modelled_advice *tpk_profile_advice(const tpk_profile *profile, size_t index);

#endif
