/* The IR: graphs of pure ops in SSA form, and the builder that makes them.
 *
 * A module keeps its first error. After one, every builder returns a harmless placeholder, so code that
 * builds a graph needs no checks until it reads module->status at the end. */
#ifndef TPK_IR_IR_H
#define TPK_IR_IR_H

#include <stdio.h>

#include "base/arena.h"
#include "base/band.h"
#include "ir/type.h"
#include "ir/window.h"

typedef struct ir_module ir_module;
typedef struct ir_graph ir_graph;
typedef struct ir_op ir_op;

/* How far a value can vary. The host computes it once for each such variation. */
typedef enum {
    SCOPE_STATE,  /* With the weights alone. */
    SCOPE_STEP,   /* From step to step, but all replicas agree on it. */
    SCOPE_REPLICA /* From replica to replica. */
} ir_scope;

typedef struct {
    ir_type type;
    ir_scope scope;
    ir_op *op;
    int id; /* Below its graph's value_count. */
} ir_value;

/* An op's constants. The builder of each op says which it has; the rest are zero. */
typedef struct {
    ir_type type; /* Of the result, where the operands do not imply it. */
    const char *name;
    double number;
    int64_t axis, count, start, size, sequences;
    unsigned flags; /* Bit i is the def's flag_names[i]. */
    ir_window window[IMAGE_AXES];
    const band *weights;
    const ir_graph *body;
} ir_attributes;

/* One op's inputs and outputs in the reference interpreter, which holds every element as a double. */
typedef struct {
    const ir_op *op;
    const double *const *operands; /* Without those that are absent. */
    double *const *results;        /* Zeroed. */
    bool float64;                  /* Ignore the precision that the op asks for. */
} ir_evaluation;

/* A kind of op. An op's kind is the address of one of these. */
typedef struct {
    const char *name;
    const char *flag_names[4]; /* Each flag that the op can have needs one. */
    /* Gives the result types, or returns what is wrong with the op. */
    const char *(*infer)(const ir_op *op, ir_type *results);
    /* Optional: without it, the widest scope among the operands. */
    ir_scope (*scope)(const ir_op *op);
    /* Adds the operands' gradients to the op's graph, given the results'. NULL stands for zero in both.
     * Without this rule the op cannot be differentiated. */
    void (*gradient)(const ir_op *op, ir_value *const *d_results, ir_value **d_operands);
    /* An op has one of these three meanings, unless it belongs to the host: a function of each element, */
    double (*element)(double a, double b, double c);
    /* a reference evaluation, */
    tpk_status (*evaluate)(const ir_evaluation *evaluation);
    /* or, for a composite, other ops that do the same on `operands`. */
    void (*decompose)(const ir_op *op, ir_value *const *operands, ir_value **results);
    /* A result without the batch, from operands that have it, is a sum over their rows. */
    bool sums_rows;
} ir_op_def;

struct ir_op {
    const ir_op_def *def;
    ir_graph *graph;
    int id; /* Its place in the graph. */
    ir_attributes attributes;
    int operand_count, result_count;
    ir_value **operands; /* NULL for an optional operand that is absent. */
    ir_value *results;
    ir_op *same_hash;
    /* The name of the layer that it works for, its gradient and its weights' updates included; NULL if none.
     * It has no part in the op's meaning. */
    const char *origin;
};

enum { UPDATES_NOTHING = -1 };

typedef struct {
    ir_value *value;
    int updates; /* The parameter whose memory takes this output, as a weight takes its new value. */
} ir_output;

struct ir_graph {
    ir_module *module;
    ir_op **ops; /* Each after those that it reads. */
    ir_value **parameters;
    ir_output *outputs;
    int op_count, parameter_count, output_count, value_count;
    ir_op **by_hash;
    int bucket_count; /* A power of two, and no fewer than the ops; or 0. */
};

/* Owns graphs, which are freed together. */
struct ir_module {
    arena memory;
    tpk_status status;
    const char *origin;   /* Of the ops being made. If NULL, each takes that of an operand. */
    ir_graph empty_graph; /* These three are the placeholders. */
    ir_op no_op;
    ir_value no_value;
};

tpk_status tpk_ir_module_new(ir_module **module);
void tpk_ir_module_free(ir_module *module);

void tpk_ir_fail(ir_module *module, tpk_status status, const char *format, ...) TPK_PRINTF(3, 4);

/* Sets the origin of the ops that follow, and returns the one before, for the caller to put back. */
static inline const char *swap_origin(ir_module *module, const char *origin) {
    const char *before = module->origin;
    module->origin = origin;
    return before;
}

/* Zeroed memory that lasts as long as the module; NULL if the module has failed, or now does. */
void *tpk_ir_allocate(ir_module *module, int64_t count, size_t size);
ir_value **tpk_ir_value_list(ir_module *module, int64_t count);

/* tpk_arena_grow in that memory. */
void *tpk_ir_grow(ir_module *module, void *items, int count, size_t size);

/* A band there, of those sizes, and its zeroed arrays for the caller to fill. */
const band *tpk_ir_band(ir_module *module, band sizes, int32_t **first, float **weights);

ir_graph *tpk_ir_graph_new(ir_module *module);

extern const ir_op_def tpk_op_parameter;

/* The graph's next input. `name` is copied, and may be NULL. A batch's scope is always SCOPE_REPLICA. */
ir_value *tpk_ir_parameter(ir_graph *graph, const char *name, ir_type type, ir_scope scope);

void tpk_ir_output(ir_graph *graph, ir_value *value, int updates);

/* Appends an op, or returns the equal one that the graph already has. `attributes` may be NULL. */
const ir_op *tpk_ir_emit(ir_graph *graph, const ir_op_def *def, const ir_attributes *attributes,
                         ir_value *const *operands, int operand_count, int result_count);

/* The same for one result, in the graph of the first operand. */
ir_value *tpk_ir_apply(const ir_op_def *def, const ir_attributes *attributes, ir_value *const *operands,
                       int operand_count);

/* Use this on what tpk_ir_emit returns, which may be the placeholder. */
static inline ir_value *result_of(const ir_op *op, int index) {
    return index < op->result_count ? &op->results[index] : &op->graph->module->no_value;
}

static inline ir_graph *graph_of(const ir_value *value) {
    return value->op->graph;
}

static inline const ir_type *operand_type(const ir_op *op, int index) {
    return &op->operands[index]->type;
}

static inline bool has_flag(const ir_op *op, unsigned flag) {
    return (op->attributes.flags & flag) != 0;
}

/* For `infer`: whether an optional operand is absent or has that type. */
static inline bool is_absent_or(const ir_op *op, int operand, ir_type type) {
    return !op->operands[operand] || tpk_type_equal(operand_type(op, operand), &type);
}

static inline bool reads_batch(const ir_op *op) {
    for (int i = 0; i < op->operand_count; i++)
        if (op->operands[i] && is_batched(operand_type(op, i)))
            return true;
    return false;
}

/* The op that gave `value` if it is of this kind, or else NULL. */
static inline const ir_op *made_by(const ir_value *value, const ir_op_def *def) {
    return value && value->op->def == def ? value->op : NULL;
}

/* Checks that values are defined before use, that types are what the ops infer, and that updates fit.
 * A fault fails the module; returns the module's status. */
tpk_status tpk_ir_verify(const ir_graph *graph);

void tpk_ir_print(const ir_graph *graph, FILE *stream);

#endif
