/* tpukeras convert. */
#include "command.h"
#include "saving.h"

static outcome run(session *self) {
    const char *path = self->given.operands[1];
    TRY(check_model_destination(self, path));
    TRY(open_model(self, RESTORE_SETTINGS | EXPECT_WEIGHTS));
    return save_model(self, path);
}

const command convert_command = {
    .name = "convert",
    .purpose = "Save a model in another of Keras's formats",
    .details = "OUT ends with .h5, .hdf5, .keras or .weights.h5.\n",
    .rules = {.operands = {"IN", "OUT"}, .optional = BIT(FLAG_KERAS) | BIT(FLAG_NO_OPTIMIZER)},
    .run = run,
};
