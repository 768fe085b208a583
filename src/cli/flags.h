/* The flags of all the commands. */
#ifndef TPK_CLI_FLAGS_H
#define TPK_CLI_FLAGS_H

#include <stdint.h>

/* In the order in which help lists them. */
typedef enum {
    FLAG_TEMPLATE,
    FLAG_CSV,
    FLAG_TEXT_COLUMN,
    FLAG_LABEL_COLUMN,
    FLAG_X,
    FLAG_Y,
    FLAG_OUT,
    FLAG_SEPARATOR,
    FLAG_ENCODING,
    FLAG_LITERAL_QUOTES,
    FLAG_STABLEHLO,
    FLAG_TPU,
    FLAG_STEP,
    FLAG_OPEN_SIZE,
    FLAG_JSON,
    FLAG_DOT,
    FLAG_HTML,
    FLAG_STEPS_PER_EXECUTION,
    FLAG_KERAS,
    FLAG_NO_OPTIMIZER,
    FLAG_LOSS,
    FLAG_FROM_LOGITS,
    FLAG_METRICS,
    FLAG_OPTIMIZER,
    FLAG_LEARNING_RATE,
    FLAG_MOMENTUM,
    FLAG_EPOCHS,
    FLAG_MONITOR,
    FLAG_TRACE,
    FLAG_NO_SHUFFLE,
    FLAG_SEED,
    FLAG_VALIDATION_SPLIT,
    FLAG_FREEZE,
    FLAG_PLOT,
    FLAG_TENSORBOARD,
    FLAG_CHECKPOINT_DIR,
    FLAG_CHECKPOINT_STEPS,
    FLAG_PJRT,
    FLAG_WEIGHTS,
    FLAG_BY_NAME,
    FLAG_SKIP_MISMATCH,
    FLAG_NO_ISOLATE,
    FLAG_BATCH_SIZE,
    FLAG_CORES,
    FLAG_NO_MEMORY_CHECK,
    FLAG_THREADS,
    FLAG_PRECISION,
    FLAG_COUNT
} flag_id;

typedef uint64_t flag_set;
#define BIT(id) ((flag_set)1 << (id))

/* Every command takes FLAG_WEIGHTS and those after it. */
#define COMMON_FLAGS (BIT(FLAG_COUNT) - BIT(FLAG_WEIGHTS))

typedef enum {
    VALUE_NONE,
    VALUE_TEXT,
    VALUE_NAMES,  /* Separated by commas. */
    VALUE_CHOICE, /* One of the words that bars separate in the placeholder. */
    VALUE_WHOLE,  /* From low to high. */
    VALUE_REAL    /* Likewise. */
} value_kind;

typedef struct {
    const char *name, *placeholder, *help;
    value_kind kind;
    uint64_t low, high; /* A real number has no upper limit if high is 0. */
} flag;

extern const flag flags[FLAG_COUNT];

#endif
