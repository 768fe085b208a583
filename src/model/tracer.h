/* A step as it is being traced: its graph, where each parameter comes from, and what the step changes. */
#ifndef TPK_MODEL_TRACER_H
#define TPK_MODEL_TRACER_H

#include "model/batching.h"
#include "model/data.h"

/* What a parameter is looked up in, before each run. */
typedef struct {
    tpk_model *model;
    const checked_data *data;
    row_share rows;
    const ir_type *type; /* On one core. */
    void *staging;       /* Room for its cores' values if the source is staged. It keeps its contents. */
    bool is_first;       /* The staging memory is new. */
    const void *subject; /* These two are the source's. */
    int index;
} binding;

/* What a parameter stands for, to a runner that has no model to bind it in. */
typedef enum { ROLE_OTHER, ROLE_INPUT, ROLE_STATE, ROLE_REAL_ROWS } parameter_role;

typedef struct {
    /* A parameter that the step updates gets its next value at the same address. */
    tpk_status (*bind)(const binding *at, const void **address);
    bool staged;
    const void *subject;
    int index;
    /* For what a plugin's devices keep between steps. `bind` must bring the host's values up to date. */
    tpk_status (*find_copy)(const binding *at, device_copy **copy);
    parameter_role role;
} parameter_source;

typedef struct {
    ir_value *parameter, *next;
} traced_update;

typedef struct {
    const tpk_model *model;
    tpk_step kind;
    int64_t rows; /* Of the global batch. */
    ir_graph *graph;
    parameter_source *sources; /* By parameter. The first are the model's weights, in order. */
    traced_update *updates;
    int update_count, draws;
    ir_value **outputs, **output_masks; /* The model's. A mask may be NULL. */
    ir_value *row_penalty;              /* (batch): the activity regularizers' sum; NULL if there are none. */
} tracer;

/* Starts a graph that has the weights as its parameters. */
tracer tpk_tracer_begin(const tpk_model *model, tpk_step kind, int64_t rows, ir_module *module);

/* The parameter that has this source, added if there is none. Its name is `name`/`role`, or `name` alone. */
ir_value *tpk_trace_parameter(tracer *self, const char *name, const char *role, ir_type type, ir_scope scope,
                              parameter_source source);

/* Gives a parameter its value after the step, in place of any that it was given before. */
void tpk_trace_update(tracer *self, ir_value *parameter, ir_value *next);

/* The value that the parameter has been given so far, or itself. */
ir_value *tpk_latest_value(const tracer *self, ir_value *parameter);

/* Makes the updates the graph's last outputs. With `accepted`, a scalar truth value, they are the old values
 * unless it is true. */
void tpk_tracer_finish(tracer *self, ir_value *accepted);

static inline ir_value *weight_value(const tracer *self, int index) {
    return index < self->graph->parameter_count ? self->graph->parameters[index]
                                                : &self->graph->module->no_value;
}

/* With the step's rows in place of the first dimension. */
ir_type tpk_batch_type(const tracer *self, const tpk_shape *shape);

/* (batch): 1 for a real row and 0 for padding. */
ir_value *tpk_trace_real_rows(tracer *self);

/* Their number in the global batch. */
ir_value *tpk_trace_row_count(tracer *self);

/* For a source's `bind`: the selected rows of an array, as the parameter's type. */
tpk_status tpk_bind_rows(const binding *at, const tpk_array *array, const void **address);

/* Traces the model's layers on inputs of these shapes, and sets the outputs, masks and row penalty. They are
 * left NULL if the module fails. */
void tpk_trace_layers(tracer *self, const tpk_shape *input_shapes);

extern const step_services tpk_step_services;

#endif
