/* Compiling a model: checking and keeping its settings. Programs are built later, as their shapes are known.
 */
#include "model/compile.h"

#include <string.h>

#include "base/cpus.h"
#include "base/memory.h"
#include "model/step.h"

enum { MAX_METRICS = 256 };

void tpk_compilation_free(compilation *compiled) {
    if (!compiled)
        return;
    tpk_free_steps(compiled->steps);
    for (float **slot = compiled->slots; slot && *slot; slot++)
        tpk_release(*slot);
    tpk_workspace_free(compiled->workspace);
    tpk_arena_clear(&compiled->memory);
    tpk_release(compiled);
}

static tpk_status check_names(tpk_names names, const char *option) {
    if (names.count > 0 && !names.items)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has a count of %zu, but no items", option, names.count);
    if (names.count > MAX_METRICS)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s must list at most %d names", option, MAX_METRICS);
    return TPK_OK;
}

static tpk_status choose_host(compilation *compiled, const tpk_compile_options *given) {
    if ((unsigned)given->precision > TPK_PRECISION_BF16)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "precision is %d, which is not a tpk_precision",
                        (int)given->precision);
    if (given->threads < 0 || given->threads > TPK_MAX_THREADS)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "threads is %d; it must be from 1 to %d, or 0 for the default",
                        given->threads, TPK_MAX_THREADS);
    compiled->has_strategy = given->strategy != NULL;
    const bool bf16 = given->precision == TPK_PRECISION_DEFAULT ? compiled->has_strategy
                                                                : given->precision == TPK_PRECISION_BF16;
    compiled->precision = bf16 ? PRODUCT_BF16 : 0;
    compiled->host =
        (host_target){.replicas = tpk_strategy_num_replicas(given->strategy), .rewrites = ALL_REWRITES};
    TPK_TRY(check_names(given->disabled_rewrites, "disabled_rewrites"));
    for (size_t i = 0; i < given->disabled_rewrites.count; i++) {
        unsigned rewrite = 0;
        TPK_TRY(tpk_find_rewrite(given->disabled_rewrites.items[i], &rewrite));
        compiled->host.rewrites &= ~rewrite;
    }
    TPK_TRY(tpk_choose_kernels(&compiled->host.kernels));
    return tpk_workspace_new(given->threads ? given->threads
                                            : (int)min64(tpk_available_cpus(), TPK_MAX_THREADS),
                             &compiled->workspace);
}

static bool is_reported(const compilation *compiled, const char *name) {
    for (int i = 0; i < compiled->statistic_count; i++)
        if (strcmp(compiled->statistics[i].name, name) == 0)
            return true;
    return false;
}

/* With several outputs the name gets the output's in front. A name that is taken, as when two outputs come
 * from one layer, gets a number behind. */
static tpk_status add_statistic(const tpk_model *model, compilation *compiled, statistic added) {
    const char *name = added.name;
    if (model->output_count > 1 && added.output != ALL_OUTPUTS)
        name = tpk_arena_format(&compiled->memory, "%s_%s", model->outputs[added.output]->layer->name, name);
    added.name = name ? tpk_arena_format(&compiled->memory, "%s", name) : NULL;
    for (int suffix = 1; added.name && is_reported(compiled, added.name); suffix++)
        added.name = tpk_arena_format(&compiled->memory, "%s_%d", name, suffix);
    if (!added.name)
        return TPK_OUT_OF_MEMORY();
    compiled->statistics[compiled->statistic_count++] = added;
    return TPK_OK;
}

static tpk_status choose_statistics(const tpk_model *model, compilation *compiled,
                                    const tpk_compile_options *given) {
    TPK_TRY(check_names(given->metrics, "metrics"));
    if (!given->loss)
        return given->metrics.count == 0 ? TPK_OK : TPK_FAIL(TPK_ERROR_ARGUMENT, "metrics need a loss");
    TPK_TRY(tpk_find_loss(given->loss, &compiled->loss));
    const size_t most = 1 + (size_t)model->output_count * (1 + given->metrics.count);
    compiled->statistics = tpk_arena_allocate(&compiled->memory, most, sizeof(statistic));
    compiled->totals = tpk_arena_allocate(&compiled->memory, most, sizeof(double));
    if (!compiled->statistics || !compiled->totals)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(add_statistic(model, compiled, (statistic){"loss", compiled->loss, ALL_OUTPUTS, true}));
    for (int output = 0; output < model->output_count; output++) {
        const tpk_shape *shape = &model->outputs[output]->shape;
        if (model->output_count > 1)
            TPK_TRY(add_statistic(model, compiled, (statistic){"loss", compiled->loss, output, true}));
        for (size_t i = 0; i < given->metrics.count; i++) {
            statistic metric = {.name = given->metrics.items[i], .output = output};
            TPK_TRY(tpk_find_metric(metric.name, shape->dims[shape->rank - 1], &metric.measure));
            TPK_TRY(add_statistic(model, compiled, metric));
        }
    }
    return TPK_OK;
}

static tpk_status fill_in(const tpk_model *model, compilation *compiled, const tpk_compile_options *given) {
    TPK_TRY(tpk_read_optimizer(given->optimizer, &compiled->optimizer));
    TPK_TRY(choose_statistics(model, compiled, given));
    /* One more than are needed, so that a NULL ends the list. */
    compiled->slots =
        tpk_arena_allocate(&compiled->memory, (size_t)model->weight_count * MAX_SLOTS + 1, sizeof(float *));
    return compiled->slots ? choose_host(compiled, given) : TPK_OUT_OF_MEMORY();
}

tpk_status tpk_model_compile(tpk_model *model, const tpk_compile_options *options) {
    tpk_compile_options given;
    TPK_TRY(check_model(model, __func__));
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_compile_options"));
    compilation *compiled = tpk_allocate(1, sizeof *compiled);
    if (!compiled)
        return TPK_OUT_OF_MEMORY();
    const tpk_status status = fill_in(model, compiled, &given);
    tpk_compilation_free(status == TPK_OK ? model->compiled : compiled);
    if (status == TPK_OK)
        model->compiled = compiled;
    return status;
}

tpk_status tpk_require_compiled(tpk_model *model, tpk_step kind) {
    if (kind == TPK_STEP_PREDICT)
        return model->compiled ? TPK_OK : tpk_model_compile(model, NULL);
    if (!model->compiled || !model->compiled->loss)
        return TPK_FAIL(
            TPK_ERROR_STATE,
            "the model has no loss: call tpk_model_compile with one before training or evaluating");
    if (kind == TPK_STEP_TRAIN && model->weight_count == 0)
        return TPK_FAIL(TPK_ERROR_STATE, "the model has no weights to train");
    return TPK_OK;
}

tpk_status tpk_model_set_learning_rate(tpk_model *model, double learning_rate) {
    TPK_TRY(check_model(model, __func__));
    TPK_TRY(tpk_require_compiled(model, TPK_STEP_TRAIN));
    TPK_TRY(tpk_check_learning_rate(learning_rate));
    model->compiled->optimizer.learning_rate = learning_rate;
    return TPK_OK;
}

tpk_status tpk_kernel_set(const char **name) {
    const kernel_set *kernels = NULL;
    if (!name)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_kernel_set needs a place for the name");
    TPK_TRY(tpk_choose_kernels(&kernels));
    *name = kernels->name;
    return TPK_OK;
}
