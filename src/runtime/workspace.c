/* The replica runner. The replicas move in step: the tasks of one step, for all of them, are one job for the
 * pool. So any number of emulated cores maps onto any number of threads. */
#include "runtime/workspace.h"

#include <math.h>

#include "base/clock.h"
#include "base/memory.h"

typedef struct {
    char *bytes;
    size_t size;
} block;

/* What the programs with one kept key have computed from the weights. */
typedef struct kept_values {
    uint64_t key, weights_version;
    block memory;
    struct kept_values *next;
} kept_values;

struct workspace {
    thread_pool *pool;
    block arena, scratch, counters;
    kept_values *kept;
    timeline *recorded;
};

tpk_status tpk_workspace_new(int threads, workspace **made) {
    workspace *space = tpk_allocate(1, sizeof *space);
    const tpk_status status = space ? tpk_pool_new(threads, &space->pool) : TPK_OUT_OF_MEMORY();
    if (status == TPK_OK)
        *made = space;
    else
        tpk_release(space);
    return status;
}

void tpk_workspace_free(workspace *space) {
    if (!space)
        return;
    tpk_pool_free(space->pool);
    tpk_release(space->arena.bytes);
    tpk_release(space->scratch.bytes);
    tpk_release(space->counters.bytes);
    while (space->kept) {
        kept_values *next = space->kept->next;
        tpk_release(space->kept->memory.bytes);
        tpk_release(space->kept);
        space->kept = next;
    }
    tpk_release(space);
}

thread_pool *tpk_workspace_pool(const workspace *space) {
    return space->pool;
}

void tpk_workspace_record(workspace *space, timeline *recorded) {
    space->recorded = recorded;
}

/* What the block held is lost if it has to grow. */
static tpk_status reserve(block *memory, size_t size) {
    if (memory->bytes && memory->size >= size)
        return TPK_OK;
    tpk_release(memory->bytes);
    *memory = (block){tpk_allocate_hot(size), size};
    return memory->bytes ? TPK_OK
                         : TPK_FAIL(TPK_ERROR_MEMORY,
                                    "no memory for a workspace of %zu MiB; try a smaller batch", size >> 20);
}

static tpk_status find_kept(workspace *space, const schedule *plan, kept_values **found) {
    const uint64_t key = plan->kept_key ^ (uintptr_t)plan->host.kernels; /* Each set packs in its own way. */
    kept_values *kept = space->kept;
    while (kept && kept->key != key)
        kept = kept->next;
    if (!kept) {
        kept = tpk_allocate(1, sizeof *kept);
        if (!kept)
            return TPK_OUT_OF_MEMORY();
        kept->key = key;
        kept->next = space->kept;
        space->kept = kept;
    }
    *found = kept;
    return reserve(&kept->memory, plan->kept_bytes);
}

typedef struct {
    const step *step;
    const frame *frame;
    char *scratch;
    timed_span *spans; /* By thread, if the run is recorded. */
} job;

static void run_task(void *context, int64_t number, int thread) {
    const job *self = context;
    const int64_t tasks = self->step->tasks;
    self->step->run(&(task){self->step, self->frame, number / tasks, number % tasks,
                            self->scratch + (size_t)thread * self->frame->schedule->scratch_bytes});
}

static void run_timed_task(void *context, int64_t number, int thread) {
    timed_span *own = &((const job *)context)->spans[thread];
    if (own->tasks++ == 0)
        own->start = monotonic_seconds();
    run_task(context, number, thread);
    own->end = monotonic_seconds();
}

static int64_t copies_of(const schedule *plan, const step *next) {
    return next->per_replica ? plan->host.replicas : 1;
}

/* A kept step runs once, so it is no reason to start threads that the later runs would leave idle. It claims
 * to cost no more than the dearest job that those runs can share. */
static double claimed_cost(const schedule *plan, const step *next) {
    const double cost = next->cost * (double)copies_of(plan, next);
    if (!next->kept)
        return cost;
    double dearest = 0;
    for (const step *other = plan->steps; other < plan->steps + plan->step_count; other++)
        if (!other->kept && other->tasks * copies_of(plan, other) > 1)
            dearest = fmax(dearest, claimed_cost(plan, other));
    return fmin(cost, dearest);
}

/* An op with a body of the host's making stands for the work of that body's last op. */
static const char *layer_of(const ir_op *op) {
    const ir_graph *body = op->attributes.body;
    return body && body->op_count > 0 ? layer_of(body->ops[body->op_count - 1]) : op->origin;
}

/* The timeline has room for a span for each thread. Those that took no task leave none. */
static void run_recorded(const workspace *space, job work, int64_t tasks, double cost) {
    timeline *recorded = space->recorded;
    const int threads = tpk_pool_threads(space->pool);
    work.spans = recorded->spans + recorded->count;
    for (int i = 0; i < threads; i++)
        work.spans[i] = (timed_span){work.step->op->def->name, layer_of(work.step->op), .thread = i};
    tpk_pool_run(space->pool, run_timed_task, &work, tasks, cost);
    for (int i = 0; i < threads; i++)
        if (work.spans[i].tasks > 0)
            recorded->spans[recorded->count++] = work.spans[i];
}

tpk_status tpk_workspace_run(workspace *space, const schedule *plan, const void *const *arguments,
                             void *const *results, uint64_t weights_version) {
    kept_values *kept = NULL;
    TPK_TRY(reserve(&space->arena, plan->arena_bytes));
    TPK_TRY(reserve(&space->scratch, plan->scratch_bytes * (size_t)tpk_pool_threads(space->pool)));
    TPK_TRY(reserve(&space->counters, (size_t)plan->counter_count * sizeof(int64_t)));
    TPK_TRY(find_kept(space, plan, &kept));
    const bool records = space->recorded && space->recorded->count < MAX_SPANS;
    if (records)
        TPK_TRY(tpk_timeline_reserve(space->recorded,
                                     (size_t)plan->step_count * (size_t)tpk_pool_threads(space->pool)));
    const frame run = {
        plan, arguments, results, space->arena.bytes, kept->memory.bytes, (int64_t *)space->counters.bytes};
    for (int i = 0; i < plan->step_count; i++) {
        const step *next = &plan->steps[i];
        if (next->kept && kept->weights_version == weights_version)
            continue;
        job work = {next, &run, space->scratch.bytes, NULL};
        const int64_t tasks = next->tasks * copies_of(plan, next);
        if (records)
            run_recorded(space, work, tasks, claimed_cost(plan, next));
        else
            tpk_pool_run(space->pool, run_task, &work, tasks, claimed_cost(plan, next));
    }
    kept->weights_version = weights_version;
    tpk_finish_run(&run);
    return TPK_OK;
}
