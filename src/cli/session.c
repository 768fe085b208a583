/* Loading the model and the arrays that a command's arguments name. */
#include "session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "array_files.h"

outcome apply_flags(const session *self) {
    const arguments *given = &self->given;
    const tpk_optimizer_options optimizer = {
        .struct_size = sizeof optimizer,
        .name = flag_text(given, FLAG_OPTIMIZER),
        .learning_rate = {given->of[FLAG_LEARNING_RATE].real, has_flag(given, FLAG_LEARNING_RATE)},
        .momentum = {given->of[FLAG_MOMENTUM].real, has_flag(given, FLAG_MOMENTUM)},
    };
    const bool changed = optimizer.name || optimizer.learning_rate.is_set || optimizer.momentum.is_set;
    const char *precision = flag_text(given, FLAG_PRECISION);
    const tpk_loss_options *loss =
        TPK_OPTS(loss, .name = flag_text(given, FLAG_LOSS), .from_logits = has_flag(given, FLAG_FROM_LOGITS));
    if (loss->from_logits && !loss->name && !has_flag(given, FLAG_CSV))
        return MISUSE("--from-logits needs --loss");
    tpk_strategy *strategy = NULL;
    if (has_flag(given, FLAG_TPU) || has_flag(given, FLAG_CORES) || has_flag(given, FLAG_PJRT))
        TRY(check(tpk_strategy_new(TPK_OPTS(strategy, .tpu = flag_text(given, FLAG_TPU),
                                            .cores = (int64_t)given->of[FLAG_CORES].whole,
                                            .pjrt_plugin = flag_text(given, FLAG_PJRT)),
                                   &strategy)));
    const tpk_compile_options options = {
        .struct_size = sizeof options,
        .amend = true,
        .check_memory = TPK_SET(!self->runs_nothing && !has_flag(given, FLAG_NO_MEMORY_CHECK)),
        .optimizer = changed ? &optimizer : NULL,
        .losses = {&loss, loss->name ? 1 : 0},
        .metrics = {given->of[FLAG_METRICS].items, given->of[FLAG_METRICS].count},
        .strategy = strategy,
        .precision = precision ? precision_named(precision) : TPK_PRECISION_F32,
        .threads = (int32_t)given->of[FLAG_THREADS].whole,
    };
    const outcome result = check(tpk_model_compile(self->model, &options));
    tpk_strategy_free(strategy);
    return result;
}

outcome open_model(session *self, unsigned steps) {
    const arguments *given = &self->given;
    const char *path = given->operands[0], *weights = flag_text(given, FLAG_WEIGHTS);
    const tpk_isolation_options *isolation = has_flag(given, FLAG_NO_ISOLATE) ? NULL : TPK_ISOLATED;
    TRY(check(tpk_model_load(path,
                             TPK_OPTS(load, .compile = TPK_SET((steps & RESTORE_SETTINGS) != 0),
                                      .seed = seed_of(self), .isolation = isolation),
                             &self->model)));
    /* Before the weights, whose file may hold the state of an optimizer that the flags amend. */
    if (steps & APPLY_FLAGS)
        TRY(apply_flags(self));
    if (weights)
        return check(
            tpk_model_load_weights(self->model, weights,
                                   TPK_OPTS(load_weights, .by_name = has_flag(given, FLAG_BY_NAME),
                                            .skip_mismatch = has_flag(given, FLAG_SKIP_MISMATCH),
                                            .include_optimizer = TPK_SET(!has_flag(given, FLAG_OPTIMIZER)),
                                            .isolation = isolation)));
    if ((steps & EXPECT_WEIGHTS) && !tpk_model_has_weights(self->model))
        report("warning", "%s holds only an architecture, so its weights are random; give --weights", path);
    return SUCCEEDED;
}

outcome check_one_each(const session *self, flag_id id, tpk_nodes nodes, const char *role) {
    const size_t count = self->given.of[id].count;
    if (count == nodes.count)
        return SUCCEEDED;
    report("error", "%s is given %zu time%s, but the model has %zu %s%s:", flags[id].name, count,
           count == 1 ? "" : "s", nodes.count, role, nodes.count == 1 ? "" : "s");
    for (size_t i = 0; i < nodes.count; i++)
        fprintf(stderr, "  %s\n", tpk_layer_name(tpk_node_layer(nodes.items[i])));
    return MISUSED;
}

static outcome load_arrays(const session *self, flag_id id, tpk_nodes nodes, array_list *list) {
    const flag_values *paths = &self->given.of[id];
    if (paths->count == 0)
        return SUCCEEDED;
    list->files = calloc(paths->count, sizeof(tpk_npy *));
    list->views = calloc(paths->count, sizeof *list->views);
    if (!list->files || !list->views)
        return FAIL("out of memory");
    for (; list->count < paths->count; list->count++) {
        TRY(load_array(paths->items[list->count], id, nodes.items[list->count], &list->files[list->count]));
        list->views[list->count] = *tpk_npy_array(list->files[list->count]);
    }
    return SUCCEEDED;
}

outcome load_data(session *self, tpk_data *data) {
    TRY(check_one_each(self, FLAG_X, tpk_model_inputs(self->model), "input"));
    if (has_flag(&self->given, FLAG_Y))
        TRY(check_one_each(self, FLAG_Y, tpk_model_outputs(self->model), "output"));
    TRY(load_arrays(self, FLAG_X, tpk_model_inputs(self->model), &self->x));
    TRY(load_arrays(self, FLAG_Y, tpk_model_outputs(self->model), &self->y));
    *data =
        *TPK_DATA(.x = self->x.views, .x_count = self->x.count, .y = self->y.views, .y_count = self->y.count);
    return SUCCEEDED;
}

outcome check_with_loss(tpk_status status) {
    const outcome result = check(status);
    if (needs_optimizer(status))
        report("note", "such a model needs --optimizer, which starts a new one");
    else if (needs_loss(status))
        report("note", "such a model needs --loss");
    return result;
}

static void free_arrays(array_list *list) {
    for (size_t i = 0; i < list->count; i++)
        tpk_npy_free(list->files[i]);
    free(list->files);
    free(list->views);
}

void end_session(session *self) {
    free_arrays(&self->x);
    free_arrays(&self->y);
    tpk_callback_free(self->monitor);
    tpk_model_free(self->model);
    free_arguments(&self->given);
}
