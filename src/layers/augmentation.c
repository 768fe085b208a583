/* Keras's random augmentations of images, as a file may hold them. They do what they do outside training, and
 * refuse a training step. */
#include "layers/classes.h"
#include "layers/resizing.h"

typedef struct {
    size_t struct_size;
    const char *name;
    int64_t height, width;
    const char *data_format;
} tpk_augmentation_options;

static const option_field fields[] = {
    IGNORED_FIELD("seed"),        IGNORED_FIELD("data_format"),         IGNORED_FIELD("mode"),
    IGNORED_FIELD("factor"),      IGNORED_FIELD("height_factor"),       IGNORED_FIELD("width_factor"),
    IGNORED_FIELD("fill_mode"),   IGNORED_FIELD("fill_value"),          IGNORED_FIELD("interpolation"),
    IGNORED_FIELD("value_range"), IGNORED_FIELD("bounding_box_format"), {.key = NULL}};

static void pass_on(const layer_call *call) {
    call->outputs[0] = call->inputs[0];
    if (call->training)
        tpk_ir_fail(graph_of(call->inputs[0])->module, TPK_ERROR_UNSUPPORTED,
                    "random augmentation is not supported: the model can predict and be evaluated, but not "
                    "be trained");
}

#define AUGMENTATION(keras_name, snake_name)                                                   \
    {                                                                                          \
        .class_name = (keras_name), .default_name = (snake_name), LAYER_OPTIONS(augmentation), \
        .fields = fields, .trace = pass_on                                                     \
    }

static const layer_class unchanging[] = {AUGMENTATION("RandomBrightness", "random_brightness"),
                                         AUGMENTATION("RandomContrast", "random_contrast"),
                                         AUGMENTATION("RandomFlip", "random_flip"),
                                         AUGMENTATION("RandomRotation", "random_rotation"),
                                         AUGMENTATION("RandomTranslation", "random_translation"),
                                         AUGMENTATION("RandomZoom", "random_zoom")};

static const option_field crop_fields[] = {FIELD(augmentation, height, FIELD_SIZE),
                                           FIELD(augmentation, width, FIELD_SIZE),
                                           DATA_FORMAT_FIELD(augmentation),
                                           IGNORED_FIELD("seed"),
                                           KERAS_2_MEANING_FIELD,
                                           {.key = NULL}};

static tpk_status configure_crop(tpk_layer *layer) {
    const tpk_augmentation_options *given = layer->given;
    image_target *self = layer->settings;
    *self = (image_target){.length = {given->height, given->width}};
    if (!has_keras2_meaning(layer))
        return TPK_FAIL(
            TPK_ERROR_UNSUPPORTED,
            "Keras 3's is not supported: outside training it does not give the size that it declares");
    return tpk_read_layout(layer, given->data_format, &self->layout);
}

static void trace_crop(const layer_call *call) {
    const image_target *self = call->layer->settings;
    pass_on(call);
    ir_value *image = tpk_trace_to_image(self->layout, call->inputs[0]);
    if (!call->training)
        call->outputs[0] = tpk_trace_from_image(self->layout, tpk_trace_cropped_resize(self, image));
}

static const layer_class crop_class = {.class_name = "RandomCrop",
                                       .default_name = "random_crop",
                                       LAYER_OPTIONS(augmentation),
                                       .settings_size = sizeof(image_target),
                                       .fields = crop_fields,
                                       .configure = configure_crop,
                                       .build = tpk_build_target,
                                       .trace = trace_crop};

const layer_class *const tpk_augmentation_classes[] = {
    &unchanging[0], &unchanging[1], &unchanging[2], &unchanging[3],
    &unchanging[4], &unchanging[5], &crop_class,    NULL};
