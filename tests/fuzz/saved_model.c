/* SavedModels: the table, the bundle, the object graph and the metadata. An input takes the place of one
 * piece of a sample, whose writer then adds the checksums. */
#include "formats/saved_model_sample.h"
#include "fuzz/sample_models.h"

#define DESCRIPTION(optimizer)                                                                         \
    "{'name':'m','class_name':'Sequential','keras_version':'2.13.1','build_input_shape':[null,1],"     \
    "'config':{'layers':[{'class_name':'BatchNormalization','shared_object_id':1,'config':{"           \
    "'name':{'class_name':'__bytes__','value':'n'}}}]},'training_config':{'loss':'mse',"               \
    "'optimizer_config':{'class_name':'SGD','config':{'momentum':0.5,'is_legacy_optimizer':" optimizer \
    "}}}}"

/* One has Keras's lists of weights and a later optimizer; the other has neither. */
static saved_model_sample sample(bool has_lists) {
    static const int64_t steps = 3;
    static const double wide = 0.5;
    static const uint16_t narrow = 0x3c00;
    return (saved_model_sample){
        .nodes = {{"layer-0=1 optimizer=6", .json = has_lists ? DESCRIPTION("false") : DESCRIPTION("true")},
                  {has_lists ? "keras_api=10" : "gamma=2 beta=3 moving_mean=4 moving_variance=5",
                   .json = "{'name':'n','trainable':true}"},
                  {.variable = "n/gamma"},
                  {.variable = "n/beta", SAMPLE_FLOAT64, .data = &wide, sizeof wide},
                  {.variable = "n/moving_mean", SAMPLE_FLOAT16, .data = &narrow, sizeof narrow},
                  {.variable = "n/moving_variance", SAMPLE_BFLOAT16, .data = &narrow, sizeof narrow},
                  {has_lists ? "_variables=13" : "iter=7", .slots = "momentum=2>8 momentum=3>9"},
                  {.variable = "iter", SAMPLE_INT64, .data = &steps, sizeof steps},
                  {.variable = "a"},
                  {.variable = "b"},
                  {.children = "trainable_variables=11 non_trainable_variables=12"},
                  {.children = "0=2 1=3"},
                  {.children = "0=4 1=5"},
                  {.children = "0=7 1=8 2=9"}}};
}

static bool load(const saved_model_sample *written) {
    write_saved_model(scratch_folder(), written);
    tpk_model *model = NULL;
    const bool loads = succeeded(tpk_model_load(scratch_folder(), TPK_OPTS(load, .seed = 1), &model));
    for (size_t i = 0; i < tpk_model_weight_count(model); i++)
        read_string(tpk_model_weight_name(model, i));
    tpk_model_free(model);
    return loads;
}

typedef struct {
    sample_piece piece;
    slice bytes;
} replacement;

static void replace(sample_piece piece, uint8_t *bytes, size_t *size, void *context) {
    const replacement *given = context;
    if (piece != given->piece)
        return;
    *size = given->bytes.size;
    memcpy(bytes, given->bytes.bytes, *size);
}

/* The first byte chooses the piece. */
static bool read_piece(slice input) {
    replacement given = {.piece = (sample_piece)(take_byte(&input) % SAMPLE_PIECES)};
    given.bytes = take_bytes(&input, MOST_PIECE_BYTES);
    saved_model_sample written = sample(false);
    written.edit = replace;
    written.context = &given;
    return load(&written);
}

static bool read_description(slice input) {
    saved_model_sample written = sample(true);
    written.nodes[0].json = input.bytes;
    return input.size <= MOST_PIECE_BYTES && load(&written);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): other editors do change them. */
static void add_piece(sample_piece piece, uint8_t *bytes, size_t *size, void *has_lists) {
    if (*(const bool *)has_lists && piece > PIECE_GRAPH)
        return; /* These blocks locate a graph of another size. */
    pile input = {0};
    append(&input, &(uint8_t){(uint8_t)piece}, 1);
    append(&input, bytes, *size);
    add_seed(read_piece, slice_over(input));
    free(input.bytes);
}

static void seed(void) {
    for (int i = 0; i < 2; i++) {
        bool has_lists = i;
        saved_model_sample written = sample(has_lists);
        add_seed(read_description, slice_of(json("%s", written.nodes[0].json).text));
        written.edit = add_piece;
        written.context = &has_lists;
        write_saved_model(scratch_folder(), &written);
    }
}

const fuzz_target saved_model_target = {
    "saved_model",
    {read_piece, read_description},
    seed,
    .dictionary = "model_config batch_input_shape _tf_keras_metric layer-1 momentum_cache linear count "
                  "Functional \xff\xff\xff\xff\xff\xff\xff\xff\xff\x01 \xff\xff\xff\xff\x07",
    .may_exhaust_memory = true};
