/* Compiling steps, and keeping those that were used last. */
#include "model/step.h"

#include "base/memory.h"
#include "ir/fingerprint.h"
#include "model/hbm_check.h"
#include "passes/passes.h"

static int staging_count(const compiled_step *self) {
    return self->program.per_core->parameter_count + self->program.per_core->output_count;
}

void tpk_free_steps(compiled_step *first) {
    while (first) {
        compiled_step *next = first->next;
        for (int i = 0; first->staging && i < staging_count(first); i++)
            tpk_release(first->staging[i]);
        tpk_pjrt_program_free(first->device_program);
        tpk_ir_module_free(first->module);
        tpk_release(first);
        first = next;
    }
}

/* As tpk_compile_program, but each replica keeps its own gradients. */
static tpk_status compile_gradients(const tpk_model *model, const ir_graph *global, const host_target *host,
                                    compiled_step *self) {
    int trained = 0;
    for (int i = 0; i < model->weight_count; i++)
        trained += is_trained(&model->weights[i]);
    const ir_graph *summed = NULL;
    TPK_TRY(tpk_make_per_core(global, self->rows_per_core, &summed));
    self->program.per_core =
        tpk_give_own_shares(summed, self->tally_count + OUTPUT_GRADIENTS, trained, host->replicas);
    TPK_TRY(tpk_ir_verify(self->program.per_core));
    self->program.schedule = tpk_schedule(tpk_host_program(self->program.per_core, host), host);
    return self->module->status;
}

static tpk_status compile_step(const tpk_model *model, compiled_step *self) {
    host_target host = model->compiled->host;
    if (self->kind == TPK_STEP_TRAIN)
        host.rewrites &= ~(unsigned)REWRITE_KEPT_TABLES;
    if (self->part != UPDATE_PART)
        TPK_TRY(tpk_check_hbm(model, self->kind, self->shapes, self->rows_per_core));
    TPK_TRY(tpk_ir_module_new(&self->module));
    const traced_step traced = tpk_trace_step(model, self->kind, self->part, self->shapes,
                                              self->rows_per_core * host.replicas, self->module);
    const ir_graph *global = traced.tracer.graph;
    self->sources = traced.tracer.sources;
    self->draws = traced.tracer.draws > 0;
    self->tally_count = traced.tally_count;
    TPK_TRY(self->part == GRADIENT_PART
                ? compile_gradients(model, global, &host, self)
                : tpk_compile_program(global, self->rows_per_core, &host, &self->program));
    self->fingerprint = host.pod ? tpk_ir_graph_fingerprint(self->program.per_core) : 0;
    self->arguments = tpk_ir_allocate(self->module, global->parameter_count, sizeof(void *));
    self->copies = tpk_ir_allocate(self->module, global->parameter_count, sizeof(void *));
    self->results = tpk_ir_allocate(self->module, global->output_count, sizeof(void *));
    self->staging = tpk_ir_allocate(self->module, staging_count(self), sizeof(void *));
    return self->module->status;
}

static bool keeps_the_same(const compiled_step *first, const schedule *plan) {
    while (first && first->program.schedule->kept_key != plan->kept_key)
        first = first->next;
    return first != NULL;
}

void tpk_drop_steps(compilation *compiled, int spared) {
    for (compiled_step **link = &compiled->steps; *link;) {
        compiled_step *old = *link;
        if (spared-- > 0 || old == compiled->gradient_step) {
            link = &old->next;
            continue;
        }
        *link = old->next;
        old->next = NULL;
        if (!keeps_the_same(compiled->steps, old->program.schedule))
            tpk_workspace_forget(compiled->workspace, old->program.schedule);
        tpk_free_steps(old);
    }
}

static compiled_step *put_first(compilation *compiled, compiled_step *used) {
    used->next = compiled->steps;
    compiled->steps = used;
    return used;
}

tpk_status tpk_find_part(tpk_model *model, tpk_step kind, step_part part, const model_shapes *shapes,
                         int64_t rows_per_core, compiled_step **found) {
    for (compiled_step **link = &model->compiled->steps; *link; link = &(*link)->next) {
        compiled_step *old = *link;
        if (old->kind == kind && old->part == part && old->shapes == shapes &&
            old->rows_per_core == rows_per_core) {
            *link = old->next;
            *found = put_first(model->compiled, old);
            return TPK_OK;
        }
    }
    compiled_step *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    *made = (compiled_step){.kind = kind, .part = part, .shapes = shapes, .rows_per_core = rows_per_core};
    const tpk_status status = compile_step(model, made);
    if (status != TPK_OK) {
        tpk_free_steps(made);
        return status;
    }
    *found = put_first(model->compiled, made);
    tpk_drop_steps(model->compiled, TPK_MAX_PROGRAMS);
    return TPK_OK;
}

tpk_status tpk_find_step(tpk_model *model, tpk_step kind, const model_shapes *shapes, int64_t rows_per_core,
                         compiled_step **found) {
    return tpk_find_part(model, kind, WHOLE_STEP, shapes, rows_per_core, found);
}
