/* Compiling, binding and running steps. */
#include "model/step.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "model/batching.h"

static int staging_count(const compiled_step *self) {
    return self->program.per_core->parameter_count + self->program.per_core->output_count;
}

void tpk_free_steps(compiled_step *first) {
    while (first) {
        compiled_step *next = first->next;
        for (int i = 0; first->staging && i < staging_count(first); i++)
            tpk_release(first->staging[i]);
        tpk_ir_module_free(first->module);
        tpk_release(first);
        first = next;
    }
}

void tpk_forget_training_steps(compiled_step **list) {
    while (*list) {
        compiled_step *first = *list;
        if (first->kind == TPK_STEP_TRAIN) {
            *list = first->next;
            first->next = NULL;
            tpk_free_steps(first);
        } else {
            list = &first->next;
        }
    }
}

static tpk_status compile_step(const tpk_model *model, compiled_step *self) {
    host_target host = model->compiled->host;
    if (self->kind == TPK_STEP_TRAIN)
        host.rewrites &= ~(unsigned)REWRITE_KEPT_TABLES;
    TPK_TRY(tpk_ir_module_new(&self->module));
    const ir_graph *global =
        tpk_trace_step(model, self->kind, self->rows_per_core * host.replicas, self->module, &self->where);
    TPK_TRY(tpk_compile_program(global, self->rows_per_core, &host, &self->program));
    self->arguments = tpk_ir_allocate(self->module, global->parameter_count, sizeof(void *));
    self->results = tpk_ir_allocate(self->module, global->output_count, sizeof(void *));
    self->staging = tpk_ir_allocate(self->module, staging_count(self), sizeof(float *));
    return self->module->status;
}

tpk_status tpk_find_step(tpk_model *model, tpk_step kind, int64_t rows_per_core, compiled_step **found) {
    for (*found = model->compiled->steps; *found; *found = (*found)->next)
        if ((*found)->kind == kind && (*found)->rows_per_core == rows_per_core)
            return TPK_OK;
    compiled_step *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    *made = (compiled_step){.kind = kind, .rows_per_core = rows_per_core};
    const tpk_status status = compile_step(model, made);
    if (status != TPK_OK) {
        tpk_free_steps(made);
        return status;
    }
    made->next = model->compiled->steps;
    *found = model->compiled->steps = made;
    return TPK_OK;
}

/* Allocates memory for all the replicas' copies of a value, unless there is some. */
static tpk_status provide(const tpk_model *model, const ir_value *value, float **memory) {
    const int64_t copies = value->scope == SCOPE_REPLICA ? model->compiled->host.replicas : 1;
    if (!*memory)
        *memory = tpk_allocate_aligned((size_t)copies, byte_count(&value->type));
    return *memory ? TPK_OK
                   : TPK_FAIL(TPK_ERROR_MEMORY, "no memory for %lld of %s", (long long)copies,
                              tpk_type_text(&value->type).text);
}

/* Binds the weights and slots, and in training their updates. */
static tpk_status bind_state(const tpk_model *model, compiled_step *self) {
    const compilation *compiled = model->compiled;
    int parameter = self->where.slots, output = self->where.updates;
    for (int i = 0; i < model->weight_count; i++) {
        weight *own = model->weights[i].weight;
        TPK_TRY(tpk_weight_initialize(own));
        self->arguments[i] = own->values;
        if (self->kind != TPK_STEP_TRAIN || !compiled->trained[i])
            continue;
        self->results[output++] = own->values;
        for (int kind = 0; kind < SLOT_KINDS; kind++) {
            float *slot = NULL;
            if (!compiled->optimizer.slots[kind].name)
                continue;
            TPK_TRY(tpk_find_slot(model, i, kind, &slot));
            self->arguments[parameter++] = self->results[output++] = slot;
        }
    }
    return TPK_OK;
}

static tpk_status bind_memory(const tpk_model *model, compiled_step *self) {
    const ir_graph *graph = self->program.per_core;
    TPK_TRY(bind_state(model, self));
    for (int i = self->where.inputs; i < graph->parameter_count; i++) {
        TPK_TRY(provide(model, graph->parameters[i], &self->staging[i]));
        self->arguments[i] = self->staging[i];
    }
    for (int i = 0; i < self->where.updates; i++) {
        TPK_TRY(provide(model, graph->outputs[i].value, &self->staging[graph->parameter_count + i]));
        self->results[i] = self->staging[graph->parameter_count + i];
    }
    return TPK_OK;
}

static void feed(const tpk_model *model, compiled_step *self, int parameter, const tpk_array *array,
                 row_selection rows) {
    const compilation *compiled = model->compiled;
    self->arguments[parameter] = tpk_feed_rows(
        tpk_workspace_pool(compiled->workspace), array, rows, self->rows_per_core * compiled->host.replicas,
        self->program.per_core->parameters[parameter]->type.element, self->staging[parameter]);
}

tpk_status tpk_bind_step(tpk_model *model, compiled_step *bound, const checked_data *data,
                         row_selection rows) {
    const compilation *compiled = model->compiled;
    const signature *where = &bound->where;
    TPK_TRY(bind_memory(model, bound));
    for (int i = 0; i < model->input_count; i++)
        feed(model, bound, where->inputs + i, &data->x[i], rows);
    if (bound->kind == TPK_STEP_PREDICT)
        return TPK_OK;
    for (int i = 0; i < model->output_count; i++)
        feed(model, bound, where->targets + i, &data->y[i], rows);
    float *real_rows = bound->staging[where->real_rows];
    compiled->host.kernels->fill(real_rows, 1, rows.count);
    compiled->host.kernels->fill(real_rows + rows.count, 0,
                                 bound->rows_per_core * compiled->host.replicas - rows.count);
    if (data->sample_weight)
        feed(model, bound, where->sample_weights, data->sample_weight, rows);
    else
        bound->arguments[where->sample_weights] = real_rows;
    *bound->staging[where->row_count] = (float)rows.count;
    if (bound->kind == TPK_STEP_TRAIN)
        *bound->staging[where->learning_rate] = (float)compiled->optimizer.options.learning_rate.value;
    return TPK_OK;
}

static tpk_status run_step(const tpk_model *model, const compiled_step *self) {
    uint64_t version = 1; /* No weight's version falls, so their sum changes whenever one of them does. */
    for (int i = 0; i < model->weight_count; i++)
        version += model->weights[i].weight->version;
    return tpk_workspace_run(model->compiled->workspace, self->program.schedule, self->arguments,
                             self->results, version);
}

static int64_t output_width(const tpk_model *model, int output) {
    const tpk_shape *shape = &model->outputs[output]->shape;
    return checked_product(shape->dims + 1, shape->rank - 1);
}

/* A full batch is written straight to the caller's buffers. */
static tpk_status run_predict(const tpk_model *model, compiled_step *self, row_selection rows,
                              const tpk_buffer *outputs) {
    const bool full = rows.count == self->rows_per_core * model->compiled->host.replicas;
    for (int i = 0; full && i < model->output_count; i++)
        self->results[i] = outputs[i].data + rows.first * output_width(model, i);
    TPK_TRY(run_step(model, self));
    for (int i = 0; !full && i < model->output_count; i++)
        memcpy(outputs[i].data + rows.first * output_width(model, i), self->results[i],
               (size_t)(rows.count * output_width(model, i)) * sizeof(float));
    return TPK_OK;
}

static float scalar_result(const compiled_step *self, int index) {
    return *(const float *)self->results[index];
}

tpk_status tpk_run_batch(tpk_model *model, tpk_step kind, const checked_data *data, row_selection rows,
                         int64_t batch_size, const tpk_buffer *outputs) {
    const compilation *compiled = model->compiled;
    compiled_step *self = NULL;
    TPK_TRY(tpk_find_step(model, kind, tpk_rows_per_core(model, rows.count, batch_size), &self));
    TPK_TRY(tpk_bind_step(model, self, data, rows));
    if (kind == TPK_STEP_PREDICT)
        return run_predict(model, self, rows, outputs);
    TPK_TRY(run_step(model, self));
    if (kind == TPK_STEP_TRAIN) {
        const float loss = scalar_result(self, 0);
        if (scalar_result(self, compiled->statistic_count) == 0)
            return TPK_FAIL(TPK_ERROR_NUMERIC, "%s, so the weights were left as they were before this step",
                            isnan(loss)   ? "the loss is NaN"
                            : isinf(loss) ? "the loss is infinite"
                                          : "a gradient is not finite, or too large to square");
        model->compiled->iterations++;
        for (int i = 0; i < model->weight_count; i++)
            model->weights[i].weight->version += compiled->trained[i];
    }
    for (int i = 0; i < compiled->statistic_count; i++)
        compiled->totals[i] += (double)scalar_result(self, i);
    return TPK_OK;
}
