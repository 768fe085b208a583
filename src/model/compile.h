/* What compiling a model settles, and the programs and state that come of it. */
#ifndef TPK_MODEL_COMPILE_H
#define TPK_MODEL_COMPILE_H

#include "model/goals.h"
#include "runtime/workspace.h"
#include "tpu/topology.h"
#include "training/update.h"

typedef struct compiled_step compiled_step;

/* The most names in a list of tpk_compile_options, and the most totals. */
enum { MAX_LISTED = 256, MAX_TOTALS = 1 << 24 };

/* What a run of fit started from. */
typedef struct {
    uint32_t weights, sources, frozen; /* Checksums; see IDENTITY_WEIGHTS for the first two. */
    double learning_rate;
} run_origin;

/* What a callback can learn here of the fit that calls it. */
typedef struct {
    double waited_seconds; /* For a dataset, since the fit began. */
    int64_t steps_per_execution;
    const model_shapes *shapes; /* These two are of the last train step. */
    int64_t rows_per_core;
    bool is_unfinished; /* The last fit kept checkpoints and ended early, so the next may be the same run. */
    run_origin origin;  /* Of that run. */
} fit_facts;

struct compilation {
    arena memory;
    host_target host;
    pjrt_client *devices;      /* Held. NULL unless a plugin runs the steps. */
    const tpu_generation *tpu; /* The strategy's; NULL without one. */
    bool skips_hbm_check;
    tpk_precision asked_precision; /* These two as they were given, for an amendment to keep. */
    int32_t asked_threads;
    unsigned precision; /* PRODUCT_BF16 or 0. */
    output_goal *goals; /* By output. NULL if the model has no loss, and can only predict. */
    term *terms;
    statistic *statistics;
    double *totals; /* Sums over the rows of the pass at hand. */
    int term_count, statistic_count, total_count;
    /* The same as options, to amend or save: a loss for each output, and metrics that each name theirs. */
    tpk_measures losses, metrics;
    tpk_numbers loss_weights;
    optimizer optimizer;
    /* Why a file's loss or optimizer was not restored, if so. The calls that need it refuse with this. */
    const char *loss_problem, *optimizer_problem;
    int64_t iterations;                   /* Steps, whether or not each updated the weights. */
    float update_scalars[UPDATE_SCALARS]; /* Of the step at hand. */
    bool *frozen;                         /* By weight: whether its layer was when the programs were built. */
    float *(*slots)[SLOT_KINDS];          /* By weight. NULL stands for the initial value. */
    device_copy (*slot_copies)[SLOT_KINDS];
    int weight_count;
    /* A custom loop's: the step that holds the replicas' gradients, or NULL, and their sums by weight. */
    compiled_step *gradient_step;
    float **gradients;
    bool gradients_are_reduced;
    /* Of the weights, after the last step of a pod and after its last training step. */
    uint64_t agreed_version, trained_version;
    fit_facts fit;
    workspace *workspace;
    compiled_step *steps; /* A list, with the most recently used first. */
};

static inline pod *pod_of(const tpk_model *model) {
    return model->compiled ? model->compiled->host.pod : NULL;
}

static inline bool is_mixed(const tpk_model *model) {
    return model->compiled && model->compiled->asked_precision == TPK_PRECISION_MIXED_BF16;
}

static inline const char *precision_name(const tpk_model *model) {
    return is_mixed(model) ? "mixed_bf16" : model->compiled->precision ? "bf16" : "f32";
}

static inline const char *step_name(tpk_step kind) {
    return kind == TPK_STEP_TRAIN ? "train" : kind == TPK_STEP_TEST ? "test" : "predict";
}

void tpk_compilation_free(compilation *compiled);

/* Compiles a model with the defaults if it is only to predict, and refuses any other step without a loss. */
tpk_status tpk_require_compiled(tpk_model *model, tpk_step kind);

/* Refuses a model whose optimizer cannot be used, which includes one without a loss. */
tpk_status tpk_require_optimizer(const tpk_model *model);

static inline size_t metrics_in(const tpk_compile_options *given) {
    return given->metrics.count + given->weighted_metrics.count + given->metric_options.count;
}

/* Copies the reasons, either of which may be NULL. */
tpk_status tpk_set_problems(compilation *compiled, const char *loss_problem, const char *optimizer_problem);

/* A slot of the optimizer, with memory and values. The caller may change them, so no device keeps a copy. */
tpk_status tpk_find_slot(const tpk_model *model, int weight_index, int kind, float **values);

#endif
