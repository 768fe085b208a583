/* Writes the compile settings as Keras 2 or 3 does. */
#include "formats/compose.h"
#include "formats/dialect.h"
#include "training/measures.h"

static bool is_plain(const config *settings) {
    return !settings || !settings->first;
}

static config *compose_loss(composer *self, const tpk_loss_options *loss) {
    config_builder *builder = &self->builder;
    if (!loss)
        return tpk_config_new(builder, CONFIG_NULL);
    /* As with Keras's own files, whoever loads this must supply the function. The prefix keeps its name from
     * being taken for one of Keras's. */
    if (loss->function) {
        const char *name = tpk_arena_format(builder->memory, "Custom>%s", loss->name);
        builder->failed |= !name;
        return tpk_config_string(builder, name ? name : "");
    }
    const measure_class *class = tpk_find_measure(loss->name, true);
    config *settings = tpk_config_new(builder, CONFIG_OBJECT);
    tpk_write_settings(tpk_measure_settings(class), loss, settings, builder);
    return is_plain(settings) ? tpk_config_string(builder, class->name)
                              : tpk_compose_object(self, "keras.losses", class->class_name, settings);
}

/* NULL if Keras has no such metric. "accuracy" is saved as what it came to, since Keras 2 takes the plain
 * word in a file for categorical accuracy whatever the loss. Nor does it put an output's name before a saved
 * one. */
static config *compose_metric(composer *self, const tpk_metric_options *metric, settled_metric settled) {
    config_builder *builder = &self->builder;
    const char *label = self->target.keras == 2 ? settled.reported_name
                        : metric->label         ? metric->label
                                                : metric->name;
    const measure_class *class = metric->function ? NULL : tpk_find_measure(settled.name, false);
    if (!class || text_is(class->name, "huber")) {
        tpk_warn(false, "the metric \"%s\" is not one of Keras's, and is left out of the file", label);
        return NULL;
    }
    config *settings = tpk_config_new(builder, CONFIG_OBJECT);
    tpk_config_set_string(builder, settings, "name", label);
    tpk_write_settings(tpk_measure_settings(class), metric, settings, builder);
    return tpk_compose_object(self, "keras.metrics", class->class_name, settings);
}

/* A list with an item for each output, or the item itself if there is one output. */
static config *add_for_output(config *list, config *item, const model_spec *model) {
    if (model->output_count == 1)
        return item;
    tpk_config_append(list, item);
    return list;
}

static config *compose_metrics(composer *self, const model_spec *model, const training_spec *training,
                               bool weighted) {
    config *all = tpk_config_new(&self->builder, CONFIG_LIST);
    bool any = false;
    for (int output = 0; output < model->output_count; output++) {
        config *own = tpk_config_new(&self->builder, CONFIG_LIST);
        for (size_t i = 0; i < training->metrics.count; i++) {
            const tpk_metric_options *metric = training->metrics.items[i];
            if (metric->output.value == output && metric->weighted == weighted)
                tpk_config_append(own, compose_metric(self, metric, training->settled[i]));
        }
        any |= !is_plain(own);
        all = add_for_output(all, own, model);
    }
    return any ? all : tpk_config_new(&self->builder, CONFIG_NULL);
}

config *tpk_compose_training(composer *self, const model_spec *model, const training_spec *training) {
    config_builder *builder = &self->builder;
    config *losses = tpk_config_new(builder, training->losses.count ? CONFIG_LIST : CONFIG_NULL);
    config *weights = tpk_config_new(builder, training->loss_weights.count ? CONFIG_LIST : CONFIG_NULL);
    for (size_t i = 0; i < training->losses.count; i++)
        losses = add_for_output(losses, compose_loss(self, training->losses.items[i]), model);
    for (size_t i = 0; i < training->loss_weights.count; i++)
        weights = add_for_output(weights, tpk_config_real(builder, training->loss_weights.items[i]), model);
    config *settings = tpk_config_new(builder, CONFIG_OBJECT);
    tpk_config_set(builder, settings, "loss", losses);
    tpk_config_set(builder, settings, "metrics", compose_metrics(self, model, training, false));
    tpk_config_set(builder, settings, "weighted_metrics", compose_metrics(self, model, training, true));
    tpk_config_set(builder, settings, "loss_weights", weights);
    tpk_config_set(builder, settings,
                   self->target.container == CONTAINER_KERAS ? "optimizer" : "optimizer_config",
                   tpk_compose_optimizer(self, training));
    return settings;
}
