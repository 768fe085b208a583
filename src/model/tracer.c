/* The parameters and updates of a step that is being traced. */
#include "model/tracer.h"

#include "model/compile.h"

static ir_type type_of(const tpk_shape *shape) {
    ir_type type = {.rank = shape->rank};
    for (int i = 0; i < shape->rank; i++)
        type.dims[i] = shape->dims[i];
    return type;
}

ir_type tpk_batch_type(const tracer *self, const tpk_shape *shape) {
    ir_type type = with_dim(type_of(shape), 0, self->rows);
    type.rows = ROWS_BATCH;
    return type;
}

ir_value *tpk_trace_parameter(tracer *self, const char *name, const char *role, ir_type type, ir_scope scope,
                              parameter_source source) {
    ir_graph *graph = self->graph;
    for (int i = self->model->weight_count; i < graph->parameter_count; i++)
        if (self->sources[i].bind == source.bind && self->sources[i].subject == source.subject &&
            self->sources[i].index == source.index)
            return graph->parameters[i];
    parameter_source *sources =
        tpk_ir_grow(self->graph->module, self->sources, graph->parameter_count, sizeof source);
    if (!sources)
        return &graph->module->no_value;
    self->sources = sources;
    sources[graph->parameter_count] = source;
    char full[2 * MAX_NAME_BYTES];
    snprintf(full, sizeof full, "%s%s%s", name, role ? "/" : "", role ? role : "");
    return tpk_ir_parameter(graph, full, type, scope);
}

static tpk_status bind_weight(const binding *at, const void **address) {
    weight *own = at->model->weights[at->index].weight;
    TPK_TRY(tpk_weight_initialize(own));
    *address = own->values;
    return TPK_OK;
}

static tpk_status find_weight_copy(const binding *at, device_copy **copy) {
    return tpk_weight_copy(at->model->weights[at->index].weight, copy);
}

tracer tpk_tracer_begin(const tpk_model *model, tpk_step kind, int64_t rows, ir_module *module) {
    tracer self = {.model = model, .kind = kind, .rows = rows, .graph = tpk_ir_graph_new(module)};
    for (int i = 0; i < model->weight_count; i++) {
        swap_origin(module, model->weights[i].layer->name);
        tpk_trace_parameter(&self, model->weights[i].name, NULL, type_of(&model->weights[i].weight->shape),
                            SCOPE_STATE,
                            (parameter_source){bind_weight, .index = i, .find_copy = find_weight_copy});
    }
    swap_origin(module, NULL);
    return self;
}

static traced_update *find_update(const tracer *self, const ir_value *parameter) {
    for (int i = 0; i < self->update_count; i++)
        if (self->updates[i].parameter == parameter)
            return &self->updates[i];
    return NULL;
}

void tpk_trace_update(tracer *self, ir_value *parameter, ir_value *next) {
    traced_update *earlier = find_update(self, parameter);
    traced_update *all =
        earlier ? NULL : tpk_ir_grow(self->graph->module, self->updates, self->update_count, sizeof *all);
    if (earlier)
        earlier->next = next;
    if (all) {
        self->updates = all;
        all[self->update_count++] = (traced_update){parameter, next};
    }
}

ir_value *tpk_latest_value(const tracer *self, ir_value *parameter) {
    const traced_update *update = find_update(self, parameter);
    return update ? update->next : parameter;
}

void tpk_tracer_finish(tracer *self, ir_value *accepted) {
    for (int i = 0; i < self->update_count; i++) {
        ir_value *old = self->updates[i].parameter, *next = self->updates[i].next;
        if (accepted)
            next = tpk_ir_select(tpk_ir_broadcast(accepted, 0, old->type), next, old);
        tpk_ir_output(self->graph, next, (int)old->op->attributes.start);
    }
}

static tpk_status bind_real_rows(const binding *at, const void **address) {
    const kernel_set *kernels = at->model->compiled->host.kernels;
    float *flags = at->staging;
    kernels->fill(flags, 1, at->rows.real);
    kernels->fill(flags + at->rows.real, 0, at->rows.padded - at->rows.real);
    *address = flags;
    return TPK_OK;
}

ir_value *tpk_trace_real_rows(tracer *self) {
    return tpk_trace_parameter(self, "is_real_row", NULL, tpk_batch_type(self, &TPK_SHAPE(0)), SCOPE_REPLICA,
                               (parameter_source){bind_real_rows, .staged = true, .role = ROLE_REAL_ROWS});
}

static tpk_status bind_row_count(const binding *at, const void **address) {
    *(float *)at->staging = (float)at->rows.global_real;
    *address = at->staging;
    return TPK_OK;
}

ir_value *tpk_trace_row_count(tracer *self) {
    return tpk_trace_parameter(self, "real_rows", NULL, (ir_type){.rank = 0}, SCOPE_STEP,
                               (parameter_source){bind_row_count, .staged = true});
}

tpk_status tpk_bind_rows(const binding *at, const tpk_array *array, const void **address) {
    *address = tpk_feed_rows(tpk_workspace_pool(at->model->compiled->workspace), array, at->rows.fed,
                             at->rows.padded, at->type->element, at->staging);
    return TPK_OK;
}
