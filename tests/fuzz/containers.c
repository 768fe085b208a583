/* What we read out of .h5 and .keras files, and the matching of their weights and optimizer state to a model.
 * Also a file's kind and seal, and the flat form in which an isolated load passes a file on. */
#include <zip.h>

#include "base/config_json.h"
#include "base/memory.h"
#include "formats/file_kind.h"
#include "formats/flat_file.h"
#include "formats/seal.h"
#include "fuzz/hdf5_outline.h"
#include "fuzz/sample_models.h"

static const char WEIGHTS[] = "model.weights.h5";

/* The outline of a .keras is an object with a value for each member. */
static pile zip_from_outline(config_builder *builder, const config *outline) {
    const path_text path = scratch_path("a.keras");
    pile weights = hdf5_from_outline(builder, tpk_config_get(outline, WEIGHTS)), file = {0};
    zip_t *archive = zip_open(path.text, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    assert_non_null(archive);
    for (const config *member = outline->first; member; member = member->next) {
        const slice content = strcmp(member->key, WEIGHTS) == 0 ? slice_over(weights)
                                                                : slice_of(text_of_value(builder, member));
        zip_source_t *source = zip_source_buffer(archive, content.bytes, content.size, 0);
        const zip_int64_t index = zip_file_add(archive, member->key, source, 0);
        if (index < 0)
            zip_source_free(source);
        else
            zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0);
    }
    assert_int_equal(zip_close(archive), 0);
    free(weights.bytes);
    append_file(&file, path.text);
    return file;
}

/* Empty unless the text is JSON. */
static pile file_from_outline(const char *text) {
    arena memory = {0};
    config_builder builder = {.memory = &memory};
    config *outline = NULL;
    pile file = {0};
    if (succeeded(tpk_config_from_json(&memory, text, "the outline", &outline)))
        file = (tpk_config_get(outline, WEIGHTS) ? zip_from_outline : hdf5_from_outline)(&builder, outline);
    tpk_arena_clear(&memory);
    return file;
}

static bool read_model(slice input) {
    const pile file = file_from_outline(input.bytes);
    tpk_model *model = NULL;
    const tpk_status status =
        tpk_model_load_from_memory(file.bytes, file.size, TPK_OPTS(load, .seed = 1), &model);
    free(file.bytes);
    return use_and_free_model(status, &model);
}

enum { BY_NAME = 1, SKIP_MISMATCH = 2, WEIGHTED_SAMPLE = 2 };

static bool read_weights(slice input) {
    const unsigned flags = take_byte(&input);
    const pile file = file_from_outline(input.bytes);
    tpk_model *model = untrained_sample(WEIGHTED_SAMPLE);
    tpk_vocabulary *words = NULL;
    const tpk_status status = tpk_model_load_weights_from_memory(
        model, file.bytes, file.size,
        TPK_OPTS(load_weights, .by_name = flags & BY_NAME, .skip_mismatch = flags & SKIP_MISMATCH,
                 .vocabulary = &words));
    read_string(tpk_vocabulary_word(words, tpk_vocabulary_size(words) - 1));
    tpk_vocabulary_free(words);
    free(file.bytes);
    return use_and_free_model(status, &model);
}

/* Stops where libhdf5 would begin. Within an archive, a CRC keeps changed bytes from it. */
static bool read_start(slice input) {
    const uint8_t *bytes = (const uint8_t *)input.bytes;
    bool is_sealed = false;
    file_kind kind = FILE_JSON;
    parsed_file parsed = {0};
    const bool accepted = succeeded(tpk_check_seal("it", bytes, input.size, &is_sealed)) &&
                          succeeded(tpk_find_file_kind("it", bytes, input.size, &kind)) &&
                          (kind != FILE_ZIP || succeeded(tpk_parse_keras_zip(bytes, input.size, &parsed)));
    tpk_arena_clear(&parsed.file.memory);
    return accepted;
}

static bool read_flat(slice input) {
    uint8_t *aligned = memcpy(allocate((int64_t)input.size, 1), input.bytes, input.size);
    parsed_file parsed = {0};
    byte_block again = {0};
    const bool accepted = succeeded(tpk_unflatten_file(aligned, input.size, &parsed));
    if (accepted) /* This reads every string and value. */
        assert_ok(tpk_flatten_file(&parsed, &again));
    assert_true(again.size <= input.size);
    tpk_release(again.bytes);
    tpk_arena_clear(&parsed.file.memory);
    free(aligned);
    return accepted;
}

/* Forms that we read but never write. */
static const char *const foreign[] = {
    /* Keras 1 on Theano: a kernel in another order, and a matrix for each gate. */
    "{'@keras_version':'1.2.2','@model_config':{'class_name':'Sequential','config':[{'class_name':"
    "'Convolution1D','config':{'name':'c','batch_input_shape':[null,3,1],'nb_filter':2,'filter_length':2,"
    "'border_mode':'same'}},{'class_name':'GRU','config':{'name':'g','output_dim':1}}]},"
    "'@training_config':{'loss':'mse','optimizer_config':{'class_name':'SGD','config':{'lr':0.1}}},"
    "'model_weights':{'@backend':'theano','@layer_names0':['c'],'@layer_names1':['g'],"
    "'c':{'@weight_names':['W','b'],'W':[3,2,1,2,1],'b':[8,2]},'g':{'W':[0,2,1],'U':[0,1,1],'b':[0,1],"
    "'@weight_names':['W','U','b','W','U','b','W','U','b']}},'optimizer_weights':{'@weight_names':['i'],'i':["
    "0]}}",
    /* cuDNN's layout, with our records. */
    "{'@keras_version':'2.2.4','@model_config':{'class_name':'Sequential','config':[{'class_name':"
    "'CuDNNLSTM','config':{'name':'l','batch_input_shape':[null,3,1],'units':1}}]},'@layer_names':['l'],"
    "'l':{'@weight_names':['k','r','b'],'k':[0,1,4],'r':'k','b':[0,8]},'tpukeras_vocabulary':[2,2],"
    "'top_level_model_weights':{'@weight_names':[]},'@tpukeras_format_version':1,"
    "'@tpukeras_text':{'version':1,'class_names':['no','yes']}}",
    /* A TextVectorization that was adapted. */
    "{'metadata.json':{'keras_version':'3.5.0'},'config.json':{'class_name':'Sequential','config':{'layers':["
    "{'class_name':'TextVectorization','config':{'name':'t','output_mode':'tf_idf','vocabulary_size':2}},"
    "{'class_name':'ReLU','config':{}}]}},'assets/layers/text_vectorization/vocabulary.txt':'[UNK]\\na',"
    "'model.weights.h5':{'vars':{},'layers':{'text_vectorization':{'vars':{'idf_weights':[0,2]}}}}}",
};

static config *outline_as_saved(config_builder *builder, tpk_model *model, const char *name, int keras) {
    const path_text path = scratch_path(name);
    assert_ok(tpk_model_save(model, path.text, TPK_OPTS(save, .keras = keras)));
    pile file = {0};
    append_file(&file, path.text);
    config *outline = outline_of_hdf5(builder, slice_over(file));
    free(file.bytes);
    return outline;
}

/* Returns the outline of its weights. */
static config *add_archive(config_builder *builder, tpk_model *model) {
    const path_text path = scratch_path("seed.keras");
    assert_ok(tpk_model_save(model, path.text, NULL));
    parsed_file parsed = {0};
    assert_ok(tpk_read_keras_file((file_source){.path = path.text}, (read_limits){0}, &parsed.file));
    byte_block flat = {0};
    assert_ok(tpk_flatten_file(&parsed, &flat));
    add_seed(read_flat, (slice){(const char *)flat.bytes, flat.size});
    config *weights = outline_as_saved(builder, model, "seed.weights.h5", 3);
    const char *text =
        tpk_arena_format(builder->memory, "{\"metadata.json\":{},\"config.json\":%s,\"%s\":%s}",
                         parsed.file.model_config, WEIGHTS, text_of_value(builder, weights));
    add_seed(read_model, slice_of(text));
    tpk_release(flat.bytes);
    tpk_arena_clear(&parsed.file.memory);
    return weights;
}

static void add_weights(config_builder *builder, unsigned flags, const config *outline) {
    add_seed(read_weights, slice_of(tpk_arena_format(builder->memory, "%c%s", '0' + flags,
                                                     text_of_value(builder, outline))));
}

static void seed(void) {
    arena memory = {0};
    config_builder builder = {.memory = &memory};
    for (size_t i = 0; i < 4; i++) {
        tpk_model *model = trained_sample(i);
        const config *whole = outline_as_saved(&builder, model, "seed.h5", 2);
        add_seed(read_model, slice_of(text_of_value(&builder, whole)));
        const config *weights = add_archive(&builder, model);
        if (i == WEIGHTED_SAMPLE) {
            add_weights(&builder, BY_NAME | SKIP_MISMATCH, whole);
            add_weights(&builder, 0, weights);
        }
        tpk_model_free(model);
    }
    tpk_arena_clear(&memory);
    for (size_t i = 0; i < TPK_COUNT(foreign); i++) {
        const json_text outline = json("%s", foreign[i]);
        add_seed(read_model, slice_of(outline.text));
        const pile file = file_from_outline(outline.text);
        add_seed(read_start, slice_over(file));
        free(file.bytes);
    }
    add_seed(read_start, SLICE("\xef\xbb\xbf {}"));
}

const fuzz_target containers_target = {"containers",
                                       {read_model, read_weights, read_start, read_flat},
                                       seed,
                                       .dictionary =
                                           "/ . /layers vars optimizer layers cell 0 1 10 1.0.8 1.2.2 "
                                           "2.0.8 2.2.4-tf 2.11.0 3.5.0 theano th CuDNNGRU Adam RMSprop "
                                           "_layer_checkpoint_dependencies libtpukeras PK\3\4",
                                       .holds_json = true,
                                       .may_exhaust_memory = true};
