/* Profiling a model: the public calls, and the step on other numbers of cores. */
#include "model/profile.h"

#include "base/memory.h"
#include "model/batching.h"
#include "model/option_checks.h"
#include "model/shapes.h"

static tpk_status choose_tpu(const compilation *compiled, const tpk_profile_options *given,
                             tpu_topology *tpu) {
    if (given->tpu || !compiled->tpu)
        TPK_TRY(tpk_resolve_topology(given->tpu ? given->tpu : "v2-8", tpu));
    return tpk_override_cores(given->cores, tpu);
}

static tpk_status read_question(tpk_model *model, const tpk_profile_options *options,
                                tpu_question *question) {
    tpk_profile_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_profile_options"));
    TPK_TRY(tpk_check_step(given.step));
    TPK_TRY(tpk_check_precision(given.precision));
    TPK_TRY(tpk_check_count(given.steps_per_execution, "steps_per_execution"));
    TPK_TRY(tpk_require_compiled(model, given.step));
    *question = tpk_question_of(model, given.step, NULL, 0);
    question->steps_per_execution = max64(given.steps_per_execution, 1);
    if (given.precision)
        question->precision = given.precision;
    TPK_TRY(choose_tpu(model->compiled, &given, &question->tpu));
    /* The batch is judged as if the model had those cores, but draws no warning: the advice says more. */
    tpk_model on_tpu = *model;
    on_tpu.compiled = &(compilation){.host.replicas = question->tpu.cores};
    TPK_TRY(tpk_resolve_batch_size(&on_tpu, given.batch_size, false, &given.batch_size));
    question->rows = given.batch_size / question->tpu.cores;
    return tpk_find_open_shapes(model, given.open_size, &question->shapes);
}

static tpk_status add_scale(const tpu_question *question, const ir_graph *program, const tpu_plan *plan,
                            int64_t cores, tpk_profile *profile) {
    const int64_t batch = profile->summary.batch_size;
    tpu_question other = *question;
    other.tpu.cores = cores;
    tpk_modelled_scale *scale = &profile->scales[profile->scale_count++];
    *scale = (tpk_modelled_scale){cores, tpk_answer_from_plan(&other, plan).examples_per_second, 0};
    other.rows = batch / cores;
    tpu_answer answer = {.fits = false};
    if (batch % cores == 0)
        TPK_TRY(tpk_ask_tpu(&other, program, &answer));
    scale->same_batch_examples_per_second = answer.fits ? answer.examples_per_second : 0;
    return TPK_OK;
}

/* The powers of two up to a pod, and the cores that were asked about. */
static tpk_status add_scales(const tpu_question *question, const ir_graph *program, const tpu_plan *plan,
                             tpk_profile *profile) {
    const int64_t asked = question->tpu.cores, most = max64(pod_cores(question->tpu.generation), asked);
    for (int64_t cores = 1; cores <= most; cores *= 2) {
        TPK_TRY(add_scale(question, program, plan, cores, profile));
        if (cores < asked && asked < 2 * cores)
            TPK_TRY(add_scale(question, program, plan, asked, profile));
    }
    return TPK_OK;
}

static tpk_status fill_profile(const tpu_question *question, const ir_graph *program, tpk_profile *profile) {
    tpu_plan plan;
    tpk_status status = tpk_plan_for_tpu(program, target_of(question), &plan);
    if (status == TPK_OK)
        status = tpk_describe_plan(question, program, &plan, profile);
    if (status == TPK_OK)
        status = add_scales(question, program, &plan, profile);
    tpk_arena_clear(&plan.memory);
    return status == TPK_OK ? tpk_advise(question, program, profile) : status;
}

tpk_status tpk_model_profile(tpk_model *model, const tpk_profile_options *options, tpk_profile **profile) {
    tpu_question question;
    TPK_TRY(check_model(model, __func__));
    if (!profile)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_model_profile needs a place for the profile");
    TPK_TRY(read_question(model, options, &question));
    tpk_profile *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    const ir_graph *program = NULL;
    tpk_status status = tpk_trace_for_tpu(&question, &program);
    if (status == TPK_OK)
        status = fill_profile(&question, program, made);
    free_program(program);
    if (status == TPK_OK)
        *profile = made;
    else
        tpk_profile_free(made);
    return status;
}

void tpk_profile_free(tpk_profile *profile) {
    if (profile)
        tpk_arena_clear(&profile->memory);
    tpk_release(profile);
}

const tpk_modelled_summary *tpk_profile_summary(const tpk_profile *profile) {
    return profile ? &profile->summary : NULL;
}

const tpk_modelled_layer *tpk_profile_layer(const tpk_profile *profile, size_t index) {
    return profile && index < profile->layer_count ? &profile->layers[index] : NULL;
}

const tpk_modelled_buffer *tpk_profile_buffer(const tpk_profile *profile, size_t index) {
    return profile && index < profile->buffer_count ? &profile->buffers[index] : NULL;
}

const tpk_modelled_moment *tpk_profile_moment(const tpk_profile *profile, size_t index) {
    return profile && index < profile->moment_count ? &profile->moments[index] : NULL;
}

const tpk_modelled_scale *tpk_profile_scale(const tpk_profile *profile, size_t index) {
    return profile && index < profile->scale_count ? &profile->scales[index] : NULL;
}

const tpk_modelled_advice *tpk_profile_advice(const tpk_profile *profile, size_t index) {
    return profile && index < profile->advice_count ? &profile->advice[index] : NULL;
}
