/* The stages of a dataset, and the cursors that read them. A cursor is plain sequential code, and alone
 * decides the order; the threads are all in read_ahead.c and crew.c. */
#ifndef TPK_DATA_STAGE_H
#define TPK_DATA_STAGE_H

#include "base/options.h"
#include "data/crew.h"
#include "data/position.h"
#include "data/stacking.h"

enum { MAX_CYCLE_LENGTH = 1024 };

typedef struct cursor cursor;

typedef struct {
    const char *name;
    size_t size, cursor_size; /* Of its structs, which start with a tpk_dataset and a cursor. */
    bool opens_input;         /* Otherwise its cursor is given one on the input, in the same round. */
    /* Leaves `item` NULL at the end. Damage is an item; a failure here ends all reading. */
    tpk_status (*next)(cursor *self, tpk_item **item);
    /* The rest are optional. `jump` moves the cursor's index toward `target` as far as is cheaper than
     * reading. */
    tpk_status (*jump)(cursor *self, int64_t target);
    void (*close)(cursor *self);
    void (*release)(tpk_dataset *self);
} stage_class;

struct tpk_dataset {
    const stage_class *kind;
    _Atomic int64_t references, skipped;
    tpk_dataset *input;
    tpk_status status;
    char *message;
    /* A new stage starts with its input's values of these. */
    int64_t length;
    int64_t batch_size;   /* 0 if no batch stage made the items. */
    int64_t prefetch;     /* 0 leaves it to the reader. */
    uint32_t maps;        /* How many there are so far, which sets their seeds apart. */
    bool defers;          /* Whether its items may be unfinished. */
    uint64_t fingerprint; /* Of all that decides the order. */
};

/* A zeroed stage of the class, which takes over `input`, and any error of it. NULL if out of memory. */
tpk_dataset *tpk_stage_new(const stage_class *kind, tpk_dataset *input);
tpk_dataset *tpk_source_new(const stage_class *kind);

/* Keeps the status, with this thread's last error, and returns the stage. */
tpk_dataset *tpk_stage_keep_status(tpk_dataset *stage, tpk_status status);

/* Evaluates `call` only for a stage that has no error yet. Gives the stage. */
#define TPK_CONFIGURE(stage, call) \
    ((stage) && (stage)->status == TPK_OK ? tpk_stage_keep_status(stage, call) : (stage))

/* A stage that has only this thread's last error, unless its input has an earlier one. */
tpk_dataset *tpk_stage_refuse(const stage_class *kind, tpk_dataset *input, tpk_status status);

/* Each adds to the fingerprint. Only a path's last name counts, so a position outlasts moving the files. */
void tpk_stage_note(tpk_dataset *stage, uint64_t value);
void tpk_stage_note_bytes(tpk_dataset *stage, const void *bytes, size_t size);

void tpk_stage_note_path(tpk_dataset *stage, const char *path);

/* What all the cursors of an iterator share. */
typedef struct {
    crew *workers;
    spare_memory spares;
    pthread_mutex_t lock; /* For what follows. */
    int64_t skipped;
    char *warnings[16]; /* For the iterator to give on its caller's thread. */
    size_t warning_count;
} reading;

/* Queues this thread's last error as a warning, after `prefix`. */
void tpk_reading_warn(reading *shared, const char *prefix);

/* Set when nobody wants the items of the cursors below it any more. */
typedef struct stop_flag {
    _Atomic bool is_set;
    const struct stop_flag *outer;
} stop_flag;

static inline bool is_stopped(const stop_flag *flag) {
    for (; flag; flag = flag->outer)
        if (flag->is_set)
            return true;
    return false;
}

typedef struct {
    reading *shared;
    const stop_flag *stop;
    round_log *rounds; /* For the outermost repeat; NULL within it. */
    uint64_t round;    /* With the seeds, it decides every random choice. */
} cursor_scope;

/* The scope of part `number` of a stage that reads several, one after another or at once. Within round 0 the
 * parts have their own numbers, so that repeat's rounds are those of fit's epochs. */
static inline cursor_scope inner_scope(cursor_scope outer, int64_t number) {
    return (cursor_scope){outer.shared, outer.stop, NULL,
                          outer.round * UINT64_C(0x9e3779b97f4a7c15) + (uint64_t)number};
}

struct cursor {
    const stage_class *kind;
    tpk_dataset *stage; /* Shared. */
    cursor_scope scope;
    cursor *input;
    int64_t index; /* Of the next item. */
    bool ended;
};

tpk_status tpk_cursor_open(const tpk_dataset *stage, cursor_scope scope, cursor **opened);
void tpk_cursor_close(cursor *self);

/* The caller frees the item, which is NULL at the end and after a failure. */
tpk_status tpk_cursor_next(cursor *self, tpk_item **item);

/* Goes forward until the index is `target` or the items end. */
tpk_status tpk_cursor_seek(cursor *self, int64_t target);

/* The `jump` of a source that makes any item from its index, and of a stage that gives item for item. */
tpk_status tpk_jump_by_index(cursor *self, int64_t target);
tpk_status tpk_jump_with_input(cursor *self, int64_t target);

/* a * b + c for counts, or INT64_MAX if that is less. */
static inline int64_t saturated(int64_t a, int64_t b, int64_t c) {
    int64_t result = 0;
    return __builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result) ? INT64_MAX
                                                                                               : result;
}

#endif
