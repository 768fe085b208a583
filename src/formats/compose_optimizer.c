/* Writes an optimizer's config and its variables as Keras 2 or 3 does. */
#include "base/array.h"
#include "base/options.h"
#include "formats/compose.h"
#include "formats/dialect.h"
#include "formats/optimizer_state.h"

/* An optimizer in the terms that the target has. */
typedef struct {
    optimizer base;
    bool legacy;
    double rate;                   /* The constant rate, or the schedule's first. */
    const char *schedule_class;    /* NULL if the rate is constant. */
    tpk_schedule_options schedule; /* The rates in it are yet to be scaled. */
    double scale;
    bool loses_schedule;
} saved_optimizer;

/* Of Keras's schedules only CosineDecay warms up, and it is constant afterwards if its alpha is 1. Only
 * legacy optimizers have `decay`, which is InverseTimeDecay with one step. */
static void express_schedule(saved_optimizer *self, const training_spec *training) {
    const rate_schedule *own = self->base.schedule;
    tpk_schedule_options *schedule = &self->schedule;
    const double decay = self->legacy ? 0 : self->base.options.decay;
    const bool warms_up = schedule->warmup_steps > 0 || schedule->warmup_target.is_set;
    self->schedule_class = own->class->class_name;
    if (tpk_schedule_is_constant(own)) {
        *schedule = (tpk_schedule_options){.decay_steps = 1, .decay_rate = TPK_SET(decay)};
        self->schedule_class = decay > 0 ? "InverseTimeDecay" : NULL;
        return;
    }
    if (warms_up && !self->schedule_class) {
        self->schedule_class = "CosineDecay";
        schedule->decay_steps = 1;
        schedule->alpha = 1;
    }
    if (!self->schedule_class || decay > 0 || (warms_up && !text_is(self->schedule_class, "CosineDecay"))) {
        self->rate = tpk_optimizer_rate(&self->base, training->iterations, 1) /
                     (1 + decay * (double)training->iterations);
        self->schedule_class = NULL;
        self->loses_schedule = true;
    } else if (warms_up && !schedule->warmup_target.is_set) {
        schedule->warmup_target = (tpk_optional_double){self->rate, true};
        self->rate = 0;
    }
}

/* Keras cannot load compile settings without an optimizer, so its own default stands in for none. */
static tpk_status translate(composer *self, const training_spec *training, saved_optimizer *made) {
    tpk_optimizer_options options = training->optimizer;
    options.struct_size = sizeof options;
    *made = (saved_optimizer){.scale = options.scale_with_replicas ? (double)training->replicas : 1};
    TPK_TRY(tpk_read_optimizer(options.name ? &options : NULL, self->builder.memory, &made->base));
    made->legacy = self->target.keras == 2 && tpk_has_legacy_epsilon(&options);
    made->rate = made->base.options.learning_rate.value;
    made->schedule = made->base.schedule->options;
    express_schedule(made, training);
    made->rate *= made->scale;
    return TPK_OK;
}

static config *compose_rate(composer *self, const saved_optimizer *saved) {
    config_builder *builder = &self->builder;
    const schedule_class *class = tpk_find_keras_schedule(saved->schedule_class);
    if (!class)
        return tpk_config_real(builder, saved->rate);
    tpk_schedule_options schedule = saved->schedule;
    schedule.warmup_target.value *= saved->scale;
    schedule.end_learning_rate.value *= saved->scale;
    config *settings = tpk_config_new(builder, CONFIG_OBJECT);
    if (tpk_schedule_has_initial_rate(class))
        tpk_config_set(builder, settings, "initial_learning_rate", tpk_config_real(builder, saved->rate));
    tpk_write_settings(tpk_schedule_settings(class), &schedule, settings, builder);
    const config *values = tpk_config_get(settings, "values");
    for (config *value = values ? values->first : NULL; value; value = value->next)
        value->real *= saved->scale;
    config *object = tpk_compose_object(self, NULL, class->class_name, settings);
    if (self->target.keras == 3)
        tpk_config_set_string(builder, object, "module", "keras.optimizers.schedules");
    return object;
}

static void note_differences(composer *self, const saved_optimizer *saved) {
    const tpk_optimizer_options *options = &saved->base.options;
    const char *name = saved->base.class->class_name;
    if (self->target.keras == 3 && tpk_has_legacy_epsilon(options))
        tpk_note(&self->refused,
                 "the optimizer is the legacy %s, which adds epsilon outside the square root; "
                 "Keras 3's adds it inside; save without the optimizer, or for Keras 2",
                 name);
    if (self->target.keras == 2 && options->gradient_accumulation_steps > 0)
        tpk_note(&self->refused, "the optimizer has gradient_accumulation_steps, which Keras 2 lacks; "
                                 "save without the optimizer, or for Keras 3");
    if (saved->legacy && options->weight_decay.value > 0)
        tpk_note(&self->refused, "the legacy %s has no weight_decay; save without the optimizer", name);
    if (saved->loses_schedule)
        tpk_warn(false,
                 "Keras has no such schedule as this \"%s\", so the file has the present rate, %g; after "
                 "loading it, amend the optimizer with the schedule to go on",
                 saved->base.schedule->class->name, saved->rate);
}

config *tpk_compose_optimizer(composer *self, const training_spec *training) {
    config_builder *builder = &self->builder;
    saved_optimizer saved;
    if (translate(self, training, &saved) != TPK_OK) {
        builder->failed = true;
        return NULL;
    }
    note_differences(self, &saved);
    const char *class_name = saved.base.class->class_name;
    config *settings = tpk_config_new(builder, CONFIG_OBJECT);
    tpk_config_set_string(builder, settings, "name", class_name);
    tpk_write_settings(tpk_optimizer_settings(saved.base.class), &saved.base.options, settings, builder);
    tpk_config_set(builder, settings, "learning_rate", compose_rate(self, &saved));
    tpk_config_remove(settings, saved.legacy ? "weight_decay" : "decay");
    if (self->target.keras == 2 && !saved.legacy) {
        tpk_config_set_bool(builder, settings, "is_legacy_optimizer", false);
        class_name = tpk_arena_format(builder->memory, "Custom>%s", class_name); /* As tf_keras names them. */
        builder->failed |= !class_name;
    }
    return class_name ? tpk_compose_object(self, "keras.optimizers", class_name, settings) : NULL;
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

static tpk_status add_scalars(composer *self, const saved_optimizer *saved, int64_t steps,
                              stored_layer *state) {
    int64_t *iterations = tpk_arena_allocate(self->builder.memory, 1, sizeof *iterations);
    float *rate = tpk_arena_allocate(self->builder.memory, 1, sizeof *rate);
    if (!iterations || !rate)
        return TPK_OUT_OF_MEMORY();
    *iterations = steps;
    *rate = (float)saved->rate;
    TPK_TRY(add_variable(self, state, "iteration", (stored_weight){.integers = iterations}));
    return self->target.keras == 3 && !saved->schedule_class
               ? add_variable(self, state, "learning_rate", (stored_weight){.values = rate})
               : TPK_OK;
}

/* State that the model lacks is that of a fresh optimizer, all `start`. */
static tpk_status add_slot(composer *self, stored_layer *state, const placed_state *slot, float start) {
    const weight_spec *weight = slot->place.weight;
    const float *values = slot->used ? weight->slots[slot->kind] : NULL;
    if (!values) {
        const int64_t count = tpk_shape_elements(&weight->shape);
        float *fresh = tpk_arena_allocate(self->builder.memory, (size_t)count, sizeof *fresh);
        for (int64_t i = 0; fresh && i < count; i++)
            fresh[i] = start;
        values = fresh;
    }
    return add_variable(self, state, slot->name, (stored_weight){.shape = weight->shape, .values = values});
}

tpk_status tpk_compose_state(composer *self, const model_spec *model, const training_spec *training,
                             stored_layer *state) {
    state->name = "optimizer";
    if (!training->optimizer.name)
        return TPK_OK;
    saved_optimizer saved;
    weight_list weights = {0};
    state_list slots;
    TPK_TRY(translate(self, training, &saved));
    TPK_TRY(tpk_list_weights(self->builder.memory, model->layers, model->layer_count, true, &weights));
    /* Keras 2's SGD has momentums even if it uses none. */
    const bool with_unused = self->target.keras == 2 && text_is(saved.base.class->name, "sgd");
    TPK_TRY(tpk_list_state(self->builder.memory, &saved.base, weights, saved.legacy, with_unused, &slots));
    TPK_TRY(add_scalars(self, &saved, training->iterations, state));
    for (const placed_state *slot = slots.items; slot < slots.items + slots.count; slot++)
        TPK_TRY(add_slot(self, state, slot, saved.base.slots[slot->kind].initial_value));
    return TPK_OK;
}
