/* A call of a layer as it is traced into the IR. */
#ifndef TPK_LAYERS_LAYER_CALL_H
#define TPK_LAYERS_LAYER_CALL_H

#include "layers/call_arguments.h"
#include "layers/masks.h"
#include "layers/regularizers.h"
#include "ops/ops.h"
#include "tpukeras/graph.h"

typedef struct layer_call layer_call;

/* What a layer can ask of the step around it. */
typedef struct {
    /* Fresh draws, uniform in (0, 1). They depend on the model's seed, the training step, how many draws came
     * before in the trace, and each element's place in the global batch; not on the cores. */
    ir_value *(*uniform)(const layer_call *call, ir_type type);
    /* For the first dimension of `like`, a batch: 1 for a real row and 0 for padding. */
    ir_value *(*real_rows)(const layer_call *call, const ir_value *like);
    /* These give the present value of the layer's state or fixed weight `index`. `next`, unless NULL, takes
     * its place. A state is a batch that starts as zeros. */
    ir_value *(*state)(const layer_call *call, int index, ir_type type, ir_value *next);
    ir_value *(*fixed_weight)(const layer_call *call, int index, ir_value *next);
    /* Adds that regularizer's penalty on a batch to the loss. */
    void (*penalize)(const layer_call *call, regularizer how, ir_value *activity);
} step_services;

struct layer_call {
    const tpk_layer *layer;
    const call_arguments *arguments;
    ir_value *const *inputs; /* Floats, except that an Embedding's are as they came. */
    /* By input: NULL, or truth values in the shape of its leading dimensions, false for what is padding. */
    ir_value *const *masks;
    int input_count;
    ir_value *attention_mask; /* Truth values, or NULL. */
    ir_value *const *weights;
    unsigned precision; /* PRODUCT_BF16 or 0. */
    bool training;
    ir_value **outputs, **output_masks; /* To be filled in. The masks start as NULL. */
    const step_services *step;
    void *tracer; /* The services' own. */
};

/* Whether the status is TPK_OK. If not, it fails the module of `any` with this thread's message. */
bool tpk_trace_check(const ir_value *any, tpk_status status);

/* x kernel + bias. The bias may be NULL. */
ir_value *tpk_trace_affine(const layer_call *call, ir_value *x, ir_value *kernel, ir_value *bias);

/* Of that type: 0 where a draw is below `rate`, and 1 / (1 - rate) elsewhere. */
ir_value *tpk_trace_dropout_factors(const layer_call *call, ir_type type, double rate);

/* 1 / sqrt(variance + epsilon) */
ir_value *tpk_trace_inverse_deviation(ir_value *variance, double epsilon);

#endif
