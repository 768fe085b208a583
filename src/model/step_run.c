/* Binding a step to a batch, running it, and taking its results. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "model/agreement.h"
#include "model/device_step.h"
#include "model/shapes.h"
#include "model/step.h"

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
    TPK_TRY(tpk_workspace_prepare(compiled->workspace, self->program.schedule));
    if (pod_of(model))
        TPK_TRY(tpk_agree_on_step(model, self, data, rows));
    TPK_TRY(
        tpk_workspace_run(compiled->workspace, self->arguments, self->results, tpk_weights_version(model)));
    return pod_of(model) ? gather_states(model, self) : TPK_OK;
}

/* A full batch in one process is written straight to the caller's buffers. */
static tpk_status run_predict(tpk_model *model, compiled_step *self, const checked_data *data,
                              row_selection rows, const tpk_buffer *outputs) {
    const int64_t own_rows = self->rows_per_core * own_replicas(&model->compiled->host).count;
    const bool direct = rows.count == own_rows && !pod_of(model);
    for (int i = 0; direct && i < model->output_count; i++)
        self->results[i] = outputs[i].data + rows.first * row_elements(&self->shapes->outputs[i]);
    TPK_TRY(run_step(model, self, data, rows.count));
    for (int i = 0; !direct && i < model->output_count; i++) {
        const int64_t width = row_elements(&self->shapes->outputs[i]);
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
