/* What a servable is made of. Only `holders` changes once it is made, and nothing points into the model. */
#ifndef TPK_SERVING_SERVABLE_H
#define TPK_SERVING_SERVABLE_H

#include "model/shapes.h"
#include "model/tracer.h"
#include "runtime/workspace.h"
#include "tpukeras/serving.h"

/* Where a parameter other than a weight comes from, or an output goes. */
typedef struct {
    parameter_role role;
    ir_element element;
    int64_t width;  /* Of a row. */
    int64_t first;  /* An input's number, or where a state begins in the caller's row of them. */
    size_t staging; /* The offset of its memory in a workspace's. */
} served_value;

typedef struct {
    ir_module *module; /* Owns the rest. */
    const schedule *schedule;
    int64_t rows;
    served_value *parameters, *outputs; /* The parameters after the weights, and the model's outputs. */
    bool adds_kept;                     /* It keeps a value that no program before it does. */
} served_program;

/* The programs for one choice of the open sizes. */
typedef struct {
    model_shapes shapes;
    served_program *programs; /* By rising number of rows. */
} served_case;

struct tpk_servable {
    _Atomic int64_t holders;
    arena memory;
    tpk_servable_port *ports; /* The inputs, then the outputs. */
    input_rule *rules;
    int input_count, output_count, weight_count;
    served_case *cases;
    int case_count, program_count; /* The second is for each case. */
    int64_t max_rows, state_size;
    void **weights; /* NULL for one from which only kept values come. */
    char *kept;
    /* The most that any program needs. */
    run_sizes sizes;
    size_t staging_bytes;
    int argument_count, result_count;
    tpk_vectorizer *vectorizer;
    tpk_names class_names;
};

/* Fills in the programs of the servable's cases, and all that follows from them. */
tpk_status tpk_build_programs(tpk_servable *self, const tpk_model *model);

#endif
