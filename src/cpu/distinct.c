/* Finding the distinct ids of a batch. The op's attributes are the vocabulary as `size`, and the list's
 * type. */
#include <limits.h>
#include <string.h>

#include "cpu/step.h"

enum { ABSENT = -1, PRESENT = 0 };

static const char *infer_distinct(const ir_op *op, ir_type *results) {
    results[DISTINCT_LIST] = op->attributes.type;
    results[DISTINCT_PLACES] = (ir_type){.element = IR_I32, .rank = 1, .dims = {op->attributes.size}};
    return operand_type(op, 0)->element == IR_I32 ? NULL : "the ids must be integers";
}

static ir_scope distinct_scope(const ir_op *op) {
    (void)op;
    return SCOPE_STEP;
}

const ir_op_def tpk_op_distinct = {.name = "distinct", .infer = infer_distinct, .scope = distinct_scope};

const ir_op *tpk_ir_distinct(ir_value *ids, int64_t vocabulary, int64_t capacity, int counter) {
    const ir_attributes attributes = {.type = {IR_I32, counter, 1, {capacity}}, .size = vocabulary};
    return tpk_ir_emit(graph_of(ids), &tpk_op_distinct, &attributes, &ids, 1, DISTINCT_RESULTS);
}

static void run_clear(const task *t) {
    const range ids = piece_of(t->step->op->attributes.size, TASK_ELEMENTS, t->index);
    memset((int32_t *)task_result(t, DISTINCT_PLACES) + ids.first, ABSENT,
           (size_t)ids.count * sizeof(int32_t));
}

/* Tasks may mark one id at once, but with the same value. Testing first keeps the cache line shared. */
static void run_mark(const task *t) {
    const range part = piece_of(element_count(operand_type(t->step->op, 0)), TASK_ELEMENTS, t->index);
    const int32_t *ids = (const int32_t *)task_operand(t, 0) + part.first;
    int32_t *places = task_result(t, DISTINCT_PLACES);
    for (int64_t i = 0; i < part.count; i++)
        if (__atomic_load_n(&places[ids[i]], __ATOMIC_RELAXED) == ABSENT)
            __atomic_store_n(&places[ids[i]], PRESENT, __ATOMIC_RELAXED);
}

static size_t bitmap_bytes(const ir_op *op) {
    return (size_t)ceil_div(op->attributes.size, CHAR_BIT);
}

/* A pod keeps its failure, and the runner looks for it after each step. */
static void run_unite(const task *t) {
    const uint32_t vocabulary = (uint32_t)t->step->op->attributes.size;
    int32_t *places = task_result(t, DISTINCT_PLACES);
    uint8_t *bits = memset(t->scratch, 0, bitmap_bytes(t->step->op));
    for (uint32_t id = 0; id < vocabulary; id++)
        bits[id / CHAR_BIT] |= (uint8_t)((places[id] == PRESENT) << id % CHAR_BIT);
    tpk_pod_unite(t->frame->schedule->host.pod, bits, bitmap_bytes(t->step->op));
    for (uint32_t id = 0; id < vocabulary; id++)
        places[id] = bits[id / CHAR_BIT] >> id % CHAR_BIT & 1 ? PRESENT : ABSENT;
}

static void run_number(const task *t) {
    const ir_attributes *a = &t->step->op->attributes;
    int32_t *list = task_result(t, DISTINCT_LIST), *places = task_result(t, DISTINCT_PLACES);
    int32_t count = 0;
    for (int32_t id = 0; id < a->size; id++)
        if (places[id] != ABSENT) {
            if (list)
                list[count] = id;
            places[id] = count++;
        }
    t->frame->counters[a->type.rows] = count;
}

void tpk_lower_distinct(lowering *lower) {
    const int64_t vocabulary = lower->op->attributes.size, ids = element_count(operand_type(lower->op, 0));
    tpk_add_step(lower,
                 (step){.run = run_clear,
                        .tasks = ceil_div(vocabulary, TASK_ELEMENTS),
                        .cost = 0.2 * (double)vocabulary},
                 0);
    lower->per_replica = true;
    tpk_add_step(lower,
                 (step){.run = run_mark, .tasks = ceil_div(ids, TASK_ELEMENTS), .cost = 2 * (double)ids}, 0);
    lower->per_replica = false;
    if (lower->schedule->host.pod)
        tpk_add_step(lower, (step){.run = run_unite, .tasks = 1}, bitmap_bytes(lower->op));
    tpk_add_step(lower, (step){.run = run_number, .tasks = 1, .cost = 2 * (double)vocabulary}, 0);
}
