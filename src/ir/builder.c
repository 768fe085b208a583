/* The builder. It infers types and scopes, and merges equal ops as they are made. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "ir/fingerprint.h"

tpk_status tpk_ir_module_new(ir_module **module) {
    static const ir_op_def placeholder = {.name = "placeholder"};
    ir_module *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    made->empty_graph.module = made;
    made->no_op = (ir_op){.def = &placeholder, .graph = &made->empty_graph};
    made->no_value = (ir_value){.type = matrix_type(1, 1), .op = &made->no_op};
    *module = made;
    return TPK_OK;
}

void tpk_ir_module_free(ir_module *module) {
    if (module)
        tpk_arena_clear(&module->memory);
    tpk_release(module);
}

void tpk_ir_fail(ir_module *module, tpk_status status, const char *format, ...) {
    if (module->status != TPK_OK)
        return;
    module->status = status;
    va_list arguments;
    va_start(arguments, format);
    tpk_set_error_v(format, arguments);
    va_end(arguments);
}

static void *checked(ir_module *module, void *block) {
    if (!block)
        tpk_ir_fail(module, TPK_ERROR_MEMORY, "out of memory");
    return module->status == TPK_OK ? block : NULL;
}

void *tpk_ir_allocate(ir_module *module, int64_t count, size_t size) {
    return checked(module, tpk_arena_allocate(&module->memory, (size_t)count, size));
}

ir_value **tpk_ir_value_list(ir_module *module, int64_t count) {
    return tpk_ir_allocate(module, count, sizeof(ir_value *));
}

void *tpk_ir_grow(ir_module *module, void *items, int count, size_t size) {
    return checked(module, tpk_arena_grow(&module->memory, items, (size_t)count, size));
}

const band *tpk_ir_band(ir_module *module, band sizes, int32_t **first, float **weights) {
    band *made = tpk_ir_allocate(module, 1, sizeof *made);
    sizes.first = *first = tpk_ir_allocate(module, sizes.outputs, sizeof **first);
    sizes.weights = *weights = tpk_ir_allocate(module, sizes.outputs * sizes.taps, sizeof **weights);
    if (!made || !*first || !*weights)
        return NULL;
    *made = sizes;
    return made;
}

ir_graph *tpk_ir_graph_new(ir_module *module) {
    ir_graph *graph = tpk_ir_allocate(module, 1, sizeof *graph);
    if (!graph)
        return &module->empty_graph;
    graph->module = module;
    return graph;
}

/* Not ==, which takes -0 for 0 and no NaN for itself. */
static bool same_number(double a, double b) {
    return (a == b || (isnan(a) && isnan(b))) && !signbit(a) == !signbit(b);
}

static bool same_attributes(const ir_attributes *a, const ir_attributes *b) {
    return tpk_type_equal(&a->type, &b->type) && a->name == b->name && same_number(a->number, b->number) &&
           a->axis == b->axis && a->count == b->count && a->start == b->start && a->size == b->size &&
           a->sequences == b->sequences && a->flags == b->flags && a->body == b->body &&
           a->weights == b->weights && memcmp(a->window, b->window, sizeof a->window) == 0;
}

static ir_op **bucket_of(const ir_op *op) {
    uint64_t hash = (uint64_t)op->attributes.start;
    for (int i = 0; i < op->attributes.type.rank && i < TPK_MAX_RANK; i++)
        hash = mix_bits(hash, (uint64_t)op->attributes.type.dims[i]);
    for (int i = 0; i < op->operand_count; i++)
        hash = mix_bits(hash, op->operands[i] ? (uint64_t)op->operands[i]->id : 0);
    return &op->graph->by_hash[hash & (uint64_t)(op->graph->bucket_count - 1)];
}

static void add_to_bucket(ir_op *op) {
    op->same_hash = *bucket_of(op);
    *bucket_of(op) = op;
}

/* Makes sure of a bucket for each op and one more. Returns false if the module fails. */
static bool reserve_bucket(ir_graph *graph) {
    if (graph->op_count < graph->bucket_count)
        return true;
    const int64_t count = max64(4 * (int64_t)graph->bucket_count, 16);
    ir_op **buckets = tpk_ir_allocate(graph->module, count, sizeof(ir_op *));
    if (!buckets)
        return false;
    graph->by_hash = buckets;
    graph->bucket_count = (int)count;
    for (int i = 0; i < graph->op_count; i++)
        add_to_bucket(graph->ops[i]);
    return true;
}

static const ir_op *find_equal(const ir_op *op) {
    for (const ir_op *other = *bucket_of(op); other; other = other->same_hash)
        if (other->def == op->def && other->operand_count == op->operand_count &&
            same_attributes(&other->attributes, &op->attributes) &&
            memcmp(other->operands, op->operands, (size_t)op->operand_count * sizeof(ir_value *)) == 0)
            return other;
    return NULL;
}

static ir_scope scope_of(const ir_op *op, const ir_type *type) {
    if (is_batched(type))
        return SCOPE_REPLICA;
    if (op->def->scope)
        return op->def->scope(op);
    ir_scope scope = type->rows == ROWS_FIXED ? SCOPE_STATE : SCOPE_STEP;
    for (int i = 0; i < op->operand_count; i++)
        if (op->operands[i] && op->operands[i]->scope > scope)
            scope = op->operands[i]->scope;
    return scope;
}

static void refuse(const ir_op *op, const char *complaint) {
    char operands[MESSAGE_BYTES / 2] = "";
    for (int i = 0; i < op->operand_count; i++) {
        const size_t used = strlen(operands);
        snprintf(operands + used, sizeof operands - used, "%s%s", i ? ", " : "",
                 op->operands[i] ? tpk_type_text(operand_type(op, i)).text : "none");
    }
    tpk_ir_fail(op->graph->module, TPK_ERROR_SHAPE, "%s(%s): %s", op->def->name, operands, complaint);
}

static bool make_results(ir_op *op) {
    ir_module *module = op->graph->module;
    ir_type *types = tpk_ir_allocate(module, op->result_count, sizeof *types);
    op->results = tpk_ir_allocate(module, op->result_count, sizeof *op->results);
    if (!types || !op->results)
        return false;
    const char *complaint = op->def->infer(op, types);
    for (int i = 0; i < op->result_count && !complaint; i++) {
        if (element_count(&types[i]) < 0)
            complaint = "the result would pass the limits of 8 dimensions and 2^40 elements";
        op->results[i] = (ir_value){types[i], scope_of(op, &types[i]), op, op->graph->value_count++};
    }
    if (complaint)
        refuse(op, complaint);
    return !complaint;
}

/* Scalars, such as the learning rate, are shared by all the layers. */
static const char *origin_of(const ir_module *module, ir_value *const *operands, int count) {
    const char *origin = module->origin;
    for (int i = 0; i < count && !origin; i++)
        if (operands[i] && operands[i]->type.rank > 0)
            origin = operands[i]->op->origin;
    return origin;
}

const ir_op *tpk_ir_emit(ir_graph *graph, const ir_op_def *def, const ir_attributes *attributes,
                         ir_value *const *operands, int operand_count, int result_count) {
    ir_module *module = graph->module;
    ir_op *op = tpk_ir_allocate(module, 1, sizeof *op);
    ir_value **copied = tpk_ir_value_list(module, operand_count);
    if (!op || !copied || !reserve_bucket(graph))
        return &module->no_op;
    for (int i = 0; i < operand_count; i++)
        copied[i] = operands[i];
    *op = (ir_op){.def = def,
                  .graph = graph,
                  .id = graph->op_count,
                  .attributes = attributes ? *attributes : (ir_attributes){.flags = 0},
                  .operand_count = operand_count,
                  .result_count = result_count,
                  .operands = copied,
                  .origin = origin_of(module, operands, operand_count)};
    const ir_op *equal = find_equal(op);
    if (equal)
        return equal;
    ir_op **ops = tpk_ir_grow(module, graph->ops, graph->op_count, sizeof(ir_op *));
    if (!ops || !make_results(op))
        return &module->no_op;
    graph->ops = ops;
    ops[graph->op_count++] = op;
    add_to_bucket(op);
    return op;
}

ir_value *tpk_ir_apply(const ir_op_def *def, const ir_attributes *attributes, ir_value *const *operands,
                       int operand_count) {
    return result_of(tpk_ir_emit(graph_of(operands[0]), def, attributes, operands, operand_count, 1), 0);
}

/* A parameter's attributes: type, name, its number as `start`, and its scope as `flags`. */
static const char *infer_parameter(const ir_op *op, ir_type *results) {
    results[0] = op->attributes.type;
    return NULL;
}

static ir_scope parameter_scope(const ir_op *op) {
    return (ir_scope)op->attributes.flags;
}

const ir_op_def tpk_op_parameter = {.name = "parameter", .infer = infer_parameter, .scope = parameter_scope};

ir_value *tpk_ir_parameter(ir_graph *graph, const char *name, ir_type type, ir_scope scope) {
    ir_module *module = graph->module;
    const ir_attributes attributes = {
        .type = type,
        .name = name ? checked(module, tpk_arena_format(&module->memory, "%s", name)) : NULL,
        .start = graph->parameter_count,
        .flags = scope};
    ir_value *value = result_of(tpk_ir_emit(graph, &tpk_op_parameter, &attributes, NULL, 0, 1), 0);
    ir_value **parameters =
        tpk_ir_grow(module, graph->parameters, graph->parameter_count, sizeof(ir_value *));
    if (parameters) {
        graph->parameters = parameters;
        parameters[graph->parameter_count++] = value;
    }
    return value;
}

void tpk_ir_output(ir_graph *graph, ir_value *value, int updates) {
    ir_output *outputs = tpk_ir_grow(graph->module, graph->outputs, graph->output_count, sizeof *outputs);
    if (outputs) {
        graph->outputs = outputs;
        outputs[graph->output_count++] = (ir_output){value, updates};
    }
}
