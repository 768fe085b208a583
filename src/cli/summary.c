/* tpukeras summary. */
#include "summary.h"

#include <inttypes.h>

#include "command.h"

void print_dimensions(const tpk_node *node, const char *unknown) {
    const tpk_shape shape = tpk_node_shape(node);
    for (int i = 0; i < shape.rank; i++) {
        fputs(i ? ", " : "", stdout);
        if (shape.dims[i] == TPK_ANY)
            fputs(unknown, stdout);
        else
            printf("%" PRId64, shape.dims[i]);
    }
}

static outcome run(session *self) {
    const bool json = has_flag(&self->given, FLAG_JSON), dot = has_flag(&self->given, FLAG_DOT);
    if (json && dot)
        return MISUSE("give --json or --dot, not both");
    TRY(open_model(self, 0));
    if (json)
        print_model_json(self->model);
    else if (dot)
        print_model_dot(self->model);
    else
        return check(tpk_model_summary(self->model, stdout));
    return SUCCEEDED;
}

const command summary_command = {
    .name = "summary",
    .purpose = "Print a model's layers, shapes and parameter counts",
    .details = "--json and --dot also show the layers of nested models.\n",
    .rules = {.operands = {"MODEL"}, .optional = BIT(FLAG_JSON) | BIT(FLAG_DOT)},
    .run = run,
};
