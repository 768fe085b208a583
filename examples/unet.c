/* Trains a U-Net with two outputs, a mask and a depth map, in a loop of its own on emulated TPU cores. */
#include <math.h>
#include <sys/resource.h>
#include <time.h>

#include "common.h"
#include "scenes.h"
#include "unet_model.h"

enum { TEST_SCENES = 128, SHOWN = 8, REPORTS = 10, GAP = 4, TILE = SCENE_SIDE + GAP };

static const char usage[] =
    "usage: unet [--full] [--skips concat|add] [--steps N] [--batch N] [--output OUT.png] [--seed N]\n"
    "            [--precision f32|bf16|mixed_bf16] [--cores N] [--threads N]\n"
    "defaults: concat, 300 steps of 16 scenes (with --full, 10 of 128), unet.png, seed 1, bf16,\n"
    "          8 emulated cores, every CPU allowed\n";

typedef struct {
    int64_t count;
    uint8_t *images;
    float *masks, *depths;
} scene_batch;

static scene_batch new_batch(int64_t count) {
    return (scene_batch){count, allocate(count * SCENE_PIXELS, 3),
                         allocate(count * SCENE_PIXELS, sizeof(float)),
                         allocate(count * SCENE_PIXELS, sizeof(float))};
}

static void free_batch(scene_batch *batch) {
    free(batch->images);
    free(batch->masks);
    free(batch->depths);
}

static void fill_batch(const scene_batch *batch, uint64_t first) {
    for (int64_t i = 0; i < batch->count; i++)
        draw_scene(first + (uint64_t)i, batch->images + i * SCENE_PIXELS * 3, batch->masks + i * SCENE_PIXELS,
                   batch->depths + i * SCENE_PIXELS);
}

static tpk_array images_of(const scene_batch *batch) {
    return TPK_ARRAY(batch->images, TPK_UINT8, batch->count, SCENE_SIDE, SCENE_SIDE, 3);
}

static void compile(tpk_model *model, const flags *given, int64_t steps, double rate) {
    tpk_strategy *strategy = list_cores(given);
    const tpk_schedule_options *schedule = TPK_OPTS(
        schedule, .name = "cosine_decay", .warmup_steps = steps / 20, .decay_steps = steps - steps / 20);
    check(tpk_model_compile(
        model, TPK_OPTS(compile,
                        .optimizer = TPK_OPTS(optimizer, .name = "adam", .learning_rate = TPK_SET(rate),
                                              .beta_2 = TPK_SET(0.99), .schedule = schedule),
                        .losses = TPK_MEASURES(TPK_OPTS(loss, .name = "binary_crossentropy"),
                                               TPK_OPTS(loss, .name = "mae")),
                        .loss_weights = TPK_NUMBERS(1, 0.5), .strategy = strategy,
                        .precision = given->precision, .threads = (int32_t)given->threads)));
    tpk_strategy_free(strategy);
}

typedef enum { DATA, FORWARD_AND_BACKWARD, ALL_REDUCE, UPDATE, SECTIONS } section;

typedef struct {
    double last, seconds[SECTIONS];
} stopwatch;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void lap(stopwatch *watch, section finished) {
    const double time = now();
    watch->seconds[finished] += time - watch->last;
    watch->last = time;
}

static void print_sections(const stopwatch *watch, int64_t steps) {
    static const char *const names[SECTIONS] = {"data", "forward and backward", "all-reduce", "update"};
    double total = 0;
    for (int i = 0; i < SECTIONS; i++)
        total += watch->seconds[i];
    printf("\nTime on this host, the first step's compiling included:\n");
    for (int i = 0; i < SECTIONS; i++)
        printf("  %-22s%8.2f s %9.1f ms a step %5.1f%%\n", names[i], watch->seconds[i],
               1000 * watch->seconds[i] / (double)steps, 100 * watch->seconds[i] / total);
    struct rusage used;
    getrusage(RUSAGE_SELF, &used);
    printf("Peak memory: %ld MiB\n\n", used.ru_maxrss / 1024);
}

/* Every step has new scenes, numbered on from `first`. */
static void train(tpk_model *model, int64_t steps, int64_t batch_size, uint64_t first) {
    scene_batch batch = new_batch(batch_size);
    const tpk_array x = images_of(&batch);
    const tpk_array y[] = {TPK_ARRAY(batch.masks, TPK_FLOAT32, batch_size, SCENE_SIDE, SCENE_SIDE, 1),
                           TPK_ARRAY(batch.depths, TPK_FLOAT32, batch_size, SCENE_SIDE, SCENE_SIDE, 1)};
    stopwatch watch = {.last = now()};
    for (int64_t step = 0; step < steps; step++) {
        fill_batch(&batch, first + (uint64_t)(step * batch_size));
        lap(&watch, DATA);
        tpk_logs *logs = NULL;
        check(tpk_model_compute_gradients(model, TPK_DATA(.x = &x, .y = y, .y_count = 2), &logs));
        lap(&watch, FORWARD_AND_BACKWARD);
        check(tpk_model_reduce_gradients(model));
        lap(&watch, ALL_REDUCE);
        check(tpk_model_apply_gradients(model));
        lap(&watch, UPDATE);
        if ((step + 1) * REPORTS / steps > step * REPORTS / steps) {
            printf("Step %lld/%lld - mask_loss: %.4f - depth_loss: %.4f\n", (long long)step + 1,
                   (long long)steps, tpk_logs_get(logs, "mask_loss"), tpk_logs_get(logs, "depth_loss"));
            fflush(stdout);
        }
        tpk_logs_free(logs);
    }
    print_sections(&watch, steps);
    free_batch(&batch);
}

/* A column for each scene. Its rows are the input, the true and predicted masks, and the true and predicted
 * depths, with near as bright. */
static void save_picture(const char *path, const scene_batch *truth, const scene_batch *guess) {
    enum { ROWS = 5, HEIGHT = ROWS * TILE + GAP, WIDTH = SHOWN * TILE + GAP, BORDER = 90 };
    const float *const maps[ROWS] = {NULL, truth->masks, guess->masks, truth->depths, guess->depths};
    float *picture = allocate(HEIGHT * WIDTH * 3, sizeof(float));
    for (int i = 0; i < HEIGHT * WIDTH * 3; i++) {
        const int down = i / 3 / WIDTH, across = i / 3 % WIDTH, y = down % TILE - GAP,
                  x = across % TILE - GAP;
        const int row = down / TILE, pixel = across / TILE * SCENE_PIXELS + y * SCENE_SIDE + x;
        if (y < 0 || x < 0)
            picture[i] = BORDER;
        else if (row == 0)
            picture[i] = truth->images[3 * pixel + i % 3];
        else
            picture[i] = 255 * (row < 3 ? maps[row][pixel] : 1 - maps[row][pixel]);
    }
    check(tpk_image_save(path, &TPK_ARRAY(picture, TPK_FLOAT32, HEIGHT, WIDTH, 3), NULL));
    free(picture);
    printf("Saved %s. Its rows: inputs, true masks, predicted masks, true depths, predicted depths.\n", path);
}

static void test(tpk_model *model, int64_t batch_size, const char *path) {
    enum { PIXELS = TEST_SCENES * SCENE_PIXELS };
    scene_batch truth = new_batch(TEST_SCENES), guess = new_batch(TEST_SCENES);
    fill_batch(&truth, 0);
    const tpk_array x = images_of(&truth);
    check(tpk_model_predict(model, TPK_DATA(.x = &x), TPK_OPTS(predict, .batch_size = batch_size),
                            (tpk_buffer[]){{guess.masks, PIXELS}, {guess.depths, PIXELS}}, 2));
    double both = 0, either = 0, depth_error = 0;
    for (int i = 0; i < PIXELS; i++) {
        const bool is_object = truth.masks[i] > 0.5F, seems_object = guess.masks[i] > 0.5F;
        both += is_object && seems_object;
        either += is_object || seems_object;
        depth_error += (double)fabsf(guess.depths[i] - truth.depths[i]);
    }
    if (tpk_launched_ranks().rank == 0)
        save_picture(path, &truth, &guess);
    printf("On %d new scenes:\ndepth error: %.4f\nmask IoU: %.4f\n", TEST_SCENES, depth_error / PIXELS,
           both / either);
    free_batch(&truth);
    free_batch(&guess);
}

int main(int argc, char **argv) {
    unet_design design = {.side = SCENE_SIDE};
    const char *skips = "concat", *output = "unet.png";
    int64_t steps = 0, batch_size = 0;
    flags given = {.seed = 1,
                   .cores = 8,
                   .precision = TPK_PRECISION_BF16,
                   .own = {{"full", .on = &design.full},
                           {"skips", .text = &skips},
                           {"output", .text = &output},
                           {"steps", .number = &steps, 1, 1000000},
                           {"batch", .number = &batch_size, 1, 65536}}};
    parse_flags(argc, argv, usage, &given);
    design.adds_skips = strcmp(skips, "add") == 0;
    design.seed = (uint64_t)given.seed;
    if (!design.adds_skips && strcmp(skips, "concat") != 0)
        stop(2, "--skips takes concat or add, not \"%s\"", skips);
    require_output(output, ".png");
    if (steps == 0)
        steps = design.full ? 10 : 300;
    if (batch_size == 0)
        batch_size = design.full ? 128 : 16;
    /* A step would pad such a batch, but the test at the end would refuse it. */
    if (batch_size % given.cores != 0)
        stop(2, "a batch of %lld does not divide among %lld cores; change --batch or --cores",
             (long long)batch_size, (long long)given.cores);
    greet("Building the U-Net");

    tpk_model *model = NULL;
    check(unet_new(design, &model));
    printf("It has %lld parameters in %zu layers. The scenes are generated.\n",
           (long long)tpk_model_count_params(model), tpk_model_layer_count(model));
    compile(model, &given, steps, design.full ? 1e-3 : 2e-2);
    /* The test's scenes have the lowest numbers, and each seed has a range of its own above them. */
    train(model, steps, batch_size, (design.seed % 1000000 + 1) << 40);
    test(model, batch_size, output);
    tpk_model_free(model);
    return 0;
}
