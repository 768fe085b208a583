/* Compiling a servable's programs, and computing or copying what they read of the weights. */
#include <string.h>

#include "base/memory.h"
#include "cpu/shared_kept.h"
#include "ir/rewrite.h"
#include "model/trace.h"
#include "runtime/program.h"
#include "serving/servable.h"

/* 1, 2, 3, 4, 6, 8, 12 and so on: under a third of a batch is padding. */
static int64_t next_size(int64_t rows) {
    return rows == 1 ? 2 : (rows & (rows - 1)) == 0 ? rows / 2 * 3 : rows / 3 * 4;
}

static tpk_status check_is_pure(const tracer *traced) {
    const tpk_model *model = traced->model;
    for (int i = 0; i < traced->update_count; i++) {
        const int64_t index = traced->updates[i].parameter->op->attributes.start;
        if (index < model->weight_count)
            return TPK_FAIL(
                TPK_ERROR_UNSUPPORTED,
                "the model cannot be served, since a prediction changes its weight \"%s\"; call that "
                "layer without `training`",
                model->weights[index].name);
    }
    for (int i = model->weight_count; i < traced->graph->parameter_count; i++)
        if (traced->sources[i].role == ROLE_OTHER)
            return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                            "the model cannot be served, since its predictions draw random numbers; call its "
                            "layers without `training`");
    return TPK_OK;
}

static served_value stage(const ir_value *value, parameter_role role, size_t *staging_bytes) {
    const served_value staged = {role, value->type.element, span(&value->type, 1, value->type.rank),
                                 .staging = *staging_bytes};
    *staging_bytes += (size_t)round_up((int64_t)byte_count(&value->type), ALIGNMENT);
    return staged;
}

static tpk_status lay_out(tpk_servable *self, const ir_graph *graph, const parameter_source *sources,
                          served_program *made) {
    size_t bytes = 0;
    made->parameters =
        tpk_ir_allocate(made->module, graph->parameter_count - self->weight_count, sizeof(served_value));
    made->outputs = tpk_ir_allocate(made->module, self->output_count, sizeof(served_value));
    TPK_TRY(made->module->status);
    self->state_size = 0;
    for (int i = self->weight_count; i < graph->parameter_count; i++) {
        served_value *value = &made->parameters[i - self->weight_count];
        *value = stage(graph->parameters[i], sources[i].role, &bytes);
        value->first = value->role == ROLE_STATE ? self->state_size : sources[i].index;
        self->state_size += value->role == ROLE_STATE ? value->width : 0;
    }
    for (int i = 0; i < self->output_count; i++)
        made->outputs[i] = stage(graph->outputs[i].value, ROLE_OTHER, &bytes);
    self->staging_bytes = bytes > self->staging_bytes ? bytes : self->staging_bytes;
    self->argument_count = (int)max64(self->argument_count, graph->parameter_count);
    self->result_count = (int)max64(self->result_count, graph->output_count);
    tpk_cover_schedule(&self->sizes, made->schedule);
    return TPK_OK;
}

/* The passes work in `draft`, and the program keeps only their result. */
static tpk_status compile(tpk_servable *self, const tpk_model *model, const model_shapes *shapes,
                          ir_module *draft, kept_layout *layout, served_program *made) {
    const host_target host = {model->compiled->host.kernels, 1, model->compiled->host.rewrites, NULL};
    const size_t kept_before = layout->count;
    const ir_graph *per_core = NULL;
    const tracer traced =
        tpk_trace_step(model, TPK_STEP_PREDICT, WHOLE_STEP, shapes, made->rows, draft).tracer;
    TPK_TRY(draft->status);
    TPK_TRY(check_is_pure(&traced));
    TPK_TRY(tpk_make_per_core(traced.graph, made->rows, &per_core));
    const ir_graph *for_host = tpk_host_program(per_core, &host);
    TPK_TRY(draft->status);
    TPK_TRY(tpk_ir_module_new(&made->module));
    const schedule *own = tpk_schedule(tpk_ir_transplant(for_host, made->module), &host);
    made->schedule = own ? tpk_share_kept(own, layout) : NULL;
    TPK_TRY(made->module->status);
    made->adds_kept = layout->count > kept_before;
    return lay_out(self, per_core, traced.sources, made);
}

static tpk_status compile_all(tpk_servable *self, const tpk_model *model, kept_layout *layout) {
    self->program_count = 1;
    for (int64_t rows = 1; rows < self->max_rows; rows = next_size(rows))
        self->program_count++;
    for (served_case *next = self->cases; next < self->cases + self->case_count; next++) {
        next->programs =
            tpk_arena_allocate(&self->memory, (size_t)self->program_count, sizeof(served_program));
        if (!next->programs)
            return TPK_OUT_OF_MEMORY();
        for (int64_t i = 0, rows = 1; i < self->program_count; i++, rows = next_size(rows)) {
            next->programs[i].rows = min64(rows, self->max_rows);
            ir_module *draft = NULL;
            TPK_TRY(tpk_ir_module_new(&draft));
            const tpk_status status = compile(self, model, &next->shapes, draft, layout, &next->programs[i]);
            tpk_ir_module_free(draft);
            TPK_TRY(status);
        }
    }
    return TPK_OK;
}

/* `weights` and `is_read` have room for any program's arguments. */
static tpk_status take_weights(tpk_servable *self, const tpk_model *model, workspace *space,
                               const void **weights, bool *is_read) {
    for (int i = 0; i < self->weight_count; i++) {
        TPK_TRY(tpk_weight_initialize(model->weights[i].weight));
        weights[i] = model->weights[i].weight->values;
    }
    for (int i = 0; i < self->case_count * self->program_count; i++) {
        const served_program *next = &self->cases[i / self->program_count].programs[i % self->program_count];
        tpk_mark_read_arguments(next->schedule, is_read);
        if (next->adds_kept)
            TPK_TRY(tpk_workspace_keep(space, next->schedule, weights, self->kept));
    }
    for (int i = 0; i < self->weight_count; i++) {
        if (!is_read[i])
            continue;
        const size_t bytes = (size_t)tpk_shape_elements(&model->weights[i].weight->shape) * sizeof(float);
        self->weights[i] = tpk_allocate_aligned(bytes, 1);
        if (!self->weights[i])
            return TPK_FAIL(TPK_ERROR_MEMORY, "no memory for a copy of \"%s\"", model->weights[i].name);
        memcpy(tpk_about_to_fill(self->weights[i], bytes), weights[i], bytes);
    }
    return TPK_OK;
}

/* The kept values are computed on this thread alone, so that no thread is started. */
static tpk_status freeze(tpk_servable *self, const tpk_model *model, size_t kept_bytes) {
    const void **weights = tpk_arena_allocate(&self->memory, (size_t)self->argument_count, sizeof *weights);
    bool *is_read = tpk_arena_allocate(&self->memory, (size_t)self->argument_count, sizeof *is_read);
    self->weights = tpk_arena_allocate(&self->memory, (size_t)self->weight_count, sizeof *self->weights);
    self->kept = tpk_allocate_hot(kept_bytes);
    if (!weights || !is_read || !self->weights || !self->kept)
        return TPK_OUT_OF_MEMORY();
    workspace *space = NULL;
    TPK_TRY(tpk_workspace_new(1, &space));
    const tpk_status status = take_weights(self, model, space, weights, is_read);
    tpk_workspace_free(space);
    return status;
}

tpk_status tpk_build_programs(tpk_servable *self, const tpk_model *model) {
    kept_layout layout = {0};
    const tpk_status status = compile_all(self, model, &layout);
    tpk_arena_clear(&layout.memory);
    return status == TPK_OK ? freeze(self, model, layout.bytes) : status;
}
