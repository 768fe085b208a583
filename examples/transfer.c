/* Transfer learning: a new head on a pretrained ResNet-18, which is first frozen and then fine-tuned. Each
 * photograph is tested once, by a model that was trained without it. */
#include "common.h"
#include "photos.h"
#include "resnet18.h"

enum { BATCH = 16, HEAD_EPOCHS = 10 };
static const double HEAD_RATE = 1e-2, TUNING_RATE = 1e-3;

static const char usage[] =
    "usage: transfer [--photos FOLDER] [--backbone FOLDER|OWNER/NAME] [--sha256 HEX] [--fetch] [--stages N]\n"
    "                [--folds N] [--epochs N] [--output OUT.keras] [--seed N]\n"
    "                [--precision f32|bf16|mixed_bf16] [--cores N] [--threads N]\n"
    "defaults: $TPUKERAS_DATA_DIR/flowers, " RESNET18_REPOSITORY ", the last 1 of 5 stages unfrozen,\n"
    "          5 folds, 1 epoch of fine-tuning, seed 1, f32, 1 emulated core, every CPU allowed\n"
    "--fetch only gets the backbone. --output also trains on every photograph, and saves that model.\n";

/* What every fold shares. Frozen layers give the same result in each epoch, so they run once. */
typedef struct {
    flags given;
    int64_t folds, unfrozen;
    tpk_strategy *strategy;
    tpk_safetensors *weights;
    photo_set photos;
    tpk_model *base;  /* The stages that stay frozen; NULL if there are none. */
    tpk_array inputs; /* What that makes of the photographs, or the photographs themselves. */
    tpk_array pooled; /* What the whole pretrained backbone makes of them. */
} experiment;

/* Three views of the same layers. */
typedef struct {
    tpk_model *backbone; /* From `inputs` to `pooled`. */
    tpk_model *head;     /* From `pooled` to the classes. */
    tpk_model *whole;    /* Both. */
} classifier;

static tpk_model *model_of(tpk_graph *g, tpk_node *input, tpk_node *output, const char *name) {
    tpk_model *model = NULL;
    check(tpk_model_new(
        g, TPK_OPTS(model, .name = name, .inputs = TPK_NODES(input), .outputs = TPK_NODES(output)), &model));
    return model;
}

static tpk_node *input_like(tpk_graph *g, tpk_shape rows) {
    tpk_shape row = {.rank = rows.rank - 1};
    memcpy(row.dims, rows.dims + 1, (size_t)row.rank * sizeof *row.dims);
    return tpk_input(g, TPK_OPTS(input, .shape = row));
}

static void compile(const experiment *run, tpk_model *model, const tpk_optimizer_options *optimizer) {
    check(tpk_model_compile(model, TPK_OPTS(compile, .optimizer = optimizer,
                                            .loss = optimizer ? "sparse_categorical_crossentropy" : NULL,
                                            .strategy = run->strategy, .precision = run->given.precision,
                                            .threads = (int32_t)run->given.threads)));
}

static size_t row_bytes(const tpk_array *rows) {
    size_t bytes = rows->dtype == TPK_UINT8 ? 1 : sizeof(float);
    for (int axis = 1; axis < rows->shape.rank; axis++)
        bytes *= (size_t)rows->shape.dims[axis];
    return bytes;
}

static void free_rows(tpk_array rows) {
    void *values = NULL;
    memcpy(&values, &rows.data, sizeof values); /* A tpk_array only views, so its pointer is to const. */
    free(values);
}

static tpk_array predict(tpk_model *model, const tpk_array *x) {
    tpk_array y = {.dtype = TPK_FLOAT32};
    check(tpk_model_output_shape(model, TPK_DATA(.x = x), 0, &y.shape));
    float *values = allocate(y.shape.dims[0], row_bytes(&y));
    check(tpk_model_predict(model, TPK_DATA(.x = x), TPK_OPTS(predict, .batch_size = BATCH),
                            &(tpk_buffer){values, (size_t)y.shape.dims[0] * row_bytes(&y) / sizeof(float)},
                            1));
    y.data = values;
    return y;
}

static void make_base(experiment *run) {
    tpk_graph *g = tpk_graph_new(NULL);
    tpk_node *pixels = input_like(g, run->inputs.shape);
    tpk_node *x = resnet18_stages(g, resnet18_normalize(g, pixels), 0, RESNET18_STAGES - (int)run->unfrozen);
    run->base = model_of(g, pixels, x, "base");
    tpk_graph_free(g);
    check(resnet18_load(run->base, run->weights));
    compile(run, run->base, NULL);
}

static classifier make_classifier(const experiment *run) {
    tpk_graph *g = tpk_graph_new(TPK_OPTS(graph, .seed = (uint64_t)run->given.seed));
    tpk_node *input = input_like(g, run->inputs.shape);
    tpk_node *x = run->base ? input : resnet18_normalize(g, input);
    x = resnet18_stages(g, x, RESNET18_STAGES - (int)run->unfrozen, RESNET18_STAGES);
    tpk_node *pooled = tpk_global_average_pooling_2d(g, x, NULL);
    tpk_node *scores = tpk_dense(g, pooled,
                                 TPK_OPTS(dense, .name = "head", .units = run->photos.classes,
                                          .activation = "softmax", .kernel_initializer = "zeros"));
    tpk_node *features = tpk_input(g, TPK_OPTS(input, .shape = TPK_SHAPE(RESNET18_FEATURES)));
    const classifier made = {
        .backbone = model_of(g, input, pooled, "backbone"),
        .head = model_of(g, features, tpk_call(g, tpk_node_layer(scores), TPK_NODES(features), NULL), "head"),
        .whole = model_of(g, input, scores, "classifier")};
    tpk_graph_free(g);
    check(resnet18_load(made.backbone, run->weights));
    /* Batches this small would spoil the pretrained statistics. A frozen layer keeps them, and uses them. */
    for (size_t i = 0; i < tpk_model_layer_count(made.backbone); i++) {
        tpk_layer *layer = tpk_model_layer(made.backbone, i);
        if (strcmp(tpk_layer_class_name(layer), "BatchNormalization") == 0)
            check(tpk_layer_set_trainable(layer, false));
    }
    return made;
}

static void free_classifier(classifier *models) {
    tpk_model_free(models->backbone);
    tpk_model_free(models->head);
    tpk_model_free(models->whole);
}

/* Copies the rows that are in a fold, or those that are not. Rows are dealt to the folds in turn, so that
 * each has its share of every class. */
static tpk_array take_rows(const experiment *run, const tpk_array *all, int64_t fold, bool within) {
    const size_t bytes = row_bytes(all);
    char *taken = allocate(run->photos.count, bytes);
    tpk_array rows = {taken, all->dtype, all->shape};
    rows.shape.dims[0] = 0;
    for (int64_t row = 0; row < run->photos.count; row++)
        if ((row % run->folds == fold) == within)
            memcpy(taken + (size_t)rows.shape.dims[0]++ * bytes,
                   (const char *)all->data + (size_t)row * bytes, bytes);
    return rows;
}

/* Trains without the fold. The rate rises for the first fifth of the steps, and then falls as a cosine. */
static void train(const experiment *run, tpk_model *model, const tpk_array *all, int64_t fold, int64_t epochs,
                  double rate) {
    const tpk_array x = take_rows(run, all, fold, false);
    const tpk_array y =
        take_rows(run, &TPK_ARRAY(run->photos.labels, TPK_INT32, run->photos.count), fold, false);
    const int64_t steps = epochs * ((x.shape.dims[0] + BATCH - 1) / BATCH), warmup = steps / 5;
    compile(run, model,
            TPK_OPTS(optimizer, .name = "adam", .learning_rate = TPK_SET(rate),
                     .schedule = TPK_OPTS(schedule, .name = "cosine_decay", .warmup_steps = warmup,
                                          .decay_steps = steps - warmup)));
    check(tpk_model_fit(model, TPK_DATA(.x = &x, .y = &y),
                        TPK_OPTS(fit, .batch_size = BATCH, .epochs = epochs), NULL));
    free_rows(x);
    free_rows(y);
}

static int64_t count_right(const experiment *run, tpk_model *model, const tpk_array *all, int64_t fold) {
    const tpk_array x = take_rows(run, all, fold, true), scores = predict(model, &x);
    const int64_t classes = run->photos.classes;
    int64_t right = 0;
    for (int64_t i = 0; i < x.shape.dims[0]; i++)
        right += likeliest((const float *)scores.data + i * classes, (int)classes) ==
                 run->photos.labels[fold + i * run->folds];
    free_rows(x);
    free_rows(scores);
    return right;
}

/* The head comes first, since the large gradients of an untrained one would undo the pretraining. */
static classifier train_without(const experiment *run, int64_t fold, int64_t *right_when_frozen) {
    const classifier models = make_classifier(run);
    train(run, models.head, &run->pooled, fold, HEAD_EPOCHS, HEAD_RATE);
    if (right_when_frozen)
        *right_when_frozen = count_right(run, models.head, &run->pooled, fold);
    train(run, models.whole, &run->inputs, fold, run->given.epochs, TUNING_RATE);
    return models;
}

static double cross_validate(const experiment *run) {
    int64_t all_frozen = 0, all_tuned = 0;
    for (int64_t fold = 0; fold < run->folds; fold++) {
        int64_t frozen = 0;
        classifier models = train_without(run, fold, &frozen);
        const int64_t tuned = count_right(run, models.whole, &run->inputs, fold);
        const int64_t tested = (run->photos.count - fold - 1) / run->folds + 1;
        free_classifier(&models);
        printf(
            "Fold %lld, of %lld photographs: %lld right with the backbone frozen, %lld after fine-tuning\n",
            (long long)fold + 1, (long long)tested, (long long)frozen, (long long)tuned);
        fflush(stdout);
        all_frozen += frozen;
        all_tuned += tuned;
    }
    printf("accuracy with the backbone frozen: %.4f\n", (double)all_frozen / (double)run->photos.count);
    return (double)all_tuned / (double)run->photos.count;
}

/* The file's model takes pixels from 0 to 255. */
static void train_on_all_and_save(const experiment *run, const char *path) {
    classifier models = train_without(run, -1, NULL);
    tpk_graph *g = tpk_graph_new(NULL);
    tpk_node *pixels = tpk_input(g, TPK_OPTS(input, .shape = TPK_SHAPE(RESNET18_SIDE, RESNET18_SIDE, 3)));
    tpk_node *x = run->base ? tpk_call_model(g, run->base, TPK_NODES(pixels), NULL) : pixels;
    tpk_model *model = model_of(g, pixels, tpk_call_model(g, models.whole, TPK_NODES(x), NULL), "transfer");
    check(tpk_model_save(model, path, NULL));
    printf("Saved %s, trained on all the photographs.\n", path);
    tpk_model_free(model);
    tpk_graph_free(g);
    free_classifier(&models);
}

static void run_frozen_layers(experiment *run) {
    run->inputs =
        TPK_ARRAY(run->photos.pixels, TPK_UINT8, run->photos.count, RESNET18_SIDE, RESNET18_SIDE, 3);
    if (run->unfrozen < RESNET18_STAGES) {
        make_base(run);
        run->inputs = predict(run->base, &run->inputs);
    }
    classifier models = make_classifier(run);
    compile(run, models.backbone, NULL);
    run->pooled = predict(models.backbone, &run->inputs);
    printf("The head is trained for %d epochs. Then %lld of the backbone's weights join it, for %lld more.\n",
           HEAD_EPOCHS, (long long)tpk_model_count_trainable_params(models.backbone),
           (long long)run->given.epochs);
    free_classifier(&models);
}

/* The default backbone is pinned to one revision. Any other is the user's to vouch for. */
static tpk_safetensors *fetch_weights(const char *backbone, const char *sha256) {
    const bool is_default = !sha256 && strcmp(backbone, RESNET18_REPOSITORY) == 0;
    char path[TPK_MAX_PATH];
    check(tpk_hub_fetch(backbone, RESNET18_FILE,
                        TPK_OPTS(hub, .sha256 = is_default ? RESNET18_SHA256 : sha256,
                                 .revision = is_default ? RESNET18_REVISION : NULL),
                        path, sizeof path));
    tpk_safetensors *weights = NULL;
    check(tpk_safetensors_load(path, &weights));
    printf("Its weights are in %s\n", path);
    return weights;
}

static photo_set find_photos(const char *folder) {
    char flowers[TPK_MAX_PATH];
    const char *data = getenv("TPUKERAS_DATA_DIR");
    if (!folder && (!data || !data[0]))
        stop(1,
             "name a folder of photographs with --photos, or set TPUKERAS_DATA_DIR to one that has flowers/");
    if (!folder)
        snprintf(flowers, sizeof flowers, "%s/flowers", data);
    return load_photos(folder ? folder : flowers, RESNET18_SIDE);
}

int main(int argc, char **argv) {
    const char *folder = NULL, *backbone = RESNET18_REPOSITORY, *sha256 = NULL, *output = NULL;
    bool only_fetch = false;
    experiment run = {.folds = 5, .unfrozen = 1};
    run.given = (flags){.epochs = 1,
                        .seed = 1,
                        .cores = tpk_launched_ranks().count,
                        .precision = TPK_PRECISION_F32,
                        .own = {{"photos", .text = &folder},
                                {"backbone", .text = &backbone},
                                {"sha256", .text = &sha256},
                                {"output", .text = &output},
                                {"fetch", .on = &only_fetch},
                                {"stages", .number = &run.unfrozen, 1, RESNET18_STAGES},
                                {"folds", .number = &run.folds, 2, 1000}}};
    parse_flags(argc, argv, usage, &run.given);
    if (output)
        require_output(output, ".keras");
    greet("Finding the backbone");
    run.weights = fetch_weights(backbone, sha256);
    if (!only_fetch) {
        run.photos = find_photos(folder);
        if (run.photos.count < run.folds)
            stop(1, "%lld photographs are too few for %lld folds", (long long)run.photos.count,
                 (long long)run.folds);
        run.strategy = list_cores(&run.given);
        run_frozen_layers(&run);
        const double accuracy = cross_validate(&run);
        if (output)
            train_on_all_and_save(&run, output);
        printf("cross-validated accuracy: %.4f\n", accuracy);
    }
    if (run.base)
        free_rows(run.inputs);
    free_rows(run.pooled);
    free_photos(&run.photos);
    tpk_model_free(run.base);
    tpk_strategy_free(run.strategy);
    tpk_safetensors_free(run.weights);
    return 0;
}
