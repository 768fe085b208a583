/* Short texts that people type. Nothing here opens a URL, and patterns stay within the scratch folder. */
#include "cli/array_files.h"
#include "files/cloud_storage.h"
#include "files/glob.h"
#include "files/http_origin.h"
#include "fit/path_pattern.h"
#include "fuzz/sample_models.h"
#include "pod/launcher.h"

/* The lines are an initializer, a regularizer, a constraint, an activation, a loss, a metric and an
 * optimizer. */
static bool read_layer_texts(slice input) {
    char **lines = split(input, '\n');
    const char *texts[7] = {NULL};
    for (size_t i = 0; i < TPK_COUNT(texts) && lines[i]; i++)
        texts[i] = lines[i];
    tpk_graph *graph = tpk_graph_new(TPK_OPTS(graph, .seed = 1));
    tpk_node *x = tpk_input(graph, TPK_OPTS(input, .shape = TPK_SHAPE(3)));
    tpk_node *y =
        tpk_dense(graph, x,
                  TPK_OPTS(dense, .units = 2, .kernel_initializer = texts[0], .kernel_regularizer = texts[1],
                           .kernel_constraint = texts[2], .activation = texts[3]));
    tpk_model *model = NULL;
    tpk_status status =
        tpk_model_new(graph, TPK_OPTS(model, .inputs = TPK_NODES(x), .outputs = TPK_NODES(y)), &model);
    if (status == TPK_OK)
        status = tpk_model_compile(model, TPK_OPTS(compile, .loss = texts[4], .threads = 1,
                                                   .metrics = {&texts[5], texts[5] != NULL},
                                                   .optimizer = TPK_OPTS(optimizer, .name = texts[6])));
    tpk_graph_free(graph);
    free_split(lines);
    return use_and_free_model(status, &model);
}

static bool read_tpu_type(slice input) {
    tpk_strategy *strategy = NULL;
    if (!succeeded(tpk_strategy_new(TPK_OPTS(strategy, .tpu = input.bytes), &strategy)))
        return false;
    assert_in_range(tpk_strategy_replica_count(strategy), 1, TPK_MAX_CORES);
    read_string(tpk_strategy_device_name(strategy, tpk_strategy_replica_count(strategy) - 1));
    tpk_strategy_free(strategy);
    return true;
}

static tpk_status give_value(const void *context, const char *name, double *value, bool *whole) {
    *whole = strcmp(name, "epoch") == 0;
    *value = *whole ? 12 : *(const double *)context;
    return TPK_OK;
}

/* A ModelCheckpoint's path, after the bytes of the value that its fields get. */
static bool read_file_pattern(slice input) {
    double value = 0;
    const slice bits = take_bytes(&input, sizeof value);
    memcpy(&value, bits.bytes, bits.size);
    char path[PATH_MAX];
    return succeeded(tpk_fill_pattern(input.bytes, give_value, &value, path));
}

static bool read_glob(slice input) {
    if (strchr(input.bytes, '/') || input.size > NAME_MAX)
        return false;
    scratch_file("a[1].csv", SLICE(""));
    path_list found = {0};
    const bool accepted = succeeded(tpk_glob(scratch_path(input.bytes).text, &found));
    for (size_t i = 0; i < found.count; i++)
        read_string(found.paths[i]);
    tpk_arena_clear(&found.memory);
    return accepted;
}

static bool read_url(slice input) {
    static curl_functions curl;
    if (!curl.url)
        assert_ok(tpk_open_libcurl(NULL, &curl));
    arena memory = {0};
    const char *url = input.bytes;
    http_origin origin;
    const bool accepted =
        tpk_path_is_remote(url) &&
        (!is_in_cloud_storage(url) || (succeeded(tpk_cloud_upload_url(&memory, input.bytes, &url)) &&
                                       succeeded(tpk_cloud_download_url(&memory, input.bytes, &url)))) &&
        tpk_find_origin(&curl, url, &origin);
    read_string(accepted ? origin.text : NULL);
    tpk_arena_clear(&memory);
    return accepted;
}

static bool read_count_variable(slice input) {
    setenv("TPUKERAS_TEST_COUNT", input.bytes, 1);
    return tpk_count_in_variable("TPUKERAS_TEST_COUNT") >= 0;
}

/* In place of the program's own, which prints. */
void report(const char *label, const char *format, ...) {
    (void)label;
    va_list values;
    va_start(values, format);
    tpk_set_error_v(format, values);
    va_end(values);
}

/* A word on each line. */
static bool read_command_line(slice input) {
    const syntax rules = {{"MODEL"}, BIT(FLAG_X), BIT(FLAG_COUNT) - 1, BIT(FLAG_X) | BIT(FLAG_FREEZE)};
    char **words = split(input, '\n');
    arguments given = {0};
    const bool accepted = parse_arguments(&rules, words, &given) == SUCCEEDED;
    for (const flag_values *values = given.of; values < given.of + FLAG_COUNT; values++)
        for (size_t i = 0; i < values->count; i++)
            read_bytes(values->items[i], array_path_length(values->items[i]));
    free_arguments(&given);
    free_split(words);
    return accepted;
}

static void seed(void) {
    add_seed(read_layer_texts,
             SLICE("keras.initializers.VarianceScaling(2, mode='fan_in', distribution=\"uniform\", seed=1)\n"
                   "l1_l2(l1=1e-3, l2=.5)\nmin_max_norm(0, 1, 0.5, axis=[0, 1])\ntanh\nmse\naccuracy\nadam"));
    add_seed(read_layer_texts, SLICE("truncated_normal(0, 1, seed=None)\nl2(l=1)\nmax_norm(3, (0,))"));
    add_seed(read_layer_texts, SLICE("orthogonal(2)\nl1\nunit_norm(-1)\nsoftmax\nhuber\nAUC\nRMSprop"));
    add_seed(read_layer_texts, SLICE("constant(0.5)"));
    add_seed(read_tpu_type, SLICE("v5litepod-16"));
    add_seed(read_file_pattern,
             SLICE("\0\0\0\0\0\0\xe0\xbf{{a}}/{epoch:02d}-{loss:08.3f}-{loss}-{loss:.2e}.keras"));
    add_seed(read_glob, SLICE("[a-c]?1*.csv"));
    add_seed(read_url, SLICE("gs://bucket/a b/c%.csv"));
    add_seed(read_url, SLICE("http://user@[::1]:80/a?b#c"));
    add_seed(read_count_variable, SLICE("12"));
    add_seed(read_command_line,
             SLICE("--x\na.NPZ:b\n--x=https://a.invalid/b.npz?c:d\n--metrics=mae,mse\n--epochs\n3\n--json\n"
                   "--precision\nbf16\n--validation-split=0.5\n--\n-m.h5"));
}

const fuzz_target typed_target = {
    "typed",
    {read_layer_texts, read_tpu_type, read_file_pattern, read_glob, read_url, read_count_variable,
     read_command_line},
    seed,
    .dictionary = "identity random_uniform he_normal non_neg axis= seed= gain= 1e308 1e39 -1 -inf -nan "
                  "9007199254740991 18446744073709551616 2147483648 v2- .99f .99g 99 localhost 127.0.0.1 "
                  "--by-name --weights --seed --momentum"};
