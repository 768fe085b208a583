/* What a command works on: its arguments, and the model and arrays that they name. The session owns them, so
 * a command can return at its first failure. */
#ifndef TPK_CLI_SESSION_H
#define TPK_CLI_SESSION_H

#include "arguments.h"
#include "names.h"
#include "tpukeras/tpukeras.h"

typedef struct {
    tpk_npy **files;
    tpk_array *views;
    size_t count;
} array_list;

typedef struct {
    arguments given;
    tpk_model *model;
    array_list x, y;
    bool runs_nothing; /* So the model need not fit on the TPU. */
    tpk_callback *monitor;
} session;

typedef enum {
    RESTORE_SETTINGS = 1, /* The file's compile settings and optimizer state. */
    APPLY_FLAGS = 2,      /* Compile, changing only what the flags give. */
    EXPECT_WEIGHTS = 4    /* Warn if they are random. */
} open_step;

/* Compiles the model, changing only what the flags give. */
outcome apply_flags(const session *self);

/* Loads the first operand, takes the open_steps that are set in `steps`, and loads --weights. */
outcome open_model(session *self, unsigned steps);

/* Requires the flag once for each of `nodes`, which are the model's inputs or outputs as `role` says. */
outcome check_one_each(const session *self, flag_id id, tpk_nodes nodes, const char *role);

/* Loads --x, and --y if it is given. `data` views them for as long as the session lasts. */
outcome load_data(session *self, tpk_data *data);

/* As check, for a call that needs a loss. */
outcome check_with_loss(tpk_status status);

void end_session(session *self);

static inline uint64_t seed_of(const session *self) {
    return has_flag(&self->given, FLAG_SEED) ? self->given.of[FLAG_SEED].whole : 1;
}

/* Zero, the library's default, without the flag. */
static inline int64_t batch_size(const session *self) {
    return (int64_t)self->given.of[FLAG_BATCH_SIZE].whole;
}

#endif
