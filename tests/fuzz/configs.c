/* Keras's JSON: architectures in each dialect, with their layers' options and the compile settings. */
#include "formats/keras_file.h"
#include "fuzz/sample_models.h"

static bool read_architecture(slice input) {
    tpk_model *model = NULL;
    return use_and_free_model(
        tpk_model_load_from_memory(input.bytes, input.size, TPK_OPTS(load, .seed = 1), &model), &model);
}

/* What we save has every option of each layer. Some samples are beyond one version of Keras. */
static void add_as_saved(tpk_model *model, const char *name) {
    const path_text path = scratch_path(name);
    if (tpk_model_save(model, path.text, NULL) == TPK_ERROR_UNSUPPORTED)
        return;
    keras_file file;
    assert_ok(tpk_read_keras_file((file_source){.path = path.text}, (read_limits){0}, &file));
    pile text = {0};
    append(&text, file.model_config, strlen(file.model_config) - 1);
    const json_text rest = json(",'keras_version':'%s'%s%s}", file.keras_version,
                                file.training_config ? ",'compile_config':" : "",
                                file.training_config ? file.training_config : "");
    append(&text, rest.text, strlen(rest.text));
    add_seed(read_architecture, slice_over(text));
    free(text.bytes);
    tpk_arena_clear(&file.memory);
}

#define TENSOR(layer) "{'class_name':'__keras_tensor__','config':{'keras_history':['" layer "',0,0]}}"
#define ENDS(output) "],'input_layers':[['x',0,0]],'output_layers':[['" output "',0,0]]}}"

/* Forms that we read but never write: Keras 1's, and bare operations in Keras 2 and 3. */
static const char *const foreign[] = {
    "{'class_name':'Sequential','keras_version':'1.2.2','config':[{'class_name':'Convolution2D','config':{"
    "'batch_input_shape':[null,1,3,3],'nb_filter':2,'nb_row':2,'nb_col':2,'dim_ordering':'th','init':'one',"
    "'border_mode':'same','subsample':[1,1],'W_constraint':{'name':'MaxNorm','m':2}}},"
    "{'class_name':'ZeroPadding2D','config':{'padding':[1,0,1,0]}}]}",

    "{'class_name':'Sequential','config':[{'class_name':'LSTM','config':{'input_dim':2,'input_length':3,"
    "'output_dim':2,'return_sequences':false,'forget_bias_init':'one','inner_activation':'hard_sigmoid',"
    "'W_regularizer':{'name':'WeightRegularizer','l1':0.1,'l2':0}}}]}",

    "{'class_name':'Functional','keras_version':'2.15.0','config':{'layers':[{'class_name':'InputLayer',"
    "'name':'x','config':{'batch_input_shape':{'class_name':'__tuple__','items':[null,2]}}},"
    "{'class_name':'TFOpLambda','name':'a','config':{'function':'math.truediv'},"
    "'inbound_nodes':[['x',0,0,{'y':[2,4]}]]},{'class_name':'TFOpLambda','name':'b','config':{"
    "'function':'math.subtract'},'inbound_nodes':[['_CONSTANT_VALUE',-1,1.5,{'y':['a',0,0]}]]}" ENDS("b"),

    // clang-format off
    "{'class_name':'Functional','module':'keras','config':{'layers':[{'class_name':'InputLayer','name':'x',"
    "'config':{'batch_shape':[null,3]}},{'class_name':'Embedding','name':'a','config':{'trainable':true,"
    "'input_dim':3,'output_dim':2,'mask_zero':true},'inbound_nodes':[{'args':[" TENSOR("x") "]}]},"
    "{'class_name':'NotEqual','module':'keras.src.ops.numpy','name':'b','config':{},"
    "'inbound_nodes':[{'args':[" TENSOR("x") ",0]}]},{'class_name':'GRU','name':'c','config':{'units':2,"
    "'trainable':true},'inbound_nodes':[{'args':[" TENSOR("a") "],'kwargs':{'mask':" TENSOR("b") "}}]}"
    ENDS("c"),
    // clang-format on
};

static void seed(void) {
    for (size_t i = 0; *sample_architecture(i).text; i++) {
        add_seed(read_architecture, slice_of(sample_architecture(i).text));
        tpk_model *model = trained_sample(i);
        add_as_saved(model, "seed.h5");
        add_as_saved(model, "seed.keras");
        tpk_model_free(model);
    }
    for (size_t i = 0; i < TPK_COUNT(foreign); i++)
        add_seed(read_architecture, slice_of(json("%s", foreign[i]).text));
}

const fuzz_target configs_target = {
    "configs",          {read_architecture},       seed, .dictionary = KERAS_WORDS,
    .holds_json = true, .may_exhaust_memory = true};
