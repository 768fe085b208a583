/* Asking the model of a TPU about a step of a Keras model. */
#ifndef TPK_MODEL_TPU_QUESTION_H
#define TPK_MODEL_TPU_QUESTION_H

#include "model/compile.h"
#include "tpu/timing.h"

typedef struct {
    const tpk_model *model;
    const compilation *compiled; /* For the goals and the optimizer. It may be a like model's. */
    const model_shapes *shapes;
    tpk_step kind;
    tpk_precision precision; /* Never the default. */
    /* The program does not depend on these three. */
    tpu_topology tpu;
    int64_t rows; /* Of each core. */
    int64_t steps_per_execution;
} tpu_question;

/* About the step as the model is compiled. Without a strategy, that is on one core of a v2. */
tpu_question tpk_question_of(const tpk_model *model, tpk_step kind, const model_shapes *shapes, int64_t rows);

/* Whatever the outcome, the caller frees (*program)->module unless *program is NULL. */
tpk_status tpk_trace_for_tpu(const tpu_question *question, const ir_graph **program);

static inline void free_program(const ir_graph *program) {
    tpk_ir_module_free(program ? program->module : NULL);
}

static inline tpu_target target_of(const tpu_question *question) {
    return (tpu_target){question->tpu.generation, question->rows};
}

static inline tpu_slice slice_of(const tpu_question *question) {
    return (tpu_slice){tpk_fitted_constants, question->tpu.cores, question->steps_per_execution};
}

typedef struct {
    bool fits;
    double hbm_bytes, step_ms, examples_per_second, mxu_percent;
} tpu_answer;

tpu_answer tpk_answer_from_plan(const tpu_question *question, const tpu_plan *plan);

/* `program` is what tpk_trace_for_tpu gave for the question, or NULL to trace one. */
tpk_status tpk_ask_tpu(const tpu_question *question, const ir_graph *program, tpu_answer *answer);

#endif
