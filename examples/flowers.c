/* Packs photographs of flowers into sharded TFRecords, and trains a small convolutional network from a glob
 * of those on emulated TPU cores. */
#include <errno.h>
#include <limits.h>
#include <sys/stat.h>

#include "common.h"

enum { SHARDS = 8, PARALLEL_READS = 4, SHUFFLE_BUFFER = 2048, ROWS_PER_CORE = 16 };

static const char usage[] =
    "usage: flowers [--photos DIR] [--records DIR] [--size N] [--epochs N] [--steps N] [--seed N]\n"
    "               [--precision f32|bf16|mixed_bf16] [--cores N] [--threads N]\n"
    "defaults: $TPUKERAS_DATA_DIR/flowers, which has a folder for each class; flower_records, which may be "
    "gs://;\n"
    "          512 pixels a side, 8 epochs of 10 steps, seed 1, bf16, 8 emulated cores, every CPU allowed\n";

typedef struct {
    flags given;
    const char *photos, *records;
    int64_t size, steps, classes;
} job;

/* A photograph's class is the first folder of its path below the top one. */
static int64_t class_of(const job *run, tpk_names classes, const char *path) {
    size_t top = strlen(run->photos);
    while (top > 0 && run->photos[top - 1] == '/')
        top--;
    const char *name = path + top + 1;
    size_t label = 0;
    while (strlen(classes.items[label]) != strcspn(name, "/") ||
           strncmp(classes.items[label], name, strcspn(name, "/")) != 0)
        label++;
    return (int64_t)label;
}

static tpk_status read_file(const tpk_item *path, tpk_item *output, void *user_data) {
    (void)user_data;
    return tpk_item_add_file(output, tpk_item_arrays(path)->data);
}

/* The records hold the files' own bytes: decoded, they would be many times as large. */
static void write_shard(const job *run, const tpk_dataset *folder, const char *subset, int shard) {
    const tpk_names paths = tpk_dataset_file_paths(folder);
    tpk_dataset *files = tpk_dataset_shard(tpk_dataset_from_strings(paths), SHARDS, shard);
    files = tpk_dataset_map(files, read_file, NULL);
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/%s-%02d-of-%02d.tfrecord", run->records, subset, shard, SHARDS);
    tpk_iterator *iterator = NULL;
    tpk_tfrecord_writer *writer = NULL;
    check(tpk_iterator_new(files, NULL, &iterator));
    check(tpk_tfrecord_writer_new(name, NULL, &writer));
    for (size_t i = (size_t)shard; i < paths.count; i += SHARDS) {
        const tpk_item *file = NULL;
        const int64_t label = class_of(run, tpk_dataset_class_names(folder), paths.items[i]);
        check(tpk_iterator_next(iterator, &file));
        check(tpk_tfrecord_write_example(
            writer, TPK_NAMES("image", "class"),
            (tpk_array[]){*tpk_item_arrays(file), TPK_ARRAY(&label, TPK_INT64, 1)}));
    }
    check(tpk_tfrecord_writer_finish(writer));
    tpk_tfrecord_writer_free(writer);
    tpk_iterator_free(iterator);
    tpk_dataset_free(files);
}

/* The same fifth is held out whatever the run's seed. */
static void pack(job *run, const char *subset) {
    tpk_dataset *folder = tpk_image_dataset_from_directory(
        run->photos, TPK_OPTS(image_dataset, .validation_split = 0.2, .subset = subset));
    if (tpk_dataset_status(folder) != TPK_OK)
        stop(1, "%s\nName a folder of photographs by class with --photos.", tpk_last_error());
    if (!tpk_path_is_remote(run->records) && mkdir(run->records, 0777) != 0 && errno != EEXIST)
        stop(1, "cannot make %s: %s", run->records, strerror(errno));
    for (int shard = 0; shard < SHARDS; shard++)
        write_shard(run, folder, subset, shard);
    run->classes = (int64_t)tpk_dataset_class_names(folder).count;
    printf("%zu photographs of %lld classes are in %s/%s-*.tfrecord\n", tpk_dataset_file_paths(folder).count,
           (long long)run->classes, run->records, subset);
    tpk_dataset_free(folder);
}

static tpk_status add_resized(const job *run, const tpk_array *pixels, tpk_item *output) {
    return tpk_image_resize(
        pixels, TPK_OPTS(image_resize, .height = run->size, .width = run->size, .dtype = TPK_UINT8),
        tpk_item_allocate(output, TPK_UINT8, TPK_SHAPE(run->size, run->size, 3)),
        (size_t)(run->size * run->size * 3));
}

/* Takes a random part, three quarters of each side, and mirrors it half of the time. */
static tpk_status add_augmented(const job *run, const tpk_array *pixels, uint64_t seed, tpk_item *output) {
    const int64_t height = (3 * pixels->shape.dims[0] + 3) / 4, width = (3 * pixels->shape.dims[1] + 3) / 4;
    const size_t size = (size_t)(height * width * 3);
    void *values = allocate(height * width, 3);
    const tpk_array part = TPK_ARRAY(values, TPK_UINT8, height, width, 3);
    tpk_status status = tpk_image_crop(
        pixels, TPK_OPTS(image_crop, .height = height, .width = width, .random = true, .seed = seed), values,
        size);
    if (status == TPK_OK)
        status = tpk_image_flip(
            &part, TPK_OPTS(image_flip, .horizontal = true, .random = true, .seed = seed, .index = 1), values,
            size);
    if (status == TPK_OK)
        status = add_resized(run, &part, output);
    free(values);
    return status;
}

static tpk_status decode(const job *run, const tpk_item *example, bool augments, tpk_item *output) {
    const tpk_array *features = tpk_item_arrays(example);
    tpk_image *image = NULL;
    tpk_status status = tpk_image_decode(features[0].data, (size_t)features[0].shape.dims[0],
                                         TPK_OPTS(image_decode, .channels = 3), &image);
    if (status == TPK_OK)
        status = augments ? add_augmented(run, tpk_image_array(image), tpk_item_seed(example), output)
                          : add_resized(run, tpk_image_array(image), output);
    tpk_image_free(image);
    return status == TPK_OK ? tpk_item_add(output, &features[1]) : status;
}

static tpk_status decode_for_training(const tpk_item *example, tpk_item *output, void *run) {
    return decode(run, example, true, output);
}

static tpk_status decode_for_validation(const tpk_item *example, tpk_item *output, void *run) {
    return decode(run, example, false, output);
}

static tpk_dataset *read_records(job *run, const char *subset, tpk_map_function map) {
    const uint64_t seed = (uint64_t)run->given.seed;
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/%s-*.tfrecord", run->records, subset);
    tpk_dataset *read = tpk_dataset_list_files(pattern, TPK_OPTS(list_files, .seed = seed));
    read = tpk_dataset_read_tfrecord(read, TPK_OPTS(tfrecord, .num_parallel_reads = PARALLEL_READS));
    read = tpk_dataset_parse_example(
        read, TPK_FEATURES({.name = "image", .dtype = TPK_UINT8}, {.name = "class", .dtype = TPK_INT64}));
    return tpk_dataset_map(read, map, TPK_OPTS(map, .user_data = run, .seed = seed));
}

static tpk_node *convolve(tpk_graph *g, tpk_node *x, int64_t filters, int64_t kernel, int64_t stride) {
    x = tpk_conv_2d(g, x,
                    TPK_OPTS(conv_2d, .filters = filters, .kernel_size = TPK_SHAPE(kernel),
                             .strides = TPK_SHAPE(stride), .padding = "same", .use_bias = TPK_SET(false)));
    /* The run is too short for the usual momentum to settle. */
    x = tpk_batch_normalization(g, x, TPK_OPTS(batch_normalization, .momentum = TPK_SET(0.8)));
    return tpk_relu(g, x, NULL);
}

static tpk_model *make_model(const job *run) {
    tpk_graph *g = tpk_graph_new(TPK_OPTS(graph, .seed = (uint64_t)run->given.seed));
    tpk_node *image = tpk_input(g, TPK_OPTS(input, .shape = TPK_SHAPE(run->size, run->size, 3)));
    tpk_node *x = tpk_rescaling(
        g, image, TPK_OPTS(rescaling, .scale = TPK_NUMBERS(1 / 127.5), .offset = TPK_NUMBERS(-1)));
    x = convolve(g, x, 16, 8, 8);
    for (int64_t filters = 32; filters <= 128; filters *= 2)
        x = convolve(g, x, filters, 3, 2);
    x = tpk_global_average_pooling_2d(g, x, NULL);
    x = tpk_dense(g, x, TPK_OPTS(dense, .units = run->classes, .activation = "softmax"));
    tpk_model *model = NULL;
    check(tpk_model_new(
        g, TPK_OPTS(model, .inputs = TPK_NODES(image), .outputs = TPK_NODES(x), .sequential = true), &model));
    tpk_graph_free(g);
    return model;
}

/* The rate rises for the first tenth of the steps, and then falls along a cosine. */
static void compile(tpk_model *model, const job *run, const tpk_strategy *strategy) {
    const int64_t steps = run->given.epochs * run->steps;
    const tpk_schedule_options *schedule = TPK_OPTS(
        schedule, .name = "cosine_decay", .warmup_steps = steps / 10, .decay_steps = steps - steps / 10);
    check(tpk_model_compile(
        model, TPK_OPTS(compile,
                        .optimizer = TPK_OPTS(optimizer, .name = "adam", .learning_rate = TPK_SET(0.005),
                                              .schedule = schedule),
                        .loss = "sparse_categorical_crossentropy", .metrics = TPK_NAMES("accuracy"),
                        .strategy = strategy, .precision = run->given.precision,
                        .threads = (int32_t)run->given.threads)));
}

static double train(job *run) {
    tpk_strategy *strategy = list_cores(&run->given);
    const int64_t batch_size = ROWS_PER_CORE * tpk_strategy_replica_count(strategy);
    tpk_model *model = make_model(run);
    compile(model, run, strategy);
    tpk_strategy_free(strategy);
    check(tpk_model_summary(model, stdout));

    tpk_dataset *training = read_records(run, "training", decode_for_training);
    training =
        tpk_dataset_shuffle(training, SHUFFLE_BUFFER, TPK_OPTS(shuffle, .seed = (uint64_t)run->given.seed));
    training = tpk_dataset_batch(tpk_dataset_repeat(training, TPK_INFINITE_LENGTH), batch_size, NULL);
    tpk_dataset *validation = read_records(run, "validation", decode_for_validation);
    validation = tpk_dataset_cache(tpk_dataset_batch(validation, batch_size, NULL), NULL);
    tpk_history *history = NULL;
    check(tpk_model_fit(model, TPK_DATA(.dataset = training),
                        TPK_OPTS(fit, .epochs = run->given.epochs, .steps_per_epoch = run->steps,
                                 .validation_data = TPK_DATA(.dataset = validation), .verbose = 1),
                        &history));
    const double accuracy = tpk_logs_get(tpk_history_logs(history, run->given.epochs - 1), "val_accuracy");
    tpk_history_free(history);
    tpk_dataset_free(training);
    tpk_dataset_free(validation);
    tpk_model_free(model);
    return accuracy;
}

int main(int argc, char **argv) {
    const char *data = getenv("TPUKERAS_DATA_DIR");
    char usual_photos[PATH_MAX];
    snprintf(usual_photos, sizeof usual_photos, "%s/flowers", data && *data ? data : ".");
    job run = {.photos = usual_photos, .records = "flower_records", .size = 512, .steps = 10};
    run.given = (flags){.epochs = 8,
                        .seed = 1,
                        .cores = 8,
                        .precision = TPK_PRECISION_BF16,
                        .own = {{"photos", .text = &run.photos},
                                {"records", .text = &run.records},
                                {"size", .number = &run.size, 8, 4096},
                                {"steps", .number = &run.steps, 1, 1000}}};
    parse_flags(argc, argv, usage, &run.given);
    greet("Packing the photographs");
    pack(&run, "training");
    pack(&run, "validation");
    printf("validation accuracy: %.4f\n", train(&run));
    return 0;
}
