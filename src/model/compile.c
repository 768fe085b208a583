/* Compiling a model: checking and keeping its settings. Programs are built once their shapes are known. */
#include "model/compile.h"

#include "base/memory.h"
#include "model/device_step.h"
#include "model/hbm_check.h"
#include "model/option_checks.h"
#include "pod/launcher.h"
#include "runtime/strategy.h"

void tpk_compilation_free(compilation *compiled) {
    if (!compiled)
        return;
    tpk_free_steps(compiled->steps);
    for (int i = 0; i < compiled->weight_count; i++) {
        tpk_release(compiled->gradients[i]);
        for (int kind = 0; kind < SLOT_KINDS; kind++) {
            tpk_release(compiled->slots[i][kind]);
            drop_copy(&compiled->slot_copies[i][kind]);
        }
    }
    tpk_pjrt_release(compiled->devices);
    tpk_exchange_release(compiled->host.pod);
    tpk_workspace_free(compiled->workspace);
    tpk_arena_clear(&compiled->memory);
    tpk_release(compiled);
}

/* `kept` has the settings for whatever is not given. */
static tpk_status choose_host(compilation *compiled, const tpk_compile_options *given,
                              const compilation *kept) {
    TPK_TRY(tpk_check_precision(given->precision));
    TPK_TRY(tpk_check_threads(given->threads));
    compiled->devices =
        tpk_pjrt_hold(given->strategy ? tpk_strategy_devices(given->strategy) : kept->devices);
    compiled->tpu = given->strategy ? tpk_strategy_generation(given->strategy) : kept->tpu;
    compiled->skips_hbm_check = !bool_or(given->check_memory, !kept->skips_hbm_check);
    compiled->asked_precision = given->precision ? given->precision : kept->asked_precision;
    compiled->asked_threads = given->threads ? given->threads : kept->asked_threads;
    const bool bf16 =
        compiled->asked_precision ? compiled->asked_precision != TPK_PRECISION_F32 : compiled->tpu != NULL;
    compiled->precision = bf16 ? PRODUCT_BF16 : 0;
    compiled->host.replicas =
        given->strategy ? tpk_strategy_replica_count(given->strategy) : kept->host.replicas;
    compiled->host.pod = given->strategy ? tpk_strategy_pod(given->strategy) : kept->host.pod;
    compiled->host.rewrites = given->disabled_rewrites.count > 0 ? ALL_REWRITES : kept->host.rewrites;
    TPK_TRY(tpk_check_list(given->disabled_rewrites.items, given->disabled_rewrites.count, MAX_LISTED,
                           "disabled_rewrites"));
    for (size_t i = 0; i < given->disabled_rewrites.count; i++) {
        unsigned rewrite = 0;
        TPK_TRY(tpk_find_rewrite(given->disabled_rewrites.items[i], &rewrite));
        compiled->host.rewrites &= ~rewrite;
    }
    TPK_TRY(tpk_choose_kernels(&compiled->host.kernels));
    return tpk_workspace_new(compiled->asked_threads ? compiled->asked_threads
                                                     : (int)min64(tpk_launched_cpus(), TPK_MAX_THREADS),
                             &compiled->workspace);
}

tpk_status tpk_set_problems(compilation *compiled, const char *loss_problem, const char *optimizer_problem) {
    compiled->loss_problem = loss_problem ? tpk_arena_format(&compiled->memory, "%s", loss_problem) : NULL;
    compiled->optimizer_problem =
        optimizer_problem ? tpk_arena_format(&compiled->memory, "%s", optimizer_problem) : NULL;
    return !loss_problem == !compiled->loss_problem && !optimizer_problem == !compiled->optimizer_problem
               ? TPK_OK
               : TPK_OUT_OF_MEMORY();
}

/* Fills in what `given` leaves out from the old compilation. `amended` receives the optimizer's options if
 * the old optimizer goes on. */
static tpk_status carry_over(const compilation *old, compilation *compiled, tpk_compile_options *given,
                             tpk_optimizer_options *amended) {
    TPK_TRY(tpk_read_options(amended, sizeof *amended, given->optimizer, "tpk_optimizer_options"));
    const bool keeps_loss = !given->loss && given->losses.count == 0;
    TPK_TRY(tpk_set_problems(compiled, keeps_loss ? old->loss_problem : NULL,
                             amended->name ? NULL : old->optimizer_problem));
    if (keeps_loss)
        given->losses = old->losses;
    if (given->loss_weights.count == 0)
        given->loss_weights = old->loss_weights;
    if (metrics_in(given) == 0)
        given->metric_options = old->metrics;
    if (amended->name)
        return TPK_OK;
    given->optimizer = amended;
    return tpk_amend_optimizer(&old->optimizer, amended);
}

static tpk_status fill_in(const tpk_model *model, compilation *compiled, const tpk_compile_options *given) {
    TPK_TRY(tpk_read_optimizer(given->optimizer, &compiled->memory, &compiled->optimizer));
    TPK_TRY(tpk_choose_goals(model, given, compiled));
    compiled->slots =
        tpk_arena_allocate(&compiled->memory, (size_t)model->weight_count, sizeof *compiled->slots);
    compiled->slot_copies =
        tpk_arena_allocate(&compiled->memory, (size_t)model->weight_count, sizeof *compiled->slot_copies);
    compiled->frozen = tpk_arena_allocate(&compiled->memory, (size_t)model->weight_count, sizeof(bool));
    compiled->gradients = tpk_arena_allocate(&compiled->memory, (size_t)model->weight_count, sizeof(float *));
    if (!compiled->slots || !compiled->slot_copies || !compiled->frozen || !compiled->gradients)
        return TPK_OUT_OF_MEMORY();
    compiled->weight_count = model->weight_count;
    static const compilation defaults = {.host = {.replicas = 1, .rewrites = ALL_REWRITES}};
    return choose_host(compiled, given, given->amend && model->compiled ? model->compiled : &defaults);
}

/* A slot that the optimizer no longer keeps is dropped, so that it would start afresh. */
static void take_over_state(compilation *old, compilation *compiled) {
    compiled->iterations = old->iterations;
    for (int i = 0; i < old->weight_count; i++)
        for (int kind = 0; kind < SLOT_KINDS; kind++)
            if (compiled->optimizer.slots[kind].name) {
                compiled->slots[i][kind] = old->slots[i][kind];
                compiled->slot_copies[i][kind] = old->slot_copies[i][kind];
                old->slots[i][kind] = NULL;
                old->slot_copies[i][kind] = (device_copy){NULL, false};
            }
}

tpk_status tpk_model_compile(tpk_model *model, const tpk_compile_options *options) {
    tpk_compile_options given;
    tpk_optimizer_options amended;
    TPK_TRY(check_model(model, __func__));
    if (model->fitting)
        return TPK_FAIL(TPK_ERROR_STATE, "a callback cannot compile the model that is being fitted");
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_compile_options"));
    compilation *old = model->compiled, *compiled = tpk_allocate(1, sizeof *compiled);
    if (!compiled)
        return TPK_OUT_OF_MEMORY();
    tpk_status status = given.amend && old ? carry_over(old, compiled, &given, &amended) : TPK_OK;
    if (status == TPK_OK)
        status = fill_in(model, compiled, &given);
    if (status == TPK_OK)
        status = tpk_check_least_hbm(model, compiled);
    if (status == TPK_OK && old && old->devices && old->devices != compiled->devices)
        status = tpk_leave_devices(model);
    if (status == TPK_OK && old && given.optimizer == &amended)
        take_over_state(old, compiled);
    if (status == TPK_OK && (!old || given.losses.items != old->losses.items || given.loss))
        tpk_warn_of_activations(model, compiled);
    tpk_compilation_free(status == TPK_OK ? old : compiled);
    if (status == TPK_OK)
        model->compiled = compiled;
    return status;
}
