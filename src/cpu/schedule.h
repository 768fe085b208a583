/* A schedule: a host program as a list of steps, each of independent tasks, with every buffer planned.
 * It is never written to once built, and a run allocates nothing. */
#ifndef TPK_CPU_SCHEDULE_H
#define TPK_CPU_SCHEDULE_H

#include "cpu/host.h"
#include "pod/exchange.h"

/* replica_sums.h describes waves and phases. */
enum { WAVE_REPLICAS = 32, NO_PHASE = -1 };

typedef struct {
    int first, last; /* Its ops' ids. An op that does not run in waves is a phase on its own. */
    bool in_waves;
    bool awaits_sums; /* This op is the first to read some sum over replicas. */
} op_phase;

typedef enum {
    SPACE_NONE, /* A result that nothing reads. */
    SPACE_ARGUMENT,
    SPACE_RESULT,
    SPACE_ARENA,
    SPACE_KEPT,
    SPACE_EXCHANGE /* The first plane of a pod's. */
} buffer_space;

typedef struct {
    buffer_space space;
    size_t place;  /* The number of the argument or result, or else the offset in bytes. */
    size_t stride; /* From one replica's copy to the next; 0 if they share one. */
    bool for_one_wave;
} buffer;

typedef struct step step;
typedef struct schedule schedule;

/* The memory of one run. An argument or result of SCOPE_REPLICA holds the elements of each of this process's
 * replicas in turn. A result that updates a parameter may be that argument's own memory. */
typedef struct {
    const schedule *schedule;
    const void *const *arguments;
    void *const *results;
    char *arena, *kept; /* Aligned, and of the schedule's sizes. */
    int64_t *counters;
    float *exchange;
} frame;

typedef struct {
    const step *step;
    const frame *frame;
    int64_t replica, index;
    char *scratch; /* Aligned, and this thread's own. */
    /* The replicas that this job is for. Like `replica`, it counts from this process's first. */
    replica_range wave;
} task;

/* Tasks have fixed bounds and each output has one writer, so no result depends on who runs them. */
struct step {
    void (*run)(const task *task);
    int64_t tasks;    /* For each replica, if it runs for each. */
    double cost;      /* Likewise; in cycles, roughly. */
    const void *plan; /* The op's own. */
    const struct fused_plan *epilogue;
    const ir_op *op;
    int phase; /* The first op of the phase whose waves it runs in, or NO_PHASE. */
    bool per_replica;
    bool kept; /* It need not run again until the weights change. */
};

struct schedule {
    const ir_graph *graph;
    host_target host;
    replica_range own;
    const op_phase *phases; /* By op id. */
    exchange_plan exchange;
    step *steps;
    int step_count, counter_count;
    buffer *buffers;              /* By value id. */
    const uint64_t *fingerprints; /* Likewise. */
    buffer *temporaries;          /* By op id: memory that passes between the steps of one op. */
    size_t arena_bytes, kept_bytes, scratch_bytes;
    bool has_sparse_sums; /* Then much of the arena is never written, and huge pages would fill it. */
    double cost;
    uint64_t kept_key; /* Schedules with equal keys, on the same weights, keep the same bytes. */
};

/* Whether a schedule can have ops of this kind. */
bool tpk_can_lower(const ir_op_def *def);

/* Whether they can have an epilogue. */
bool tpk_makes_tiles(const ir_op_def *def);

/* Whether they can read their operands as IR_BF16. */
bool tpk_reads_narrow(const ir_op_def *def);

/* Builds the schedule in the graph's module. NULL if the module fails. */
const schedule *tpk_schedule(const ir_graph *host_program, const host_target *host);

/* Ends a run: copies out each result that its step could not write in place. */
void tpk_finish_run(const frame *run);

/* A whole run on this thread, of a schedule for one replica that keeps nothing. */
void tpk_run_serially(const frame *run, char *scratch);

#endif
