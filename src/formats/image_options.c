/* The options of the layers on images, between each version of Keras and Keras 3. */
#include "base/sizes.h"
#include "formats/image_dialects.h"
#include "layers/config_marks.h"

typedef struct {
    config_builder *builder;
    const keras_file *file;
    bool has_first, has_last; /* Whether any layer says that its channels are there. */
    bool has_tf1_resizing;
} survey;

static void visit_layers(survey *self, config *value,
                         void (*visit)(survey *self, const char *class_name, config *options)) {
    const char *class_name = class_name_of(value);
    config *options = tpk_config_find(value, "config");
    if (class_name && config_is(options, CONFIG_OBJECT))
        visit(self, tpk_modern_class(class_name), options);
    for (config *item = value->first; item; item = item->next)
        visit_layers(self, item, visit);
}

static void read_data_format(survey *self, const char *class_name, config *options) {
    const char *ordering = tpk_config_get_string(options, "dim_ordering");
    if (text_is(ordering, "th") || text_is(ordering, "tf")) {
        tpk_config_set_string(self->builder, options, "data_format",
                              text_is(ordering, "th") ? "channels_first" : "channels_last");
        tpk_config_remove(options, "dim_ordering");
    }
    const char *format = strstr(class_name, "2D") ? tpk_config_get_string(options, "data_format") : NULL;
    self->has_first |= text_is(format, "channels_first");
    self->has_last |= text_is(format, "channels_last");
}

static config *pair_of(config_builder *builder, const config *first, const config *second) {
    config *pair = tpk_config_new(builder, CONFIG_LIST);
    tpk_config_append(pair, tpk_config_copy(builder, first));
    tpk_config_append(pair, tpk_config_copy(builder, second));
    return pair;
}

/* How many means the file has for the Normalization of that name; 0 unless they are a vector. */
static int64_t count_means(const keras_file *file, const char *name) {
    for (size_t i = 0; i < file->layer_count; i++) {
        const stored_layer *group = &file->layers[i];
        if (text_is(name, group->name) && group->weight_count > 0 && group->weights->shape.rank == 1)
            return group->weights->shape.dims[0];
    }
    return 0;
}

/* Keras 2 gives open sizes to a Sequential that starts with an adapted Normalization. The means tell one. */
static void size_adapted_input(const survey *self, const config *layers) {
    const config *input = config_is(layers, CONFIG_LIST) ? layers->first : NULL;
    const config *first = input ? input->next : NULL;
    if (!has_class(first, "Normalization"))
        return;
    const config *options = tpk_config_get(first, "config"), *axes = tpk_config_get(options, "axis");
    const config *shape = setting_of(input, "batch_input_shape");
    const int64_t means = count_means(self->file, tpk_config_get_string(options, "name"));
    if (!config_is(shape, CONFIG_LIST) || config_count(axes) != 1 || means == 0)
        return;
    int64_t axis = axes->first->integer + (axes->first->integer < 0 ? config_count(shape) : 0);
    for (config *size = shape->first; size && axis >= 0; size = size->next)
        if (axis-- == 0 && size->kind == CONFIG_NULL)
            *size = (config){CONFIG_INTEGER, means, (double)means, .next = size->next};
}

static void settle_layer(survey *self, const char *class_name, config *options) {
    config_builder *builder = self->builder;
    if (tpk_config_get(options, "nb_row") && tpk_config_get(options, "nb_col")) {
        const config *height = tpk_config_remove(options, "nb_row");
        const config *width = tpk_config_remove(options, "nb_col");
        tpk_config_set(builder, options, "kernel_size", pair_of(builder, height, width));
    }
    if (text_is(class_name, "Sequential"))
        size_adapted_input(self, tpk_config_get(options, "layers"));
    const config *sides = tpk_config_get(options, "padding");
    if (text_is(class_name, "ZeroPadding2D") && config_is(sides, CONFIG_LIST) && config_count(sides) == 4)
        tpk_config_set(builder, options, "padding",
                       pair_of(builder, pair_of(builder, sides->first, sides->first->next),
                               pair_of(builder, sides->first->next->next, sides->last)));
    /* Some versions saved no format for these, and took it from the user's settings, as the others did. */
    if (self->has_first && !self->has_last && !tpk_config_get(options, "data_format") &&
        tpk_is_among(" ZeroPadding2D Cropping2D UpSampling2D SpatialDropout2D ", class_name))
        tpk_config_set_string(self->builder, options, "data_format", "channels_first");
    if (self->has_tf1_resizing && text_is(class_name, "UpSampling2D") &&
        text_is(tpk_config_get_string(options, "interpolation"), "bilinear"))
        tpk_config_set_string(self->builder, options, "interpolation", TF1_BILINEAR);
}

void tpk_settle_image_options(config_builder *builder, config *model, const keras_file *file) {
    const char *version =
        file->keras_version ? file->keras_version : tpk_config_get_string(model, "keras_version");
    survey self = {builder, file,
                   .has_tf1_resizing =
                       version && !strstr(version, "-tf") && tpk_keras_version(file, model) < KERAS_2_4};
    visit_layers(&self, model, read_data_format);
    visit_layers(&self, model, settle_layer);
}

/* Values that one Keras lacks. */
static const struct {
    int keras;
    const char *classes, *key, *values;
} lacking[] = {
    {2, " UpSampling2D ", "interpolation", " " TF1_BILINEAR " "},
    {3, " UpSampling2D Resizing ", "interpolation", " " TF1_BILINEAR " gaussian mitchellcubic "},
    {2, " ZeroPadding1D Resizing CenterCrop" AUGMENTATION_CLASSES, "data_format", " channels_first "},
    {3, " SeparableConv1D ", "padding", " causal "},
};

void tpk_write_image_options(const layer_spec *layer, int keras, config *written, notes *refused) {
    for (size_t i = 0; i < TPK_COUNT(lacking); i++) {
        const char *value = tpk_config_get_string(written, lacking[i].key);
        if (lacking[i].keras != keras || !value || !tpk_is_among(lacking[i].classes, layer->class_name))
            continue;
        if (tpk_is_among(lacking[i].values, value))
            tpk_note(refused, "layer \"%s\": Keras %d's %s has no %s %s", layer->name, keras,
                     layer->class_name, lacking[i].key, value);
        if (text_is(lacking[i].key, "data_format"))
            tpk_config_remove(written, "data_format");
    }
    if (keras == 3 && text_is(layer->class_name, "RandomCrop"))
        tpk_note(refused,
                 "layer \"%s\": outside training Keras 3's RandomCrop does not resize, as Keras 2's does",
                 layer->name);
}
