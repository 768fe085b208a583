/* Compiling, binding and running steps. */
#include "model/step.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "ir/fingerprint.h"
#include "model/agreement.h"
#include "model/device_step.h"
#include "model/hbm_check.h"
#include "model/shapes.h"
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
    TPK_TRY(tpk_ir_verify(global));
    self->program.per_core =
        tpk_give_own_shares(tpk_shard(tpk_simplify(global), self->rows_per_core),
                            self->tally_count + OUTPUT_GRADIENTS, trained, host->replicas);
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

/* Allocates memory for this process's replicas' copies of a value, unless there is some. */
static tpk_status provide(const tpk_model *model, const ir_value *value, void **memory) {
    const int64_t copies = value->scope == SCOPE_REPLICA ? own_replicas(&model->compiled->host).count : 1;
    if (!*memory)
        *memory = tpk_allocate_aligned((size_t)copies, byte_count(&value->type));
    return *memory ? TPK_OK
                   : TPK_FAIL(TPK_ERROR_MEMORY, "no memory for %lld of %s", (long long)copies,
                              tpk_type_text(&value->type).text);
}

/* Points the step's arguments at what their sources give, and its results at that or the staging memory. */
static tpk_status bind_step(tpk_model *model, compiled_step *self, const checked_data *data,
                            row_selection rows) {
    const ir_graph *graph = self->program.per_core;
    row_share share = tpk_share_rows(tpk_pod_ranks(pod_of(model)), rows,
                                     self->rows_per_core * model->compiled->host.replicas);
    share.fed.first -= data->first_row;
    for (int i = 0; i < graph->parameter_count; i++) {
        const parameter_source *source = &self->sources[i];
        const bool is_first = !self->staging[i];
        if (source->staged)
            TPK_TRY(provide(model, graph->parameters[i], &self->staging[i]));
        const binding at = {
            model,           data,         share, &graph->parameters[i]->type, self->staging[i], is_first,
            source->subject, source->index};
        TPK_TRY(model->compiled->devices
                    ? tpk_bind_for_devices(source, &at, &self->copies[i], &self->arguments[i])
                    : source->bind(&at, &self->arguments[i]));
    }
    for (int i = 0; i < graph->output_count; i++) {
        void **staging = &self->staging[graph->parameter_count + i];
        const int updates = graph->outputs[i].updates;
        if (updates == UPDATES_NOTHING)
            TPK_TRY(provide(model, graph->outputs[i].value, staging));
        /* What a step updates is memory that its source may write to. */
        memcpy(&self->results[i],
               updates == UPDATES_NOTHING ? (const void *)staging : &self->arguments[updates],
               sizeof(void *));
    }
    return TPK_OK;
}

static void count_step(tpk_model *model, const compiled_step *self) {
    const ir_graph *graph = self->program.per_core;
    if (self->draws)
        model->graph->random_steps++;
    for (int i = 0; i < graph->output_count; i++)
        if (graph->outputs[i].updates != UPDATES_NOTHING && graph->outputs[i].updates < model->weight_count)
            model->weights[graph->outputs[i].updates].weight->version++;
    if (pod_of(model))
        model->compiled->agreed_version = tpk_weights_version(model);
    if (pod_of(model) && self->kind == TPK_STEP_TRAIN)
        model->compiled->trained_version = model->compiled->agreed_version;
}

/* No weight's version falls, so their sum serves. */
uint64_t tpk_weights_version(const tpk_model *model) {
    uint64_t version = 1;
    for (int i = 0; i < model->weight_count; i++)
        version += model->weights[i].weight->version;
    return version;
}

/* Every rank keeps the states of all the rows, so that any of them can show or save those. */
static tpk_status gather_states(const tpk_model *model, const compiled_step *self) {
    const ir_graph *graph = self->program.per_core;
    const replica_range own = own_replicas(&model->compiled->host);
    for (int i = 0; i < graph->output_count; i++) {
        const int64_t each = element_count(&graph->outputs[i].value->type);
        float *states = self->results[i];
        if (graph->outputs[i].updates != UPDATES_NOTHING && graph->outputs[i].value->scope == SCOPE_REPLICA)
            TPK_TRY(tpk_pod_gather(pod_of(model), states, own.count * each, states - own.first * each,
                                   model->compiled->host.replicas * each));
    }
    return TPK_OK;
}

static tpk_status run_step(const tpk_model *model, compiled_step *self, const checked_data *data,
                           int64_t rows) {
    const compilation *compiled = model->compiled;
    if (compiled->devices)
        return tpk_run_on_devices(model, self);
    if (pod_of(model)) {
        TPK_TRY(tpk_workspace_prepare(compiled->workspace, self->program.schedule));
        TPK_TRY(tpk_agree_on_step(model, self, data, rows));
    }
    TPK_TRY(tpk_workspace_run(compiled->workspace, self->program.schedule, self->arguments, self->results,
                              tpk_weights_version(model)));
    return pod_of(model) ? gather_states(model, self) : TPK_OK;
}

static int64_t output_width(const compiled_step *self, int output) {
    const tpk_shape *shape = &self->shapes->outputs[output];
    return checked_product(shape->dims + 1, shape->rank - 1);
}

/* A full batch in one process is written straight to the caller's buffers. */
static tpk_status run_predict(tpk_model *model, compiled_step *self, const checked_data *data,
                              row_selection rows, const tpk_buffer *outputs) {
    const int64_t own_rows = self->rows_per_core * own_replicas(&model->compiled->host).count;
    const bool direct = rows.count == own_rows && !pod_of(model);
    for (int i = 0; direct && i < model->output_count; i++)
        self->results[i] = outputs[i].data + rows.first * output_width(self, i);
    TPK_TRY(run_step(model, self, data, rows.count));
    for (int i = 0; !direct && i < model->output_count; i++) {
        const int64_t width = output_width(self, i);
        TPK_TRY(tpk_pod_gather(pod_of(model), self->results[i], own_rows * width,
                               outputs[i].data + rows.first * width, rows.count * width));
    }
    count_step(model, self);
    return TPK_OK;
}

static float scalar_result(const compiled_step *self, int index) {
    return *(const float *)self->results[index];
}

static tpk_status check_finite(const compiled_step *self) {
    const float loss = scalar_result(self, self->tally_count + OUTPUT_LOSS);
    if (scalar_result(self, self->tally_count + OUTPUT_IS_FINITE) != 0)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_NUMERIC, "%s, so the weights were left as they were before this step",
                    isnan(loss) ? "the loss is NaN"
                    : isinf(loss)
                        ? "the loss is infinite"
                        : "a gradient is not finite or too large to square, or a moving statistic overflows");
}

static void add_to_totals(const compiled_step *self, double *totals) {
    for (int i = 0; i < self->tally_count; i++) {
        const float *sums = self->results[i];
        const int64_t count = element_count(&self->program.per_core->outputs[i].value->type);
        for (int64_t j = 0; j < count; j++)
            *totals++ += (double)sums[j];
    }
}

tpk_status tpk_run_measuring_step(tpk_model *model, compiled_step *self, const checked_data *data,
                                  row_selection rows) {
    compilation *compiled = model->compiled;
    const bool updates = self->kind == TPK_STEP_TRAIN && self->part != GRADIENT_PART;
    if (updates)
        TPK_TRY(tpk_update_scalars(&compiled->optimizer, compiled->iterations, compiled->host.replicas,
                                   compiled->update_scalars));
    TPK_TRY(bind_step(model, self, data, rows));
    TPK_TRY(run_step(model, self, data, rows.count));
    if (self->kind == TPK_STEP_TRAIN)
        TPK_TRY(check_finite(self));
    compiled->iterations += updates;
    if (updates) {
        compiled->fit.shapes = self->shapes;
        compiled->fit.rows_per_core = self->rows_per_core;
    }
    count_step(model, self);
    add_to_totals(self, compiled->totals);
    return TPK_OK;
}

tpk_status tpk_run_batch(tpk_model *model, tpk_step kind, const checked_data *data, row_selection rows,
                         int64_t batch_size, const tpk_buffer *outputs) {
    compiled_step *self = NULL;
    TPK_TRY(
        tpk_find_step(model, kind, data->shapes, tpk_rows_per_core(model, rows.count, batch_size), &self));
    if (kind != TPK_STEP_PREDICT)
        return tpk_run_measuring_step(model, self, data, rows);
    TPK_TRY(bind_step(model, self, data, rows));
    return run_predict(model, self, data, rows, outputs);
}
