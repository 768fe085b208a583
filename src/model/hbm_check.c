/* Refusing a step that would not fit in the memory of a strategy's cores. */
#include "model/hbm_check.h"

#include <stdlib.h>

#include "base/number_text.h"
#include "model/profile.h"
#include "model/shapes.h"

enum { NAMED_BUFFERS = 5, NAMED_LAYERS = 3 };

static number_text size_text(double bytes) {
    return bytes >= 0x1p30 ? tpk_print_plainly("%.2f GiB", bytes / 0x1p30)
                           : tpk_print_plainly("%.2f MiB", bytes / 0x1p20);
}

static int by_bytes_held(const void *a, const void *b) {
    const tpk_modelled_layer *first = a, *second = b;
    return (first->hbm_bytes < second->hbm_bytes) - (first->hbm_bytes > second->hbm_bytes);
}

static tpk_status explain(tpk_profile *profile) {
    const tpk_modelled_summary *all = &profile->summary;
    tpk_set_error(
        "a %s step would run out of HBM on a %s: at a batch of %lld, each core needs %.0f bytes (%s, "
        "modelled; %s unpadded) and has %.0f (%s). ",
        step_name(all->step), all->tpu, (long long)all->batch_size, all->hbm_bytes,
        size_text(all->hbm_bytes).text, size_text(all->hbm_unpadded_bytes).text, all->hbm_capacity_bytes,
        size_text(all->hbm_capacity_bytes).text);
    if (all->largest_batch_size > 0)
        tpk_set_error("%sThe largest batch that fits is %lld.", tpk_last_error(),
                      (long long)all->largest_batch_size);
    else
        tpk_set_error("%sNo batch fits.", tpk_last_error());
    tpk_set_error("%s\nThe largest layers:", tpk_last_error());
    qsort(profile->layers, profile->layer_count, sizeof *profile->layers, by_bytes_held);
    for (size_t i = 0; i < NAMED_LAYERS && i < profile->layer_count; i++)
        tpk_set_error("%s\n  %.255s: %s", tpk_last_error(), profile->layers[i].name,
                      size_text(profile->layers[i].hbm_bytes).text);
    tpk_set_error("%s\nThe largest buffers:", tpk_last_error());
    for (size_t i = 0; i < NAMED_BUFFERS && i < profile->buffer_count; i++) {
        const tpk_modelled_buffer *held = &profile->buffers[i];
        tpk_set_error("%s\n  %.255s, %s: %s padded, %s unpadded", tpk_last_error(), held->name, held->shape,
                      size_text(held->bytes).text, size_text(held->unpadded_bytes).text);
    }
    return TPK_FAIL(TPK_ERROR_MEMORY, "%s\nTo run it on this host all the same, turn check_memory off.",
                    tpk_last_error());
}

static tpk_status check(const tpu_question *question) {
    const ir_graph *program = NULL;
    tpu_plan plan = {.kernels = NULL};
    tpk_profile profile = {.layers = NULL};
    tpk_status status = tpk_trace_for_tpu(question, &program);
    if (status == TPK_OK)
        status = tpk_plan_for_tpu(program, target_of(question), &plan);
    if (status == TPK_OK && !plan_fits(&plan)) {
        status = tpk_describe_plan(question, program, &plan, &profile);
        status = status == TPK_OK ? explain(&profile) : status;
    }
    tpk_arena_clear(&profile.memory);
    tpk_arena_clear(&plan.memory);
    free_program(program);
    /* Any other fault in the step is reported when it is built. */
    return status == TPK_ERROR_MEMORY ? status : TPK_OK;
}

/* A plugin's compiler has a check of its own. */
static bool is_checked(const compilation *compiled) {
    return compiled->tpu && !compiled->devices && !compiled->skips_hbm_check;
}

tpk_status tpk_check_hbm(const tpk_model *model, tpk_step kind, const model_shapes *shapes,
                         int64_t rows_per_core) {
    const tpu_question question = tpk_question_of(model, kind, shapes, rows_per_core);
    return is_checked(model->compiled) ? check(&question) : TPK_OK;
}

tpk_status tpk_check_least_hbm(tpk_model *model, compilation *compiled) {
    const model_shapes *shapes = NULL;
    if (!is_checked(compiled))
        return TPK_OK;
    const tpk_status status = tpk_find_open_shapes(model, 0, &shapes);
    if (status != TPK_OK)
        return status == TPK_ERROR_MEMORY ? status : TPK_OK;
    tpk_model recompiled = *model;
    recompiled.compiled = compiled;
    const int64_t fixed = model->static_batch, cores = compiled->host.replicas;
    return tpk_check_hbm(&recompiled, compiled->goals ? TPK_STEP_TRAIN : TPK_STEP_PREDICT, shapes,
                         fixed % cores == 0 ? max64(fixed / cores, 1) : fixed);
}
