/* Wrappers that spread a schedule's buffers apart as it is built, and check the gaps after each task. */
#include "faults/guards.h"

#include <stdlib.h>

#include "cpu/buffer_plan.h"
#include "cpu/step.h"
#include "faults/wrapper.h"

enum { GUARD_BYTES = 2 * ALIGNMENT, GUARD_BYTE = 0xff, MOST_PIECES = 1 << 16 };

/* Such bytes are NaN as floats, and -1 as indices. */
static void fill(char *bytes, size_t count) {
    memset(bytes, GUARD_BYTE, count);
}

typedef struct {
    char *bytes;
    size_t size;
} region;

static void lay_guards(region inside) {
    fill(inside.bytes - GUARD_BYTES, GUARD_BYTES);
    fill(inside.bytes + inside.size, GUARD_BYTES);
}

static void check_guards(region inside, const task *t, const char *what) {
    for (size_t i = 0; i < GUARD_BYTES; i++)
        if ((uint8_t)inside.bytes[-1 - (ptrdiff_t)i] != GUARD_BYTE ||
            (uint8_t)inside.bytes[inside.size + i] != GUARD_BYTE)
            fail_test("%s on %s wrote %zu bytes outside %s, of %zu bytes", t->step->op->def->name,
                      task_kernels(t)->name, i + 1, what, inside.size);
}

/* What the wrappers have learnt of a step of the program, or of a loop's body. */
typedef struct step_notes {
    const schedule *plan;
    int index;
    void (*run)(const task *t);
    size_t scratch_bytes, temporary_bytes;
    struct step_notes *next;
} step_notes;

static bool is_guarding;
static step_notes *noted;

/* The scratch of the tasks now running, and its pieces, each in a block of its own. */
static region pieces[MOST_PIECES];
static int piece_count;
static region declared_scratch;

static char *add_piece(size_t size) {
    char *block = aligned_alloc(ALIGNMENT, aligned_bytes(size) + 2 * (size_t)GUARD_BYTES);
    if (!block || piece_count == MOST_PIECES)
        fail_test("no room for a piece of scratch");
    fill(block, size + 2 * (size_t)GUARD_BYTES);
    pieces[piece_count++] = (region){block + GUARD_BYTES, size};
    return block + GUARD_BYTES;
}

WRAPPER(void *, tpk_carve, carver *scratch, int64_t count, size_t size) {
    char *piece = real_tpk_carve(scratch, count, size);
    if (!is_guarding || scratch->only_counts)
        return piece;
    if (piece + (size_t)count * size > declared_scratch.bytes + declared_scratch.size)
        fail_test("a task takes more than the %zu bytes of scratch of its step", declared_scratch.size);
    return add_piece((size_t)count * size);
}

static bool is_planned(const buffer *place) {
    return place->space == SPACE_ARENA || place->space == SPACE_KEPT;
}

/* The task's results, and then its temporary. One that is not in the planned memory has no bytes. */
static region written_by(const task *t, const step_notes *notes, int index) {
    const ir_op *op = t->step->op;
    const schedule *plan = t->frame->schedule;
    const bool is_result = index < op->result_count;
    const buffer *place = is_result ? &plan->buffers[op->results[index].id] : &plan->temporaries[op->id];
    if (!is_planned(place))
        return (region){NULL, 0};
    return (region){writable_address(t->frame, place, t->replica),
                    is_result ? byte_count(&op->results[index].type) : notes->temporary_bytes};
}

static void run_guarded_task(const task *t) {
    const step_notes *notes = noted;
    while (notes->plan->graph != t->frame->schedule->graph ||
           notes->index != t->step - t->frame->schedule->steps)
        notes = notes->next;
    const int first_piece = piece_count, regions = t->step->op->result_count + 1;
    const region outer_scratch = declared_scratch;
    task own = *t;
    own.scratch = add_piece(notes->scratch_bytes);
    declared_scratch = pieces[first_piece];
    for (int i = 0; i < regions; i++)
        if (written_by(t, notes, i).bytes)
            lay_guards(written_by(t, notes, i));
    notes->run(&own);
    for (int i = 0; i < regions; i++)
        if (written_by(t, notes, i).bytes)
            check_guards(written_by(t, notes, i), t, i + 1 < regions ? "a result" : "its temporary");
    while (piece_count > first_piece) {
        check_guards(pieces[--piece_count], t, "a piece of its scratch");
        free(pieces[piece_count].bytes - GUARD_BYTES);
    }
    declared_scratch = outer_scratch;
}

WRAPPER(void, tpk_add_step, lowering *lower, step added, size_t scratch_bytes) {
    const schedule *plan = lower->schedule;
    step_notes *notes = is_guarding ? tpk_ir_allocate(plan->graph->module, 1, sizeof *notes) : NULL;
    if (notes) {
        *notes = (step_notes){plan, plan->step_count, added.run, scratch_bytes, 0, noted};
        noted = notes;
        added.run = run_guarded_task;
    }
    real_tpk_add_step(lower, added, scratch_bytes);
}

static void move_to_end(schedule *plan, buffer *place, size_t bytes) {
    size_t *end = place->space == SPACE_KEPT ? &plan->kept_bytes : &plan->arena_bytes;
    const size_t stride = aligned_bytes(bytes) + GUARD_BYTES;
    const int64_t copies = place->for_one_wave ? WAVE_REPLICAS : place->stride ? plan->own.count : 1;
    *place = (buffer){place->space, *end, place->stride ? stride : 0, place->for_one_wave};
    *end += (size_t)copies * stride;
}

WRAPPER(void, tpk_plan_buffers, schedule *plan, const size_t *temporary_bytes) {
    real_tpk_plan_buffers(plan, temporary_bytes);
    if (!is_guarding || plan->graph->module->status != TPK_OK)
        return;
    plan->arena_bytes = plan->kept_bytes = GUARD_BYTES;
    for (int i = 0; i < plan->graph->op_count; i++) {
        const ir_op *op = plan->graph->ops[i];
        for (const ir_value *value = op->results; value < op->results + op->result_count; value++)
            if (owner_of(value) != value)
                plan->buffers[value->id] = plan->buffers[owner_of(value)->id];
            else if (is_planned(&plan->buffers[value->id]))
                move_to_end(plan, &plan->buffers[value->id], byte_count(&value->type));
        if (is_planned(&plan->temporaries[i]))
            move_to_end(plan, &plan->temporaries[i], temporary_bytes[i]);
    }
    for (step_notes *notes = noted; notes; notes = notes->next)
        if (notes->plan == plan)
            notes->temporary_bytes = temporary_bytes[plan->steps[notes->index].op->id];
}

/* The workspace's memory comes from these two. */

static void *filled(char *block, size_t bytes) {
    if (block && is_guarding)
        fill(block, bytes);
    return block;
}

WRAPPER(void *, tpk_allocate_hot, size_t bytes) {
    return filled(real_tpk_allocate_hot(bytes), bytes);
}

WRAPPER(void *, tpk_allocate_aligned, size_t count, size_t size) {
    return filled(real_tpk_allocate_aligned(count, size), count * size);
}

outcome run_guarded(const trial *t, host_target host) {
    noted = NULL;
    is_guarding = true;
    const outcome run = run_on_host(t, host);
    is_guarding = false;
    return run;
}
