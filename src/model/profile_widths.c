/* Trying other widths: the model is described, changed and built again, without weights. */
#include <string.h>

#include "model/profile.h"
#include "model/shapes.h"
#include "model/spec.h"

/* The share of the matrix unit's work that must be padding for a width to be worth trying. */
static const double NOTABLE_WASTE = 0.05;

/* NULL if the layer has no width. */
static const config *width_option(const config *options) {
    static const char *const keys[] = {"units", "filters", "output_dim"};
    for (size_t i = 0; i < TPK_COUNT(keys); i++)
        if (config_is(tpk_config_get(options, keys[i]), CONFIG_INTEGER))
            return tpk_config_get(options, keys[i]);
    return NULL;
}

/* An output's width is the task's, not a choice. */
static bool is_free_to_change(const tpu_question *question, int64_t width) {
    for (int i = 0; i < question->model->output_count; i++) {
        const tpk_shape *shape = &question->shapes->outputs[i];
        if (shape->dims[shape->rank - 1] == width)
            return false;
    }
    return width % question->tpu.generation->mxu_side != 0;
}

enum { MAX_WIDTHS = 64 };

typedef struct {
    const tpu_question *question;
    /* The profile's layers, which are among the model's and in its order. */
    const tpk_modelled_layer *next, *end;
    int64_t widths[MAX_WIDTHS];
    double wastes[MAX_WIDTHS];
} waste_by_width;

static void add_waste(waste_by_width *self, int64_t width, double waste) {
    int place = 0;
    while (place < MAX_WIDTHS && self->widths[place] != 0 && self->widths[place] != width)
        place++;
    if (place < MAX_WIDTHS) {
        self->widths[place] = width;
        self->wastes[place] += waste;
    }
}

static void find_wastes(waste_by_width *self, const tpk_model *model) {
    for (int i = 0; i < model->layer_count && self->next < self->end; i++) {
        const tpk_layer *layer = model->layers[i];
        const char *slash = strrchr(self->next->name, '/');
        const config *width = width_option(layer->options);
        if (strcmp(slash ? slash + 1 : self->next->name, layer->name) == 0) {
            if (width && is_free_to_change(self->question, width->integer))
                add_waste(self, width->integer, self->next->padded_flops - self->next->flops);
            self->next++;
        }
        if (layer->nested)
            find_wastes(self, layer->nested);
    }
}

int64_t tpk_worst_width(const tpu_question *question, const tpk_profile *profile) {
    waste_by_width self = {question, profile->layers, profile->layers + profile->layer_count, {0}, {0}};
    find_wastes(&self, question->model);
    int worst = 0;
    for (int i = 1; i < MAX_WIDTHS; i++)
        if (self.wastes[i] > self.wastes[worst])
            worst = i;
    return self.wastes[worst] > NOTABLE_WASTE * profile->summary.padded_flops ? self.widths[worst] : 0;
}

static int change_widths(config_builder *builder, model_spec *spec, int64_t old_width, int64_t new_width) {
    int changed = 0;
    for (layer_spec *layer = spec->layers; layer < spec->layers + spec->layer_count; layer++) {
        const config *width = width_option(layer->options);
        if (layer->nested)
            changed += change_widths(builder, layer->nested, old_width, new_width);
        if (!width || width->integer != old_width)
            continue;
        config *options = tpk_config_copy(builder, layer->options);
        tpk_config_set(builder, options, width->key, tpk_config_integer(builder, new_width));
        layer->options = options;
        changed++;
    }
    return changed;
}

static tpk_status rebuild_with_width(const tpk_model *model, paired_spec *paired, int64_t old_width,
                                     int64_t new_width, int *layers, tpk_model **rebuilt) {
    config_builder builder = {paired->memory, false};
    notes unsupported = {0};
    TPK_TRY(tpk_describe_model(model, paired));
    *layers = change_widths(&builder, paired->spec, old_width, new_width);
    if (builder.failed)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(tpk_check_spec(paired, &unsupported));
    if (unsupported.count > 0)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "the model cannot be built again:%s", unsupported.text);
    return tpk_rebuild_model(paired, 0, rebuilt);
}

tpk_status tpk_ask_with_width(const tpu_question *question, int64_t old_width, int64_t new_width, int *layers,
                              tpu_answer *answer) {
    arena memory = {0};
    tpk_model *rebuilt = NULL;
    tpk_status status = rebuild_with_width(question->model, &(paired_spec){.memory = &memory}, old_width,
                                           new_width, layers, &rebuilt);
    tpu_question other = *question;
    other.model = rebuilt;
    if (status == TPK_OK)
        status = tpk_ask_tpu(&other, NULL, answer);
    tpk_model_free(rebuilt);
    tpk_arena_clear(&memory);
    return status;
}
