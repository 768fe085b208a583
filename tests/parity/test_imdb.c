/* Compares the full-size IMDB model, as our API builds it, with Keras 2: predictions, gradients and training.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "python.h"
#include "records.h"

/* Keras would take minutes over all the steps with the whole batch. */
enum { STEPS = 10, STEP_ROWS = 200, WHOLE_BATCH = 1024 };

static const char LOSS[] = "binary_crossentropy";
static char *root;

/* A recurrent kernel gets little, since a chaotic recurrence would magnify rounding beyond any tolerance. */
static float noise_for(const char *name, const tpk_shape *shape) {
    if (shape->rank == 1 || strstr(name, "/embeddings"))
        return 1;
    return (strstr(name, "/recurrent_kernel") ? 0.5F : 2) / sqrtf((float)shape->dims[0]);
}

/* Initial weights leave the biases zero and every prediction near a half, which would hide many faults. */
static tpk_model *perturbed_model(void) {
    tpk_model *model = sentiment_model(IMDB_SIZES, 0, 1);
    uint64_t random = 1;
    for (size_t index = 0; index < tpk_model_weight_count(model); index++) {
        tpk_array weight;
        assert_ok(tpk_model_get_weight(model, index, &weight));
        const float noise = noise_for(tpk_model_weight_name(model, index), &weight.shape);
        const int64_t count = weight_size(model, index);
        float *values = allocate(count, sizeof *values);
        for (int64_t i = 0; i < count; i++)
            values[i] = ((const float *)weight.data)[i] + noise * next_float(&random);
        set_weight_values(model, index, values);
        free(values);
    }
    return model;
}

/* From 1 to limit - 1, each with a chance near 1 / value, as in Zipf's law. */
static int64_t next_zipf(uint64_t *random, int64_t limit) {
    return (int64_t)pow((double)limit, ((double)next_float(random) + 1) / 2);
}

/* Padded at the front. The first row is all padding, and the second has none. Half of the others are short,
 * because a gradient fades before it reaches the padding of a long one. */
static void draw_ids(int32_t *ids, int64_t rows, uint64_t *random) {
    const int64_t length = IMDB_SIZES.steps;
    for (int64_t row = 1; row < rows; row++) {
        int64_t words = length;
        if (row > 1)
            words = row % 2 ? next_between(random, 1, length) : next_zipf(random, length);
        for (int64_t i = length - words; i < length; i++)
            ids[row * length + i] = (int32_t)next_zipf(random, IMDB_SIZES.words);
    }
}

/* Each step has a batch of its own, so that words come and go. */
static void write_batches(const char *name, int64_t steps, int64_t rows) {
    const path_text folder = join_path(root, name);
    assert_int_equal(mkdir(folder.text, 0700), 0);
    int32_t *ids = allocate(steps * rows * IMDB_SIZES.steps, sizeof *ids);
    float *labels = allocate(steps * rows, sizeof *labels);
    for (int64_t step = 0; step < steps; step++) {
        uint64_t random = 100 + (uint64_t)step;
        draw_ids(ids + step * rows * IMDB_SIZES.steps, rows, &random);
        for (int64_t row = 0; row < rows; row++)
            labels[step * rows + row] = (float)next_between(&random, 0, 1);
    }
    assert_ok(tpk_npy_save(join_path(folder.text, "x0.npy").text,
                           &TPK_ARRAY(ids, TPK_INT32, steps, rows, IMDB_SIZES.steps)));
    assert_ok(
        tpk_npy_save(join_path(folder.text, "y0.npy").text, &TPK_ARRAY(labels, TPK_FLOAT32, steps, rows, 1)));
    free(ids);
    free(labels);
}

static int ask_keras(void **state) {
    (void)state;
    root = make_folder();
    tpk_model *model = perturbed_model();
    assert_ok(tpk_model_save_weights(model, join_path(root, "ours.h5").text, NULL));
    tpk_model_free(model);
    write_batches("steps", STEPS, STEP_ROWS);
    write_batches("whole_batch", 1, WHOLE_BATCH);
    return finish_script(start_script("imdb.py", root, 2, NULL)) ? 0 : -1;
}

static int remove_answers(void **state) {
    (void)state;
    remove_folder(root);
    return 0;
}

static void compare_first_step(const char *name) {
    const path_text folder = join_path(root, name);
    for (int64_t cores = 0; cores <= 8; cores += 8) {
        tpk_model *model = perturbed_model();
        if (cores == 0)
            compare_predictions(model, folder.text, "loaded");
        compare_gradients(model, folder.text, "gradients", LOSS, cores);
        tpk_model_free(model);
    }
}

TEST(predictions_and_gradients_agree) {
    compare_first_step("steps");
}

TEST(predictions_and_gradients_agree_on_the_whole_batch) {
    compare_first_step("whole_batch");
}

static void compare_optimizer(const char *record, const tpk_optimizer_options *options) {
    tpk_model *model = perturbed_model();
    COMPILE(model, 8, .optimizer = options, .loss = LOSS, .precision = TPK_PRECISION_F32);
    compare_training(model, join_path(root, "steps").text, record, 0, STEPS);
    tpk_model_free(model);
}

TEST(tf_train_rmsprop_agrees) {
    compare_optimizer("tf_train_rmsprop",
                      TPK_OPTS(optimizer, .variant = TPK_RMSPROP_TF_TRAIN, .learning_rate = TPK_SET(0.01)));
}

TEST(tf_train_rmsprop_with_momentum_agrees) {
    compare_optimizer("tf_train_momentum",
                      TPK_OPTS(optimizer, .variant = TPK_RMSPROP_TF_TRAIN, .learning_rate = TPK_SET(0.01),
                               .momentum = TPK_SET(0.8)));
}

TEST(rmsprop_agrees) {
    compare_optimizer("rmsprop", TPK_OPTS(optimizer, .name = "rmsprop"));
}

TEST(legacy_rmsprop_agrees) {
    compare_optimizer("legacy_rmsprop", TPK_OPTS(optimizer, .variant = TPK_RMSPROP_KERAS_LEGACY));
}

TEST(sgd_with_momentum_agrees) {
    compare_optimizer("sgd_momentum", TPK_OPTS(optimizer, .name = "sgd", .learning_rate = TPK_SET(0.05),
                                               .momentum = TPK_SET(0.9)));
}

int main(void) {
    if (!has_python())
        return skip_all_without_python();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(predictions_and_gradients_agree),
        cmocka_unit_test(predictions_and_gradients_agree_on_the_whole_batch),
        cmocka_unit_test(tf_train_rmsprop_agrees),
        cmocka_unit_test(tf_train_rmsprop_with_momentum_agrees),
        cmocka_unit_test(rmsprop_agrees),
        cmocka_unit_test(legacy_rmsprop_agrees),
        cmocka_unit_test(sgd_with_momentum_agrees),
    };
    return cmocka_run_group_tests(tests, ask_keras, remove_answers);
}
