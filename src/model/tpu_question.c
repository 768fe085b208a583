/* Asking the model of a TPU about a step of a Keras model. */
#include "model/tpu_question.h"

#include "model/trace.h"
#include "ops/ops.h"
#include "tpu/lowering.h"

tpu_question tpk_question_of(const tpk_model *model, tpk_step kind, const model_shapes *shapes,
                             int64_t rows) {
    const compilation *compiled = model->compiled;
    return (tpu_question){model,
                          compiled,
                          shapes,
                          kind,
                          compiled->asked_precision ? compiled->asked_precision : TPK_PRECISION_BF16,
                          {compiled->tpu ? compiled->tpu : tpk_generation_at(0), compiled->host.replicas},
                          rows,
                          1};
}

/* A plan puts its own rows in place of the program's, so a tile of them does for any batch. */
tpk_status tpk_trace_for_tpu(const tpu_question *question, const ir_graph **program) {
    compilation compiled = *question->compiled;
    compiled.asked_precision = question->precision;
    compiled.precision = question->precision == TPK_PRECISION_F32 ? 0 : PRODUCT_BF16;
    tpk_model model = *question->model;
    model.compiled = &compiled;
    ir_module *module = NULL;
    *program = NULL;
    TPK_TRY(tpk_ir_module_new(&module));
    const traced_step traced =
        tpk_trace_step(&model, question->kind, WHOLE_STEP, question->shapes, SUBLANES, module);
    *program = tpk_lower_for_tpu(traced.tracer.graph, SUBLANES);
    return module->status;
}

tpu_answer tpk_answer_from_plan(const tpu_question *question, const tpu_plan *plan) {
    const tpu_slice slice = slice_of(question);
    const step_time time = tpk_time_step(plan, &slice);
    return (tpu_answer){plan_fits(plan), peak_bytes(plan), 1e3 * time.step,
                        (double)question->rows * (double)question->tpu.cores / time.step,
                        100 * time.mxu_busy / time.step};
}

tpk_status tpk_ask_tpu(const tpu_question *question, const ir_graph *program, tpu_answer *answer) {
    const ir_graph *own = NULL;
    tpu_plan plan = {.kernels = NULL};
    tpk_status status = program ? TPK_OK : tpk_trace_for_tpu(question, &own);
    if (status == TPK_OK)
        status = tpk_plan_for_tpu(program ? program : own, target_of(question), &plan);
    if (status == TPK_OK)
        *answer = tpk_answer_from_plan(question, &plan);
    tpk_arena_clear(&plan.memory);
    free_program(own);
    return status;
}
