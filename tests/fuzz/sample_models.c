/* The architectures from which the seeds of model files are made. */
#include "fuzz/sample_models.h"

#include <stdio.h>

const char KERAS_WORDS[] =
    "Model Convolution1D AtrousConvolution2D Deconvolution2D CuDNNLSTM CuDNNGRU BatchNormalizationV1 Lambda "
    "WeightRegularizer OrthogonalInitializer __tuple__ TensorShape __numpy__ __tensor__ items function fn "
    "MeanMetricWrapper shared_object_id registered_name module build_input_shape build_config input_shape "
    "input_length input_dim input_dtype ragged sparse optional lora_rank time_major mode renorm causal "
    "dim_ordering th tf channels_first same valid bilinear bicubic lanczos3 area mixed_float16 float64 int32 "
    "int64 uint8 bool string training mask initial_state attention_mask use_causal_mask value key query_mask "
    "return_attention_scores return_state stateful go_backwards unroll Any ZerosLike Subtract TrueDivide "
    "loss_weights weighted_metrics optimizer_config lr decay clipnorm clipvalue global_clipnorm amsgrad "
    "nesterov centered is_legacy_optimizer gradient_accumulation_steps thresholds num_thresholds top_k "
    "class_id label_smoothing ignore_class from_logits keras_version 1.2.2 2.0.8 2.2.4-tf 2.13.1 3.16.0 "
    "theano ngrams multi_hot count character pad_to_max_tokens vocabulary_size hard_sigmoid concat sum ave";

json_text json(const char *format, ...) {
    json_text made;
    va_list arguments;
    va_start(arguments, format);
    const int size = vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    assert_true(size < (int)sizeof made.text);
    for (char *quote = made.text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return made;
}

#define LAYER(class, options) "{'class_name':'" class "','config':{" options "}}"
#define THEN(class, options) "," LAYER(class, options)
#define STACK(shape, layers)                                                                               \
    "'class_name':'Sequential','config':{'layers':[" LAYER("InputLayer", "'batch_shape':[null," shape "]") \
        layers "]}"
#define NODE(class, name, options, inputs) \
    ",{'class_name':'" class "','name':'" name "','config':{" options "},'inbound_nodes':[" inputs "]}"
#define GRAPH(shape, nodes, outputs)                                                       \
    "'class_name':'Functional','config':{'layers':[{'class_name':'InputLayer','name':'x'," \
    "'config':{'batch_shape':[null," shape "]}}" nodes "],'input_layers':[['x',0,0]],"     \
    "'output_layers':[" outputs "]}"
#define X_TWICE "[['x',0,0],['x',0,0]]"
#define WINDOW "'filters':2,'kernel_size':2"

// clang-format off
static const char *const architectures[] = {
    GRAPH("3,2",
          NODE("LSTM", "a", "'units':2,'return_sequences':true,'return_state':true", "[['x',0,0]]")
          NODE("GRU", "b", "'units':2", "[['a',0,0],['a',0,1]]")
          NODE("Sequential", "c", "'layers':[" LAYER("Dense", "'units':2,'input_dim':2") "]", "[['b',0,0]]")
          NODE("Dense", "d", "'units':2", "[['c',1,0,{'training':true}]],[['a',0,2]]"),
          "['d',0,0],['d',1,0]"),
    STACK("1", THEN("TextVectorization", "'name':'t','output_sequence_length':3,'vocabulary':['a','b']")
          THEN("Embedding", "'input_dim':4,'output_dim':2,'mask_zero':true")
          THEN("Bidirectional", "'layer':" LAYER("SimpleRNN", "'units':1"))),
    STACK("2", THEN("Dense", "'units':2,'kernel_regularizer':'l2','kernel_constraint':'MaxNorm'")
          THEN("BatchNormalization", "") THEN("Normalization", "'mean':[1,2],'variance':[3,4]")),
    STACK("4,4,1", THEN("Conv2D", WINDOW) THEN("MaxPooling2D", "") THEN("Flatten", "")),
    STACK("2", THEN("Activation", "'activation':'tanh'") THEN("ReLU", "") THEN("LeakyReLU", "")),
    STACK("2", THEN("PReLU", "") THEN("ELU", "") THEN("Softmax", "")),
    STACK("2", THEN("ThresholdedReLU", "") THEN("Rescaling", "'scale':[2,3]")),
    STACK("null,2", THEN("Masking", "") THEN("TimeDistributed", "'layer':" LAYER("Dense", "'units':2"))
          THEN("GlobalAveragePooling1D", "")),
    STACK("3,2", THEN("Dropout", "'rate':0.5") THEN("SpatialDropout1D", "'rate':0.5")
          THEN("GaussianNoise", "'stddev':0.5") THEN("LayerNormalization", "")),
    STACK("4", THEN("RepeatVector", "'n':2") THEN("Permute", "'dims':[2,1]")
          THEN("Reshape", "'target_shape':[-1,4]") THEN("GlobalMaxPooling1D", "")),
    STACK("5,2", THEN("Conv1D", WINDOW) THEN("DepthwiseConv1D", "'kernel_size':2")),
    STACK("5,2", THEN("SeparableConv1D", WINDOW) THEN("Conv1DTranspose", WINDOW)),
    STACK("4,2", THEN("ZeroPadding1D", "'padding':1") THEN("Cropping1D", "'cropping':1")
          THEN("UpSampling1D", "") THEN("MaxPooling1D", "") THEN("AveragePooling1D", "")),
    STACK("4,4,2", THEN("DepthwiseConv2D", "'kernel_size':2") THEN("SeparableConv2D", WINDOW)
          THEN("GlobalAveragePooling2D", "")),
    STACK("3,3,1", THEN("Conv2DTranspose", WINDOW) THEN("SpatialDropout2D", "'rate':0.5")
          THEN("GlobalMaxPooling2D", "")),
    STACK("3,3,1", THEN("ZeroPadding2D", "'padding':1") THEN("Cropping2D", "'cropping':1")
          THEN("UpSampling2D", "") THEN("AveragePooling2D", "")),
    STACK("4,4,1", THEN("Resizing", "'height':5,'width':3") THEN("CenterCrop", "'height':3,'width':3")
          THEN("RandomCrop", "'height':2,'width':2") THEN("RandomFlip", "")),
    GRAPH("2", NODE("Add", "a", "", X_TWICE) NODE("Multiply", "b", "", "[['a',0,0],['x',0,0]]")
          NODE("Concatenate", "c", "", "[['a',0,0],['b',0,0]]") NODE("Dot", "d", "'axes':1", X_TWICE),
          "['c',0,0],['d',0,0]"),
    GRAPH("3,2", NODE("Attention", "a", "'use_scale':true", X_TWICE)
          NODE("AdditiveAttention", "b", "", "[['a',0,0],['x',0,0]]"), "['b',0,0]"),
    GRAPH("3,2", NODE("MultiHeadAttention", "a", "'num_heads':2,'key_dim':2",
                      "[['x',0,0,{'value':['x',0,0],'use_causal_mask':true}]]"), "['a',0,0]"),
};

#define RATE(schedule, options) "'learning_rate':" LAYER(schedule, options)

static const char *const settings[] = {
    "'loss':'mse','metrics':[['mae'],[]],'loss_weights':[1,2],'optimizer':" LAYER("Adam", "'use_ema':false"),
    "'loss':'binary_crossentropy','metrics':['accuracy'," LAYER("AUC", "'num_thresholds':3") "],"
        "'optimizer':" LAYER("RMSprop", "'use_ema':false,'momentum':0.5"),
    "'loss':" LAYER("Huber", "'delta':2") ",'optimizer':"
        LAYER("SGD", "'use_ema':false," RATE("PiecewiseConstantDecay", "'boundaries':[1],'values':[0.1,0.2]")),
    "'loss':'categorical_crossentropy','weighted_metrics':[" LAYER("Precision", "") "],'optimizer':"
        LAYER("Adagrad", "'is_legacy_optimizer':false," RATE("CosineDecay", "'initial_learning_rate':0.1,'decay_steps':9")),
    "'loss':'mae','optimizer':" LAYER("AdamW", "'use_ema':false,"
        RATE("ExponentialDecay", "'initial_learning_rate':0.1,'decay_steps':9,'decay_rate':0.5")),
};
// clang-format on

json_text sample_architecture(size_t index) {
    if (index >= TPK_COUNT(architectures))
        return (json_text){""};
    return json("{%s,'keras_version':'2.15.0','compile_config':{%s}}", architectures[index],
                index < TPK_COUNT(settings) ? settings[index] : "'loss':'mse','optimizer':'sgd'");
}

tpk_model *untrained_sample(size_t index) {
    const json_text architecture = sample_architecture(index);
    tpk_model *model = NULL;
    assert_ok(tpk_model_load_from_memory(architecture.text, strlen(architecture.text),
                                         TPK_OPTS(load, .seed = 1), &model));
    return model;
}

tpk_model *trained_sample(size_t index) {
    tpk_model *model = untrained_sample(index);
    if (!use_model(model))
        fail_test("sample %zu does not run: %s", index, tpk_last_error());
    return model;
}
