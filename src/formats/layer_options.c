/* A layer's config, between each version's keys and values and Keras 3's. */
#include "base/sizes.h"
#include "formats/image_dialects.h"
#include "layers/config_marks.h"

typedef struct {
    const char *old, *modern;
} renaming;

static const renaming classes[] = {
    {"Model", "Functional"},
    {"Convolution1D", "Conv1D"},
    {"Convolution2D", "Conv2D"},
    {"Convolution3D", "Conv3D"},
    {"AtrousConvolution1D", "Conv1D"},
    {"AtrousConvolution2D", "Conv2D"},
    {"Deconvolution2D", "Conv2DTranspose"},
    {"SeparableConvolution2D", "SeparableConv2D"},
    {"CuDNNLSTM", "LSTM"},
    {"CuDNNGRU", "GRU"},
    {"BatchNormalizationV1", "BatchNormalization"},
    {"BatchNormalizationV2", "BatchNormalization"},
};

/* Of initializers, regularizers and constraints. */
static const renaming objects[] = {
    {"zero", "zeros"},
    {"one", "ones"},
    {"normal", "random_normal"},
    {"OrthogonalInitializer", "Orthogonal"},
    {"WeightRegularizer", "L1L2"},
    {"ActivityRegularizer", "L1L2"},
    {"L1L2Regularizer", "L1L2"},
};

static const renaming activations[] = {{"softmax_v2", "softmax"}, {"log_softmax_v2", "log_softmax"}};

static const char keras3_activations[] =
    " celu hard_silu hard_swish hard_tanh hard_shrink soft_shrink tanh_shrink "
    "log_sigmoid sparse_sigmoid sparse_plus squareplus ";

typedef enum {
    RENAMED,        /* Keras 1's key, which is now `other`. */
    KERAS_2_NAME,   /* Likewise Keras 2's, which it is given back. */
    WITHOUT_EFFECT, /* It changes no result, or the model's InputLayer has taken it over. */
    BEFORE_KERAS_3, /* These two are dropped when false, and otherwise refused for a Keras that lacks them. */
    SINCE_KERAS_3,
    KERAS_3_DETAIL, /* Kept, but left out for Keras 2, which computes the same without it. */
    RECENT,         /* Left out when false, since older releases of either Keras lack it. */
    KERAS_2_NULL,   /* Without effect, but Keras 2 needs it there. */
    OURS,           /* No file gets it. */
    WRAPPED         /* Another layer: {"class_name", "config"}, with its name and whether it is trainable. */
} key_fate;

typedef struct {
    const char *classes; /* Each between spaces; NULL for all. */
    const char *key;
    key_fate fate;
    const char *other;
} key_rule;

#define RECURRENT " LSTM GRU SimpleRNN "
#define CONVOLUTIONS " Conv1D Conv2D Conv2DTranspose SeparableConv2D "
#define DEPTHWISE " DepthwiseConv1D DepthwiseConv2D SeparableConv1D SeparableConv2D "
#define POOLING " MaxPooling1D MaxPooling2D AveragePooling1D AveragePooling2D "

static const key_rule key_rules[] = {
    {NULL, "name", WITHOUT_EFFECT, NULL},
    {NULL, "trainable", WITHOUT_EFFECT, NULL},
    {NULL, KERAS_2_MEANING, OURS, NULL},

    {" InputLayer ", "batch_input_shape", KERAS_2_NAME, "batch_shape"},
    {" InputLayer ", "input_dtype", RENAMED, "dtype"},
    {" InputLayer ", "ragged", SINCE_KERAS_3, NULL},
    {" InputLayer ", "optional", SINCE_KERAS_3, NULL},
    {NULL, "batch_input_shape", WITHOUT_EFFECT, NULL},
    {NULL, "input_dtype", WITHOUT_EFFECT, NULL},
    {NULL, "input_length", WITHOUT_EFFECT, NULL},
    {NULL, "quantization_config", SINCE_KERAS_3, NULL},
    {NULL, "lora_rank", SINCE_KERAS_3, NULL},
    {" Embedding ", "init", RENAMED, "embeddings_initializer"},
    {" Embedding ", "W_regularizer", RENAMED, "embeddings_regularizer"},
    {" Embedding ", "W_constraint", RENAMED, "embeddings_constraint"},
    {" Embedding ", "dropout", BEFORE_KERAS_3, NULL},
    {" Embedding ", "sparse", BEFORE_KERAS_3, NULL},
    {" Dense" RECURRENT, "input_dim", WITHOUT_EFFECT, NULL},
    {" Dense" RECURRENT, "output_dim", RENAMED, "units"},
    {" Dense" RECURRENT, "init", RENAMED, "kernel_initializer"},
    {" Dense" RECURRENT, "W_regularizer", RENAMED, "kernel_regularizer"},
    {" Dense" RECURRENT, "b_regularizer", RENAMED, "bias_regularizer"},
    {" Dense ", "W_constraint", RENAMED, "kernel_constraint"},
    {" Dense ", "b_constraint", RENAMED, "bias_constraint"},
    {" Dense ", "bias", RENAMED, "use_bias"},
    {RECURRENT, "inner_init", RENAMED, "recurrent_initializer"},
    {RECURRENT, "inner_activation", RENAMED, "recurrent_activation"},
    {RECURRENT, "U_regularizer", RENAMED, "recurrent_regularizer"},
    {RECURRENT, "dropout_W", RENAMED, "dropout"},
    {RECURRENT, "dropout_U", RENAMED, "recurrent_dropout"},
    {RECURRENT, "consume_less", WITHOUT_EFFECT, NULL},
    {RECURRENT, "implementation", WITHOUT_EFFECT, NULL},
    {RECURRENT, "use_cudnn", WITHOUT_EFFECT, NULL},
    {RECURRENT, "time_major", BEFORE_KERAS_3, NULL},
    {RECURRENT, "seed", KERAS_3_DETAIL, NULL},
    {" LSTM ", "forget_bias_init", RENAMED, "unit_forget_bias"},
    {" Bidirectional ", "layer", WRAPPED, NULL},
    {" Bidirectional ", "backward_layer", WRAPPED, NULL},
    {" Attention AdditiveAttention MultiHeadAttention ", "seed", KERAS_3_DETAIL, NULL},
    {" Attention AdditiveAttention ", "causal", BEFORE_KERAS_3, NULL},
    {" MultiHeadAttention ", "use_gate", SINCE_KERAS_3, NULL},
    {" MultiHeadAttention ", "sliding_window", SINCE_KERAS_3, NULL},
    {" MultiHeadAttention ", "query_shape", KERAS_2_NULL, NULL},
    {" MultiHeadAttention ", "key_shape", KERAS_2_NULL, NULL},
    {" MultiHeadAttention ", "value_shape", KERAS_2_NULL, NULL},
    {" LeakyReLU ", "alpha", KERAS_2_NAME, "negative_slope"},
    {" Dropout SpatialDropout1D SpatialDropout2D ", "p", RENAMED, "rate"},
    {" SpatialDropout1D SpatialDropout2D ", "noise_shape", WITHOUT_EFFECT, NULL},
    {" GaussianNoise ", "sigma", RENAMED, "stddev"},
    {" BatchNormalization ", "mode", BEFORE_KERAS_3, NULL},
    {" BatchNormalization ", "beta_init", RENAMED, "beta_initializer"},
    {" BatchNormalization ", "gamma_init", RENAMED, "gamma_initializer"},
    {" BatchNormalization ", "synchronized", RECENT, NULL},
    {" BatchNormalization ", "renorm", RECENT, NULL},
    {" BatchNormalization ", "renorm_clipping", WITHOUT_EFFECT, NULL}, /* We refuse renorm itself. */
    {" BatchNormalization ", "renorm_momentum", WITHOUT_EFFECT, NULL},
    {" LayerNormalization ", "rms_scaling", SINCE_KERAS_3, NULL},
    {" Normalization ", "invert", RECENT, NULL},

    {" SeparableConv2D ", "init", RENAMED, "depthwise_initializer"},
    {CONVOLUTIONS, "init", RENAMED, "kernel_initializer"},
    {CONVOLUTIONS, "nb_filter", RENAMED, "filters"},
    {CONVOLUTIONS, "filter_length", RENAMED, "kernel_size"},
    {CONVOLUTIONS, "subsample", RENAMED, "strides"},
    {CONVOLUTIONS, "subsample_length", RENAMED, "strides"},
    {CONVOLUTIONS, "atrous_rate", RENAMED, "dilation_rate"},
    {CONVOLUTIONS POOLING, "border_mode", RENAMED, "padding"},
    {CONVOLUTIONS, "bias", RENAMED, "use_bias"},
    {CONVOLUTIONS, "W_regularizer", RENAMED, "kernel_regularizer"},
    {CONVOLUTIONS, "b_regularizer", RENAMED, "bias_regularizer"},
    {CONVOLUTIONS, "W_constraint", RENAMED, "kernel_constraint"},
    {CONVOLUTIONS, "b_constraint", RENAMED, "bias_constraint"},
    {CONVOLUTIONS, "input_dim", WITHOUT_EFFECT, NULL},
    {CONVOLUTIONS, "output_shape", WITHOUT_EFFECT, NULL}, /* As Keras 2 takes it. */
    {" Conv1DTranspose Conv2DTranspose" DEPTHWISE, "groups", WITHOUT_EFFECT, NULL},
    {DEPTHWISE, "kernel_initializer", WITHOUT_EFFECT, NULL},
    {DEPTHWISE, "kernel_regularizer", WITHOUT_EFFECT, NULL},
    {DEPTHWISE, "kernel_constraint", WITHOUT_EFFECT, NULL},
    {POOLING, "pool_length", RENAMED, "pool_size"},
    {POOLING, "stride", RENAMED, "strides"},
    {" UpSampling1D ", "length", RENAMED, "size"},
    {" Resizing ", "pad_to_aspect_ratio", SINCE_KERAS_3, NULL},
    {" Resizing ", "antialias", SINCE_KERAS_3, NULL},
    {" Resizing ", "fill_mode", KERAS_3_DETAIL, NULL},
    {" Resizing ", "fill_value", KERAS_3_DETAIL, NULL},
    {" RandomContrast ", "value_range", KERAS_3_DETAIL, NULL},
    {" Resizing CenterCrop" AUGMENTATION_CLASSES, "bounding_box_format", KERAS_3_DETAIL, NULL},
};

/* What a missing key means before a version, where Keras 3 would take it for something else. */
static const struct {
    const char *classes, *key;
    int before;
    config value;
} old_defaults[] = {
    {" LSTM GRU ",
     "recurrent_activation",
     KERAS_2_3,
     {.kind = CONFIG_STRING, .string = "keras2_hard_sigmoid"}},
    {" GRU ", "reset_after", KERAS_3, {.kind = CONFIG_BOOL}},

    {MERGING_CLASSES "Dot Rescaling BatchNormalization Softmax MultiHeadAttention RandomCrop ",
     KERAS_2_MEANING,
     KERAS_3,
     {.kind = CONFIG_BOOL, .integer = 1, .real = 1}},
};

static const char *rename_by(const renaming *table, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (text_is(name, table[i].old))
            return table[i].modern;
    return name;
}

const char *tpk_modern_class(const char *class_name) {
    return rename_by(classes, TPK_COUNT(classes), class_name);
}

static const key_rule *find_rule(const char *class_name, const char *key) {
    for (size_t i = 0; i < TPK_COUNT(key_rules); i++)
        if (text_is(key, key_rules[i].key) && tpk_is_among(key_rules[i].classes, class_name))
            return &key_rules[i];
    return NULL;
}

static bool holds_object(const char *key) {
    return ends_with(key, "_initializer") || ends_with(key, "_regularizer") || ends_with(key, "_constraint");
}

/* A user's object is marked, so that it cannot pass for the built-in one of the same name. */
static config *read_name(config_builder *builder, const config *object, const char *name) {
    if (tpk_is_custom_object(object) && !strchr(name, '>'))
        name = tpk_arena_format(builder->memory, "Custom>%s", name);
    builder->failed |= !name;
    return name ? tpk_config_string(builder, name) : NULL;
}

static config *read_object(config_builder *builder, const config *stored) {
    /* Keras 1 puts the class, as "name", among the arguments. */
    const bool flat = !tpk_object_name(stored);
    const char *name = flat ? tpk_config_get_string(stored, "name") : tpk_object_name(stored);
    if (!name)
        return tpk_config_copy(builder, stored);
    config *modern = read_name(builder, stored, rename_by(objects, TPK_COUNT(objects), name));
    const config *given = flat ? stored : tpk_config_get(stored, "config");
    if (!config_is(given, CONFIG_OBJECT))
        return modern;
    config *object = tpk_config_new(builder, CONFIG_OBJECT), *arguments = tpk_config_copy(builder, given);
    tpk_config_remove(arguments, "dtype");
    if (flat) {
        tpk_config_remove(arguments, "name");
        tpk_config_set(builder, arguments, "max_value", tpk_config_remove(arguments, "m"));
    }
    tpk_config_set(builder, object, "class_name", modern);
    tpk_config_set(builder, object, "config", arguments);
    return object;
}

/* NULL leaves the key out. */
static config *read_dtype(config_builder *builder, const char *class_name, const config *stored) {
    const char *policy = string_setting_of(stored, "name");
    if (policy)
        return tpk_config_string(builder, policy);
    /* Early in Keras 2 an Embedding's dtype is that of its ids. A first layer that only moves elements may
     * have its input's. */
    const bool of_ids = tpk_is_among(" Embedding Flatten Reshape Permute RepeatVector ", class_name) &&
                        stored->string && strstr(stored->string, "int") && !strstr(stored->string, "_from_");
    return of_ids || stored->kind == CONFIG_NULL ? NULL : tpk_config_copy(builder, stored);
}

/* `options` with the two keys that a layer_spec keeps apart, in an object that names the class. */
static config *wrap(config_builder *builder, config *class_name, config *options, const config *source) {
    tpk_config_set(builder, options, "name", tpk_config_copy(builder, tpk_config_get(source, "name")));
    tpk_config_set(builder, options, "trainable",
                   tpk_config_copy(builder, tpk_config_get(source, "trainable")));
    config *object = tpk_config_new(builder, CONFIG_OBJECT);
    tpk_config_set(builder, object, "class_name", class_name);
    tpk_config_set(builder, object, "config", options);
    return object;
}

static bool is_wrapped_layer(const key_rule *rule, const config *value) {
    return rule && rule->fate == WRAPPED && class_name_of(value) &&
           config_is(tpk_config_get(value, "config"), CONFIG_OBJECT);
}

static config *read_wrapped(config_builder *builder, const config *stored, int version) {
    const char *class_name = tpk_modern_class(class_name_of(stored));
    const config *inner = tpk_config_get(stored, "config");
    return wrap(builder, read_name(builder, stored, class_name),
                tpk_read_layer_options(builder, class_name, inner, version), inner);
}

static config *read_option(config_builder *builder, const char *class_name, const char *key,
                           const config *stored, int version) {
    if (text_is(key, "dtype"))
        return read_dtype(builder, class_name, stored);
    if (holds_object(key))
        return read_object(builder, stored);
    if (text_is(key, "unit_forget_bias") && stored->string)
        return tpk_config_bool(builder, text_is(stored->string, "one"));
    if (text_is(class_name, "BatchNormalization") && text_is(key, "axis") && config_count(stored) == 1)
        return tpk_config_copy(builder, stored->first);
    if (!ends_with(key, "activation"))
        return tpk_config_copy(builder, tpk_plain_numbers(stored));
    const char *name = stored->kind == CONFIG_NULL ? "linear" : tpk_object_name(stored);
    if (version < KERAS_3 && text_is(name, "hard_sigmoid"))
        name = "keras2_hard_sigmoid";
    return name ? read_name(builder, stored, rename_by(activations, TPK_COUNT(activations), name))
                : tpk_config_copy(builder, stored);
}

/* These alone have no choice of activations or bias. They compute what Keras 3's defaults do. */
static bool is_cudnn(const char *class_name, const config *stored) {
    return tpk_is_among(" LSTM GRU ", class_name) && tpk_config_get(stored, "recurrent_initializer") &&
           !tpk_config_get(stored, "activation") && !tpk_config_get(stored, "use_bias");
}

config *tpk_read_layer_options(config_builder *builder, const char *class_name, const config *stored,
                               int version) {
    config *options = tpk_config_new(builder, CONFIG_OBJECT);
    for (const config *item = stored->first; item; item = item->next) {
        const key_rule *rule = find_rule(class_name, item->key);
        const bool versioned = rule && (rule->fate == BEFORE_KERAS_3 || rule->fate == SINCE_KERAS_3);
        if ((rule && (rule->fate == WITHOUT_EFFECT || rule->fate == KERAS_2_NULL || rule->fate == OURS)) ||
            (versioned && tpk_config_is_false(item)))
            continue;
        const char *key = rule && rule->other ? rule->other : item->key;
        tpk_config_set(builder, options, key,
                       is_wrapped_layer(rule, item) ? read_wrapped(builder, item, version)
                                                    : read_option(builder, class_name, key, item, version));
    }
    for (size_t i = 0; i < TPK_COUNT(old_defaults); i++)
        if (version < old_defaults[i].before && !is_cudnn(class_name, stored) &&
            tpk_is_among(old_defaults[i].classes, class_name) &&
            !tpk_config_get(options, old_defaults[i].key))
            tpk_config_set(builder, options, old_defaults[i].key,
                           tpk_config_copy(builder, &old_defaults[i].value));
    return options;
}

/* A null argument is the default, and may be one that the other Keras does not know. */
static config *write_object(config_builder *builder, const config *object) {
    config *written = tpk_config_copy(builder, object);
    config *arguments = tpk_config_remove(written, "config");
    for (const config *item = arguments ? tpk_config_get(object, "config")->first : NULL; item;
         item = item->next)
        if (item->key && item->kind == CONFIG_NULL)
            tpk_config_remove(arguments, item->key);
    tpk_config_set(builder, written, "config", arguments);
    return written;
}

static config *write_activation(config_builder *builder, const layer_spec *layer, const config *option,
                                int keras, notes *refused) {
    const bool old = text_is(option->string, "keras2_hard_sigmoid");
    if (keras == 3 ? old : text_is(option->string, "hard_sigmoid"))
        tpk_note(refused, "layer \"%s\": its %s is Keras %d's hard_sigmoid, and Keras %d's has another slope",
                 layer->name, option->key, old ? 2 : 3, keras);
    if (keras == 2 && option->string && tpk_is_among(keras3_activations, option->string))
        tpk_note(refused, "layer \"%s\": Keras 2 has no activation %s", layer->name, option->string);
    if (keras == 2 && text_is(option->string, "silu"))
        return tpk_config_string(builder, "swish");
    return old ? tpk_config_string(builder, "hard_sigmoid") : tpk_config_copy(builder, option);
}

static config *write_wrapped(config_builder *builder, const layer_spec *wrapper, const config *object,
                             int keras, notes *refused) {
    const layer_spec inner = {.name = wrapper->name,
                              .class_name = class_name_of(object),
                              .options = tpk_config_get(object, "config")};
    config *written = wrap(builder, tpk_config_string(builder, inner.class_name),
                           tpk_write_layer_options(builder, &inner, keras, refused), inner.options);
    if (keras == 3)
        tpk_config_set_string(builder, written, "module", "keras.layers");
    return written;
}

static bool is_written(const layer_spec *layer, const key_rule *rule, const config *option, int keras,
                       notes *refused) {
    if (text_is(option->key, USER_CODE))
        tpk_note(refused,
                 "layer \"%s\" (%s) is a custom layer, whose code no file can hold; save the weights alone",
                 layer->name, layer->class_name);
    if (keras == 3 && text_is(layer->class_name, "GaussianNoise") && text_is(option->key, "stddev") &&
        option->real > 1)
        tpk_note(refused, "layer \"%s\": Keras 3 takes no stddev above 1", layer->name);
    if (keras == 3 && text_is(layer->class_name, "ThresholdedReLU") && text_is(option->key, "theta"))
        tpk_note(refused, "layer \"%s\": Keras 3 has no ThresholdedReLU", layer->name);
    /* It is the default, and Keras 3's loader of .h5 files would take the word for its function `dot`. */
    if (text_is(option->key, "score_mode") && text_is(option->string, "dot"))
        return false;
    if (!rule || rule->fate == OURS)
        return !rule;
    if (rule->fate == (keras == 2 ? SINCE_KERAS_3 : BEFORE_KERAS_3)) {
        if (!tpk_config_is_false(option))
            tpk_note(refused, "layer \"%s\": Keras %d has no option %s", layer->name, keras, option->key);
        return false;
    }
    const bool is_recent = rule->fate == RECENT || rule->fate == SINCE_KERAS_3;
    return is_recent ? !tpk_config_is_false(option) : rule->fate != KERAS_3_DETAIL || keras == 3;
}

static void restore_keras2_keys(config_builder *builder, const char *class_name, config *written) {
    for (const key_rule *rule = key_rules; rule < key_rules + TPK_COUNT(key_rules); rule++)
        if (rule->fate == KERAS_2_NAME && tpk_is_among(rule->classes, class_name))
            tpk_config_set(builder, written, rule->key, tpk_config_remove(written, rule->other));
        else if (rule->fate == KERAS_2_NULL && tpk_is_among(rule->classes, class_name))
            tpk_config_set(builder, written, rule->key, tpk_config_new(builder, CONFIG_NULL));
}

config *tpk_write_layer_options(config_builder *builder, const layer_spec *layer, int keras, notes *refused) {
    config *written = tpk_config_new(builder, CONFIG_OBJECT);
    for (const config *item = layer->options ? layer->options->first : NULL; item; item = item->next) {
        const key_rule *rule = find_rule(layer->class_name, item->key);
        if (!is_written(layer, rule, item, keras, refused))
            continue;
        const char *key = item->key;
        tpk_config_set(builder, written, key,
                       is_wrapped_layer(rule, item)   ? write_wrapped(builder, layer, item, keras, refused)
                       : ends_with(key, "activation") ? write_activation(builder, layer, item, keras, refused)
                       : holds_object(key)            ? write_object(builder, item)
                                                      : tpk_config_copy(builder, item));
    }
    if (keras == 2)
        restore_keras2_keys(builder, layer->class_name, written);
    tpk_write_image_options(layer, keras, written, refused);
    return written;
}
