/* Running the ops that have a schedule of their own: loops over groups of rows, and scans over time. A task
 * runs the body on its own thread, with the body's arena in its scratch. */
#include <string.h>

#include "cpu/step.h"
#include "ir/rewrite.h"

typedef struct {
    frame frame;
    const void **arguments;
    void **results;
    char *scratch;
} inner_run;

static const schedule *schedule_body(const lowering *lower, const ir_graph *body) {
    host_target host = lower->schedule->host;
    host.replicas = 1;
    host.pod = NULL;
    host.rewrites &= ~(unsigned)REWRITE_KEPT_TABLES;
    return tpk_schedule(body, &host);
}

static inner_run carve_run(carver *scratch, const schedule *body) {
    inner_run run;
    run.arguments = tpk_carve(scratch, body->graph->parameter_count, sizeof(void *));
    run.results = tpk_carve(scratch, body->graph->output_count, sizeof(void *));
    run.frame = (frame){body, run.arguments, run.results, .arena = tpk_carve(scratch, 1, body->arena_bytes)};
    run.scratch = tpk_carve(scratch, 1, body->scratch_bytes);
    return run;
}

static size_t row_bytes(const ir_type *type) {
    return byte_count(type) / (size_t)type->dims[0];
}

static int64_t loop_rows(const ir_op *op) {
    for (int i = 0; i < op->operand_count; i++)
        if (is_batched(operand_type(op, i)))
            return operand_type(op, i)->dims[0] / fold_of(operand_type(op, i));
    return 0;
}

static const char *infer_row_loop(const ir_op *op, ir_type *results) {
    const int64_t rows = loop_rows(op);
    for (int i = 0; i < op->result_count; i++) {
        const ir_type *type = &op->attributes.body->outputs[i].value->type;
        results[i] = is_batched(type) ? with_rows(*type, rows)
                                      : tpk_type_insert(*type, 0, ceil_div(rows, op->attributes.size));
    }
    return rows > 0 ? NULL : "it needs a batch";
}

const ir_op_def tpk_op_row_loop = {.name = "row_loop", .infer = infer_row_loop};

typedef struct {
    const schedule *full, *last; /* The last group may be shorter. */
} row_loop_plan;

static void run_row_group(const task *t) {
    const ir_op *op = t->step->op;
    const row_loop_plan *plan = t->step->plan;
    const size_t first_row = (size_t)(t->index * op->attributes.size);
    inner_run run =
        carve_run(&(carver){.base = t->scratch}, t->index + 1 == t->step->tasks ? plan->last : plan->full);
    run.frame.counters = t->frame->counters;
    for (int i = 0; i < op->operand_count; i++) {
        const ir_type *type = operand_type(op, i);
        run.arguments[i] = (const char *)task_operand(t, i) +
                           (is_batched(type) ? first_row * (size_t)fold_of(type) * row_bytes(type) : 0);
    }
    for (int i = 0; i < op->result_count; i++) {
        const ir_type *type = &op->results[i].type;
        run.results[i] =
            (char *)task_result(t, i) +
            (is_batched(type) ? first_row * (size_t)fold_of(type) : (size_t)t->index) * row_bytes(type);
    }
    tpk_run_serially(&run.frame, run.scratch);
}

void tpk_lower_row_loop(lowering *lower) {
    const ir_op *op = lower->op;
    const ir_graph *body = op->attributes.body;
    const int64_t groups = ceil_div(loop_rows(op), op->attributes.size),
                  remainder = loop_rows(op) % op->attributes.size;
    row_loop_plan *plan = tpk_ir_allocate(body->module, 1, sizeof *plan);
    const schedule *full = schedule_body(lower, body);
    const schedule *last = remainder ? schedule_body(lower, tpk_ir_resize(body, remainder, NULL)) : full;
    if (!plan || !full || !last)
        return;
    *plan = (row_loop_plan){full, last};
    carver for_full = {.only_counts = true}, for_last = {.only_counts = true};
    carve_run(&for_full, full);
    carve_run(&for_last, last);
    tpk_add_step(
        lower,
        (step){.run = run_row_group, .tasks = groups, .cost = (double)groups * full->cost, .plan = plan},
        for_full.used > for_last.used ? for_full.used : for_last.used);
}

/* Copies one row at a time between a slice and its place in a sequence. */
static void copy_rows(char *to, size_t to_stride, const char *from, size_t from_stride,
                      const ir_type *slice) {
    const size_t bytes = row_bytes(slice);
    for (size_t row = 0; row < (size_t)slice->dims[0]; row++)
        memcpy(to + row * to_stride, from + row * from_stride, bytes);
}

/* Gives a buffer to each of the body's outputs, and in `inputs` to each of its carries and slices. */
static inner_run carve_scan(carver *scratch, const ir_op *op, const schedule *body, void ***inputs) {
    const inner_run run = carve_run(scratch, body);
    const int copied = (int)(op->attributes.count + op->attributes.sequences);
    *inputs = tpk_carve(scratch, copied, sizeof(void *));
    for (int i = 0; i < copied + op->result_count; i++) {
        const ir_value *value =
            i < copied ? body->graph->parameters[i] : body->graph->outputs[i - copied].value;
        void *piece = tpk_carve(scratch, 1, byte_count(&value->type));
        if (!scratch->only_counts)
            *(i < copied ? &(*inputs)[i] : &run.results[i - copied]) = piece;
    }
    return run;
}

static void run_scan_step(const task *t, const inner_run *run, void **inputs, size_t time) {
    const ir_op *op = t->step->op;
    const ir_graph *body = op->attributes.body;
    const int carries = (int)op->attributes.count, copied = carries + (int)op->attributes.sequences;
    const size_t steps = (size_t)op->attributes.size;
    for (int i = 0; i < copied; i++) {
        const ir_type *slice = &body->parameters[i]->type;
        if (i >= carries)
            copy_rows(inputs[i], row_bytes(slice), (const char *)task_operand(t, i) + time * row_bytes(slice),
                      steps * row_bytes(slice), slice);
        run->arguments[i] = inputs[i];
    }
    tpk_run_serially(&run->frame, run->scratch);
    for (int i = 0; i < op->result_count; i++) {
        const ir_type *slice = &body->outputs[i].value->type;
        void *output = run->results[i];
        if (i < carries) {
            run->results[i] = inputs[i];
            inputs[i] = output;
        } else if (task_result(t, i)) {
            copy_rows((char *)task_result(t, i) + time * row_bytes(slice), steps * row_bytes(slice), output,
                      row_bytes(slice), slice);
        }
    }
}

static void run_scan(const task *t) {
    const ir_op *op = t->step->op;
    const int64_t steps = op->attributes.size;
    void **inputs = NULL;
    inner_run run = carve_scan(&(carver){.base = t->scratch}, op, t->step->plan, &inputs);
    run.frame.counters = t->frame->counters;
    for (int i = 0; i < op->operand_count; i++) {
        run.arguments[i] = task_operand(t, i);
        if (i < op->attributes.count)
            memcpy(inputs[i], run.arguments[i], byte_count(operand_type(op, i)));
    }
    for (int64_t i = 0; i < steps; i++)
        run_scan_step(t, &run, inputs, (size_t)(has_flag(op, SCAN_REVERSE) ? steps - 1 - i : i));
    for (int i = 0; i < op->attributes.count; i++)
        if (task_result(t, i))
            memcpy(task_result(t, i), inputs[i], byte_count(operand_type(op, i)));
}

void tpk_lower_scan(lowering *lower) {
    const schedule *body = schedule_body(lower, lower->op->attributes.body);
    if (!body)
        return;
    carver scratch = {.only_counts = true};
    void **inputs = NULL;
    carve_scan(&scratch, lower->op, body, &inputs);
    tpk_add_step(lower,
                 (step){.run = run_scan,
                        .tasks = 1,
                        .cost = (double)lower->op->attributes.size * body->cost,
                        .plan = body},
                 scratch.used);
}
