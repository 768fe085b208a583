/* Buckets: in a pod, neighbouring sums travel together, and leave as soon as they are enough to be
 * worth it. */
#include "cpu/replica_sums.h"
#include "pod/exchange.h"

/* A bucket is cut into a message for each rank, so more ranks need larger buckets. */
enum { BUCKET_FLOATS = 1 << 18, MESSAGE_FLOATS = 1 << 14 };

/* A sum whose rows are counted at run time is last in its bucket, so only those rows are sent. */
static void run_send(const task *t) {
    const ir_value *last = t->step->op->results;
    const ir_type type = live_type(t, &last->type);
    const int64_t first = *(const int64_t *)t->step->plan;
    const int64_t end =
        (int64_t)(t->frame->schedule->buffers[last->id].place / sizeof(float)) + element_count(&type);
    if (is_last_wave(t))
        tpk_exchange_send(t->frame->schedule->host.pod, first, end - first);
}

static void run_wait(const task *t) {
    tpk_exchange_wait(t->frame->schedule->host.pod);
}

static void send_bucket(schedule *plan, open_bucket *bucket, int phase) {
    int64_t *first = tpk_ir_allocate(plan->graph->module, 1, sizeof *first);
    if (!first)
        return;
    *first = bucket->first;
    bucket->first = plan->exchange.plane_floats;
    plan->exchange.buckets++;
    tpk_add_step(&(lowering){plan, bucket->last_sum, .phase = phase},
                 (step){.run = run_send, .tasks = 1, .plan = first}, 0);
}

void tpk_await_buckets(schedule *plan, open_bucket *bucket) {
    if (!bucket->last_sum)
        return;
    if (bucket->first < plan->exchange.plane_floats)
        send_bucket(plan, bucket, NO_PHASE);
    tpk_add_step(&(lowering){plan, bucket->last_sum, .phase = NO_PHASE}, (step){.run = run_wait, .tasks = 1},
                 0);
    bucket->last_sum = NULL;
}

void tpk_add_to_bucket(lowering *lower, open_bucket *bucket) {
    schedule *plan = lower->schedule;
    const ir_value *sum = lower->op->results;
    int64_t *end = &plan->exchange.plane_floats;
    plan->buffers[sum->id] = (buffer){SPACE_EXCHANGE, .place = (size_t)*end * sizeof(float)};
    *end += (int64_t)(aligned_bytes(byte_count(&sum->type)) / sizeof(float));
    bucket->last_sum = lower->op;
    const int64_t enough =
        max64(BUCKET_FLOATS, (int64_t)MESSAGE_FLOATS * tpk_pod_ranks(plan->host.pod).count);
    if (*end - bucket->first >= enough || sum->type.rows > 0)
        send_bucket(plan, bucket, lower->phase);
}
