/* Running the ops that only copy elements: broadcasts, slices, concatenations and gathers. */

#include "cpu/epilogue.h"

void tpk_fill_broadcast(const kernel_set *kernels, const ir_op *broadcast, const float *source, float *out,
                        int64_t first, int64_t count) {
    const ir_attributes *a = &broadcast->attributes;
    const int64_t inner = span(&a->type, a->axis + a->count, a->type.rank),
                  block = span(&a->type, a->axis, a->type.rank);
    for (int64_t done = 0, run = 0; done < count; done += run) {
        const int64_t at = first + done;
        const float *from = source + at / block * inner;
        if (inner == 1) {
            run = min64(count - done, block - at % block);
            kernels->fill(out + done, *from, run);
        } else {
            run = min64(count - done, inner - at % inner);
            copy_floats(out + done, from + at % inner, run);
        }
    }
}

static void run_broadcast(const task *t) {
    const range elements = tpk_task_elements(t);
    tpk_fill_broadcast(task_kernels(t), t->step->op, task_operand(t, 0),
                       (float *)task_result(t, 0) + elements.first, elements.first, elements.count);
}

void tpk_lower_broadcast(lowering *lower) {
    tpk_add_element_step(lower, run_broadcast, NULL);
}

/* The elements from an axis on, which are contiguous. */
static int64_t block_from(const ir_type *type, int64_t axis) {
    return span(type, axis, type->rank);
}

/* A slice or a concatenation is rows, each of a run from a row of each operand. */
typedef struct {
    range columns;      /* Of the result. */
    stored_floats from; /* The run's start in the operand's first row. */
    int64_t stride;
} row_part;

/* Copies what the part has of some rows and columns of the result. */
static void copy_part(const task *t, const row_part *part, range rows, range columns, float *tile) {
    const int64_t first = max64(columns.first, part->columns.first);
    const int64_t end = min64(columns.first + columns.count, part->columns.first + part->columns.count);
    if (first >= end)
        return;
    float *to = tile + first - columns.first;
    task_kernels(t)->copy_rows(
        &(row_copy){to, stored_at(part->from, rows.first * part->stride + first - part->columns.first),
                    columns.count, part->stride, rows.count, end - first, false});
}

/* A task has whole rows, or a piece of one. */
static int64_t rows_per_task(int64_t width) {
    return max64(1, TASK_ELEMENTS / 2 / max64(1, width));
}

static void run_row_parts(const task *t) {
    const ir_op *op = t->step->plan;
    const ir_type type = live_type(t, &op->results[0].type);
    const int64_t axis = op->attributes.axis, width = block_from(&type, axis),
                  pieces = ceil_div(width, TASK_ELEMENTS);
    const range rows = piece_of(span(&type, 0, axis), rows_per_task(width), t->index / pieces);
    const range columns = piece_of(width, TASK_ELEMENTS, t->index % pieces);
    const tile_place place = {rows.first * width + columns.first, width, rows.count, columns.count};
    carver scratch = {.base = t->scratch};
    const tile_sink sink = tpk_open_sink(t, &scratch, rows.count * columns.count);
    float *tile = sink.result ? sink.result + place.first : tpk_carve(&scratch, TASK_ELEMENTS, sizeof *tile);
    row_part part = {.stride = 0};
    for (int i = 0; rows.count > 0 && i < op->operand_count; i++) {
        part.stride = block_from(operand_type(op, i), axis);
        part.columns = (range){part.columns.first + part.columns.count, min64(part.stride, width)};
        part.from = stored_at(task_floats(t, i), op->attributes.start * block_from(&type, axis + 1));
        copy_part(t, &part, rows, columns, tile);
    }
    if (!sink.result)
        tpk_write_tile(&sink, place, tile, columns.count);
}

void tpk_lower_row_parts(lowering *lower) {
    const ir_op *op = tpk_producer_in(lower->op);
    const ir_type *type = &op->results[0].type;
    const int64_t width = block_from(type, op->attributes.axis);
    tpk_add_tile_step(lower,
                      (step){.run = run_row_parts,
                             .tasks = ceil_div(span(type, 0, op->attributes.axis), rows_per_task(width)) *
                                      ceil_div(width, TASK_ELEMENTS),
                             .cost = 0.5 * (double)element_count(type),
                             .plan = op},
                      TASK_ELEMENTS * sizeof(float));
}

static const char *infer_gather_or_zero(const ir_op *op, ir_type *results) {
    return tpk_op_gather.infer(op, results);
}

const ir_op_def tpk_op_gather_or_zero = {.name = "gather_or_zero", .infer = infer_gather_or_zero};

ir_value *tpk_ir_gather_or_zero(ir_value *table, ir_value *ids) {
    return tpk_ir_apply(&tpk_op_gather_or_zero, NULL, (ir_value *[]){table, ids}, 2);
}

static int64_t ids_per_task(const ir_op *gather) {
    return ceil_div(TASK_ELEMENTS, block_from(operand_type(gather, 0), 1));
}

static void run_gather(const task *t) {
    const ir_op *op = t->step->op;
    const ir_type ids_type = live_type(t, operand_type(op, 1));
    const range part = piece_of(element_count(&ids_type), ids_per_task(op), t->index);
    const int64_t width = block_from(operand_type(op, 0), 1);
    const float *table = task_operand(t, 0);
    const int32_t *ids = (const int32_t *)task_operand(t, 1) + part.first;
    float *out = (float *)task_result(t, 0) + part.first * width;
    if (width == 1 && op->def == &tpk_op_gather) {
        for (int64_t i = 0; i < part.count; i++)
            copy_floats(out + i, table + ids[i], 1);
        return;
    }
    for (int64_t i = 0; i < part.count; i++)
        if (ids[i] < 0)
            task_kernels(t)->fill(out + i * width, NOTHING_ADDED, width);
        else
            copy_floats(out + i * width, table + ids[i] * width, width);
}

void tpk_lower_gather(lowering *lower) {
    const ir_op *op = lower->op;
    tpk_add_step(lower,
                 (step){.run = run_gather,
                        .tasks = ceil_div(element_count(operand_type(op, 1)), ids_per_task(op)),
                        .cost = (double)element_count(&op->results[0].type)},
                 0);
}
