/* The flags of all the commands. */
#include "flags.h"

#include "tpukeras/model.h"

const flag flags[FLAG_COUNT] = {
    [FLAG_X] = {"--x", "X.npy", "The rows of an input; one for each, in order", VALUE_TEXT, 0, 0},
    [FLAG_Y] = {"--y", "Y.npy", "The targets of an output; one for each, in order", VALUE_TEXT, 0, 0},
    [FLAG_OUT] = {"--out", "FILE", "Where to write the result", VALUE_TEXT, 0, 0},
    [FLAG_JSON] = {"--json", "", "Print JSON", VALUE_NONE, 0, 0},
    [FLAG_DOT] = {"--dot", "", "Print a Graphviz graph", VALUE_NONE, 0, 0},
    [FLAG_KERAS] = {"--keras", "2|3", "Whose dialect an .h5 is written in (2)", VALUE_CHOICE, 0, 0},
    [FLAG_LOSS] = {"--loss", "NAME", "In place of the model's loss", VALUE_TEXT, 0, 0},
    [FLAG_FROM_LOGITS] = {"--from-logits", "", "That loss takes logits, not probabilities", VALUE_NONE, 0, 0},
    [FLAG_METRICS] = {"--metrics", "NAME,...", "In place of the model's metrics", VALUE_NAMES, 0, 0},
    [FLAG_OPTIMIZER] = {"--optimizer", "NAME", "A new optimizer in place of the model's", VALUE_TEXT, 0, 0},
    [FLAG_LEARNING_RATE] = {"--learning-rate", "R", "In place of the optimizer's rate", VALUE_REAL, 0, 0},
    [FLAG_MOMENTUM] = {"--momentum", "M", "In place of the optimizer's momentum", VALUE_REAL, 0, 1},
    [FLAG_EPOCHS] = {"--epochs", "N", "Passes over the rows (1)", VALUE_WHOLE, 1, INT32_MAX},
    [FLAG_NO_SHUFFLE] = {"--no-shuffle", "", "Keep the rows in order", VALUE_NONE, 0, 0},
    [FLAG_SEED] = {"--seed", "S", "For shuffling and random weights (1)", VALUE_WHOLE, 0, UINT64_MAX},
    [FLAG_VALIDATION_SPLIT] = {"--validation-split", "F", "Hold out this share of the rows, from the end",
                               VALUE_REAL, 0, 1},
    [FLAG_FREEZE] = {"--freeze", "LAYER", "Do not train this layer; may be repeated", VALUE_TEXT, 0, 0},
    [FLAG_WEIGHTS] = {"--weights", "FILE", "Load these weights into the model", VALUE_TEXT, 0, 0},
    [FLAG_NO_OPTIMIZER] = {"--no-optimizer", "", "Save no compile settings or optimizer state", VALUE_NONE, 0,
                           0},
    [FLAG_BY_NAME] = {"--by-name", "", "Match the layers of --weights by name", VALUE_NONE, 0, 0},
    [FLAG_SKIP_MISMATCH] = {"--skip-mismatch", "", "Leave out layers whose weights do not fit", VALUE_NONE, 0,
                            0},
    [FLAG_NO_ISOLATE] = {"--no-isolate", "", "Parse files in this process, not in a child", VALUE_NONE, 0, 0},
    [FLAG_BATCH_SIZE] = {"--batch-size", "N", "Rows in a step, over all cores (the model's, or 32)",
                         VALUE_WHOLE, 1, INT32_MAX},
    [FLAG_CORES] = {"--cores", "N", "Emulated TPU cores (1)", VALUE_WHOLE, 1, TPK_MAX_CORES},
    [FLAG_THREADS] = {"--threads", "N", "Host threads (all available)", VALUE_WHOLE, 1, TPK_MAX_THREADS},
    [FLAG_PRECISION] = {"--precision", "f32|bf16|mixed_bf16", "Of products, or of activations too (f32)",
                        VALUE_CHOICE, 0, 0},
};
