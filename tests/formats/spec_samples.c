/* Small models and files for the tests of formats/model_spec.h. */
#include "formats/spec_samples.h"

#include <string.h>

#include "base/array.h"

const char nested_sample[] =
    "{'class_name':'Model','config':{'name':'top','layers':["
    "{'class_name':'InputLayer','name':'x','config':{'batch_input_shape':[null,5,3]},'inbound_nodes':[]},"
    "{'class_name':'LSTM','name':'memory','config':{'units':2,'recurrent_activation':'sigmoid'},"
    "'inbound_nodes':[[['x',0,0,{}]]]},"
    "{'class_name':'Sequential','name':'inner','inbound_nodes':[[['memory',0,0,{}]]],'config':["
    "{'class_name':'Dense','config':{'name':'a','trainable':false,'input_dim':2}},"
    "{'class_name':'Dense','config':{'name':'b'}}]},"
    "{'class_name':'Dense','name':'head','config':{},'inbound_nodes':[[['inner',1,0]],[['head',0,0]]]}],"
    "'input_layers':[['x',0,0]],'output_layers':{'z':['head',0,0],'y':['head',1,0]}}}";

const char *json_text(keras_file *file, const char *text) {
    char *copy = tpk_arena_format(&file->memory, "%s", text);
    for (char *at = strchr(copy, '\''); at; at = strchr(at, '\''))
        *at = '"';
    return copy;
}

model_spec *parse_sample(keras_file *file, const char *version, const char *text) {
    file->keras_version = version;
    file->model_config = json_text(file, text);
    model_spec *model = NULL;
    notes unsupported = {0};
    assert_ok(tpk_parse_model(file, &model, &unsupported));
    assert_string_equal(unsupported.text, "");
    return model;
}

stored_weight counting_tensor(keras_file *file, const char *name, tpk_shape shape, float start) {
    const int64_t count = tpk_shape_elements(&shape);
    float *values = tpk_arena_allocate(&file->memory, (size_t)count, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = start + (float)i;
    return (stored_weight){.name = name, .shape = shape, .values = values};
}

static void add_weight(keras_file *file, layer_spec *layer, const char *name, tpk_shape shape) {
    layer->weights =
        tpk_arena_grow(&file->memory, layer->weights, (size_t)layer->weight_count, sizeof(weight_spec));
    layer->weights[layer->weight_count++] = (weight_spec){
        name,
        shape,
        layer->trainable,
        counting_tensor(file, name, shape, 0).values,
        {counting_tensor(file, name, shape, 0).values, counting_tensor(file, name, shape, 0).values},
        NULL,
        false};
}

void give_weights(keras_file *file, model_spec *model) {
    for (layer_spec *layer = model->layers; layer < model->layers + model->layer_count; layer++) {
        const bool lstm = strcmp(layer->class_name, "LSTM") == 0;
        if (layer->nested)
            give_weights(file, layer->nested);
        if (!lstm && strcmp(layer->class_name, "Dense") != 0)
            continue;
        add_weight(file, layer, "kernel", TPK_SHAPE(3, lstm ? 8 : 2));
        if (lstm)
            add_weight(file, layer, "recurrent_kernel", TPK_SHAPE(2, 8));
        add_weight(file, layer, "bias", TPK_SHAPE(lstm ? 8 : 2));
    }
}
