/* Writes the compile settings and the optimizer's variables as Keras 2 or 3 does. */
#include <strings.h>

#include "base/array.h"
#include "base/options.h"
#include "formats/compose.h"

static bool is_rmsprop(const tpk_optimizer_options *options) {
    return strcasecmp(options->name, "rmsprop") == 0;
}

static bool is_legacy(const tpk_optimizer_options *options) {
    return is_rmsprop(options) && options->variant == TPK_RMSPROP_KERAS_LEGACY;
}

static double learning_rate(const tpk_optimizer_options *options) {
    return double_or(options->learning_rate, is_rmsprop(options) ? 0.001 : 0.01);
}

static config *compose_optimizer(composer *self, const tpk_optimizer_options *options) {
    config_builder *builder = &self->builder;
    const char *class_name = is_rmsprop(options) ? "RMSprop" : "SGD";
    config *settings = tpk_config_new(builder, CONFIG_OBJECT);
    tpk_config_set(builder, settings, "name", tpk_config_string(builder, class_name));
    tpk_config_set(builder, settings, "learning_rate", tpk_config_real(builder, learning_rate(options)));
    tpk_config_set(builder, settings, "momentum", tpk_config_real(builder, options->momentum.value));
    if (is_rmsprop(options)) {
        const double epsilon =
            double_or(options->epsilon, options->variant == TPK_RMSPROP_TF_TRAIN ? 1e-10 : 1e-7);
        tpk_config_set(builder, settings, "rho", tpk_config_real(builder, double_or(options->rho, 0.9)));
        tpk_config_set(builder, settings, "epsilon", tpk_config_real(builder, epsilon));
    }
    if (self->target.keras == 2 && !is_legacy(options)) {
        tpk_config_set(builder, settings, "is_legacy_optimizer", tpk_config_bool(builder, false));
        class_name = is_rmsprop(options) ? "Custom>RMSprop" : "Custom>SGD"; /* As tf_keras names them. */
    }
    if (self->target.keras == 3 && is_legacy(options) && options->momentum.value == 0)
        tpk_note(&self->refused,
                 "the optimizer is the legacy RMSprop, which adds epsilon outside the square root; "
                 "Keras 3's adds it inside; save without the optimizer, or for Keras 2");
    return tpk_compose_object(self, "keras.optimizers", class_name, settings);
}

/* Keras 3 cannot read the short name from an .h5. */
static config *compose_measure(composer *self, const char *name) {
    const bool spell_out = self->target.keras == 3 && self->target.container == CONTAINER_H5;
    return tpk_config_string(&self->builder, spell_out && text_is(name, "mse") ? "mean_squared_error" : name);
}

static config *compose_metrics(composer *self, const training_spec *training) {
    config *list = tpk_config_new(&self->builder, CONFIG_LIST);
    for (size_t i = 0; i < training->metric_count; i++)
        tpk_config_append(list, compose_measure(self, training->metrics[i]));
    return list;
}

config *tpk_compose_training(composer *self, const model_spec *model, const training_spec *training) {
    config_builder *builder = &self->builder;
    config *settings = tpk_config_new(builder, CONFIG_OBJECT);
    tpk_config_set(builder, settings, "loss",
                   training->loss ? compose_measure(self, training->loss)
                                  : tpk_config_new(builder, CONFIG_NULL));
    config *metrics = tpk_config_new(builder, training->metric_count ? CONFIG_LIST : CONFIG_NULL);
    for (int i = 0; training->metric_count && i < model->output_count; i++)
        if (model->output_count == 1)
            metrics = compose_metrics(self, training);
        else
            tpk_config_append(metrics, compose_metrics(self, training));
    tpk_config_set(builder, settings, "metrics", metrics);
    tpk_config_set(builder, settings, "weighted_metrics", tpk_config_new(builder, CONFIG_NULL));
    tpk_config_set(builder, settings, "loss_weights", tpk_config_new(builder, CONFIG_NULL));
    /* Keras cannot load compile settings without an optimizer, so its own default stands in. */
    const tpk_optimizer_options *options =
        training->optimizer.name ? &training->optimizer : &(tpk_optimizer_options){.name = "rmsprop"};
    tpk_config_set(builder, settings,
                   self->target.container == CONTAINER_KERAS ? "optimizer" : "optimizer_config",
                   compose_optimizer(self, options));
    return settings;
}

/* Layers in different nested models may have the same name, so the position makes a variable's unique. */
static tpk_status add_variable(composer *self, stored_layer *state, const char *name,
                               stored_weight variable) {
    arena *memory = self->builder.memory;
    variable.name = self->target.container == CONTAINER_H5
                        ? tpk_arena_format(memory, "optimizer/%s_%zu%s", name, state->weight_count,
                                           self->target.keras == 2 ? ":0" : "")
                        : tpk_arena_format(memory, "%zu", state->weight_count);
    state->weights = tpk_arena_grow(memory, state->weights, state->weight_count, sizeof *state->weights);
    if (!state->weights || !variable.name || (!variable.values && !variable.integers))
        return TPK_OUT_OF_MEMORY();
    state->weights[state->weight_count++] = variable;
    return TPK_OK;
}

static tpk_status add_scalars(composer *self, const training_spec *training, stored_layer *state) {
    int64_t *iterations = tpk_arena_allocate(self->builder.memory, 1, sizeof *iterations);
    float *rate = tpk_arena_allocate(self->builder.memory, 1, sizeof *rate);
    if (!iterations || !rate)
        return TPK_OUT_OF_MEMORY();
    *iterations = training->iterations;
    *rate = (float)learning_rate(&training->optimizer);
    TPK_TRY(add_variable(self, state, "iteration", (stored_weight){.integers = iterations}));
    return self->target.keras == 3
               ? add_variable(self, state, "learning_rate", (stored_weight){.values = rate})
               : TPK_OK;
}

/* State that the model lacks is that of a fresh optimizer, all `start`. */
static tpk_status add_slot(composer *self, stored_layer *state, const char *name, tpk_shape shape,
                           const float *values, float start) {
    if (!values) {
        const int64_t count = tpk_shape_elements(&shape);
        float *fresh = tpk_arena_allocate(self->builder.memory, (size_t)count, sizeof *fresh);
        for (int64_t i = 0; fresh && i < count; i++)
            fresh[i] = start;
        values = fresh;
    }
    return add_variable(self, state, name, (stored_weight){.shape = shape, .values = values});
}

tpk_status tpk_compose_state(composer *self, const model_spec *model, const training_spec *training,
                             stored_layer *state) {
    const tpk_optimizer_options *options = training->optimizer.name ? &training->optimizer : NULL;
    state->name = "optimizer";
    if (!options)
        return TPK_OK;
    weight_list weights = {0};
    TPK_TRY(tpk_list_weights(self->builder.memory, model->layers, model->layer_count, true, &weights));
    TPK_TRY(add_scalars(self, training, state));
    for (size_t i = 0; is_rmsprop(options) && i < weights.count; i++) {
        const weight_spec *weight = weights.items[i].weight;
        TPK_TRY(add_slot(self, state, "velocity", weight->shape, weight->velocity,
                         options->variant == TPK_RMSPROP_TF_TRAIN ? 1 : 0));
    }
    /* Keras 2's SGD has momentums even if it uses none. */
    const bool momentums = options->momentum.value > 0 || (!is_rmsprop(options) && self->target.keras == 2);
    for (size_t i = 0; momentums && i < weights.count; i++)
        TPK_TRY(add_slot(self, state, "momentum", weights.items[i].weight->shape,
                         weights.items[i].weight->momentum, 0));
    return TPK_OK;
}
