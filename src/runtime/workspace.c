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
    const schedule *prepared;
    kept_values *kept_now; /* These two are for that schedule. */
    float *exchange;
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

static void drop_kept(kept_values **link) {
    kept_values *old = *link;
    *link = old->next;
    tpk_release(old->memory.bytes);
    tpk_release(old);
}

void tpk_workspace_free(workspace *space) {
    if (!space)
        return;
    tpk_pool_free(space->pool);
    tpk_release(space->arena.bytes);
    tpk_release(space->scratch.bytes);
    tpk_release(space->counters.bytes);
    while (space->kept)
        drop_kept(&space->kept);
    tpk_release(space);
}

thread_pool *tpk_workspace_pool(const workspace *space) {
    return space->pool;
}

void tpk_workspace_record(workspace *space, timeline *recorded) {
    space->recorded = recorded;
}

/* What the block held is lost if it has to grow. */
static tpk_status reserve(block *memory, size_t size, bool is_hot) {
    if (memory->bytes && memory->size >= size)
        return TPK_OK;
    tpk_release(memory->bytes);
    *memory = (block){is_hot ? tpk_allocate_hot(size) : tpk_allocate_aligned(size, 1), size};
    return memory->bytes ? TPK_OK
                         : TPK_FAIL(TPK_ERROR_MEMORY,
                                    "no memory for a workspace of %zu MiB; try a smaller batch", size >> 20);
}

static uint64_t kept_key_of(const schedule *plan) {
    return plan->kept_key ^ (uintptr_t)plan->host.kernels; /* Each set packs in its own way. */
}

static kept_values **link_to_kept(workspace *space, const schedule *plan) {
    kept_values **link = &space->kept;
    while (*link && (*link)->key != kept_key_of(plan))
        link = &(*link)->next;
    return link;
}

void tpk_workspace_forget(workspace *space, const schedule *plan) {
    kept_values **link = link_to_kept(space, plan);
    if (*link)
        drop_kept(link);
}

static tpk_status find_kept(workspace *space, const schedule *plan, kept_values **found) {
    kept_values *kept = *link_to_kept(space, plan);
    if (!kept) {
        kept = tpk_allocate(1, sizeof *kept);
        if (!kept)
            return TPK_OUT_OF_MEMORY();
        kept->key = kept_key_of(plan);
        kept->next = space->kept;
        space->kept = kept;
    }
    *found = kept;
    return reserve(&kept->memory, plan->kept_bytes, true);
}

typedef struct {
    const step *step;
    const frame *frame;
    char *scratch;
    replica_range wave;
    timed_span *spans; /* By thread, if the run is recorded. */
} job;

/* MPI moves data only while it is called, and only the caller's thread may call it. */
static void run_task(void *context, int64_t number, int thread) {
    const job *self = context;
    const schedule *plan = self->frame->schedule;
    const int64_t tasks = self->step->tasks,
                  replica = self->step->per_replica ? self->wave.first + number / tasks : 0;
    self->step->run(&(task){self->step, self->frame, replica, number % tasks,
                            self->scratch + (size_t)thread * plan->scratch_bytes, self->wave});
    if (plan->host.pod && thread == 0)
        tpk_exchange_poll(plan->host.pod);
}

static void run_timed_task(void *context, int64_t number, int thread) {
    timed_span *own = &((const job *)context)->spans[thread];
    if (own->tasks++ == 0)
        own->start = monotonic_seconds();
    run_task(context, number, thread);
    own->end = monotonic_seconds();
}

static int64_t copies_of(const schedule *plan, const step *next) {
    return !next->per_replica ? 1 : next->phase == NO_PHASE ? plan->own.count : WAVE_REPLICAS;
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

static bool is_recording(const workspace *space) {
    return space->recorded && space->recorded->count < MAX_SPANS;
}

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

void tpk_cover_schedule(run_sizes *sizes, const schedule *plan) {
    sizes->arena = larger(sizes->arena, plan->arena_bytes);
    sizes->scratch = larger(sizes->scratch, plan->scratch_bytes);
    sizes->counters = larger(sizes->counters, (size_t)plan->counter_count * sizeof(int64_t));
    sizes->is_sparse |= plan->has_sparse_sums;
}

tpk_status tpk_workspace_reserve(workspace *space, run_sizes sizes) {
    TPK_TRY(reserve(&space->arena, sizes.arena, !sizes.is_sparse));
    TPK_TRY(reserve(&space->scratch, sizes.scratch * (size_t)tpk_pool_threads(space->pool), true));
    return reserve(&space->counters, sizes.counters, true);
}

static tpk_status reserve_for(workspace *space, const schedule *plan) {
    run_sizes sizes = {0};
    tpk_cover_schedule(&sizes, plan);
    return tpk_workspace_reserve(space, sizes);
}

tpk_status tpk_workspace_prepare(workspace *space, const schedule *plan) {
    const size_t threads = (size_t)tpk_pool_threads(space->pool);
    space->prepared = plan;
    TPK_TRY(reserve_for(space, plan));
    TPK_TRY(find_kept(space, plan, &space->kept_now));
    if (is_recording(space))
        TPK_TRY(tpk_timeline_reserve(space->recorded,
                                     (size_t)(plan->step_count * ceil_div(plan->own.count, WAVE_REPLICAS)) *
                                         threads));
    return plan->host.pod ? tpk_exchange_begin(plan->host.pod, &plan->exchange, &space->exchange) : TPK_OK;
}

static tpk_status run_job(const workspace *space, job work, bool records) {
    const schedule *plan = work.frame->schedule;
    const int64_t tasks = work.step->tasks * (work.step->per_replica ? work.wave.count : 1);
    if (records)
        run_recorded(space, work, tasks, claimed_cost(plan, work.step));
    else
        tpk_pool_run(space->pool, run_task, &work, tasks, claimed_cost(plan, work.step));
    return tpk_pod_status(plan->host.pod);
}

/* The first step after those that go through their waves together with `first`. */
static const step *end_of_phase(const schedule *plan, const step *first) {
    const step *end = first + 1;
    while (first->phase != NO_PHASE && end < plan->steps + plan->step_count && end->phase == first->phase)
        end++;
    return end;
}

typedef enum { ALL_STEPS, KEPT_STEPS, OTHER_STEPS } step_choice;

static tpk_status run_steps(const workspace *space, const schedule *plan, const void *const *arguments,
                            void *const *results, char *kept, step_choice choice) {
    const bool records = is_recording(space);
    frame run = {plan,
                 arguments,
                 results,
                 space->arena.bytes,
                 .counters = (int64_t *)space->counters.bytes,
                 .exchange = space->exchange};
    run.kept = kept;
    for (const step *first = plan->steps, *end = NULL; first < plan->steps + plan->step_count; first = end) {
        const int64_t most = first->phase == NO_PHASE ? plan->own.count : WAVE_REPLICAS;
        const bool is_due = choice != (first->kept ? OTHER_STEPS : KEPT_STEPS);
        end = end_of_phase(plan, first);
        for (int64_t done = 0; done < plan->own.count && is_due; done += most)
            for (const step *next = first; next < end; next++) {
                const replica_range wave = {done, min64(most, plan->own.count - done)};
                TPK_TRY(run_job(space, (job){next, &run, space->scratch.bytes, wave, NULL}, records));
            }
    }
    if (choice != KEPT_STEPS)
        tpk_finish_run(&run);
    return TPK_OK;
}

tpk_status tpk_workspace_run(workspace *space, const void *const *arguments, void *const *results,
                             uint64_t weights_version) {
    kept_values *kept = space->kept_now;
    const bool is_current = kept->weights_version == weights_version;
    kept->weights_version = 0; /* In case the run fails. */
    TPK_TRY(run_steps(space, space->prepared, arguments, results, kept->memory.bytes,
                      is_current ? OTHER_STEPS : ALL_STEPS));
    kept->weights_version = weights_version;
    return TPK_OK;
}

tpk_status tpk_workspace_keep(workspace *space, const schedule *plan, const void *const *arguments,
                              char *kept) {
    TPK_TRY(reserve_for(space, plan));
    return run_steps(space, plan, arguments, NULL, kept, KEPT_STEPS);
}

void tpk_workspace_run_on_kept(const workspace *space, const schedule *plan, const void *const *arguments,
                               void *const *results, char *kept) {
    (void)run_steps(space, plan, arguments, results, kept, OTHER_STEPS); /* Only a pod can fail. */
}
