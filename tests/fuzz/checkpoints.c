/* What a run resumes from: a checkpoint, the log to which a CSVLogger appends, and a position in a dataset.
 * The checksums are added here. */
#include <sys/stat.h>
#include <unistd.h>

#include "base/crc.h"
#include "fit/checkpoint.h"
#include "fuzz/sample_models.h"

enum { ROWS = 6, EPOCHS = 3, SAMPLE = 2, ROUNDS = 4 };

static const float VALUES[ROWS][2] = {{1, 2}, {0, 1}, {3, 1}, {2, 2}, {1, 0}, {0, 3}};
static const tpk_array ARRAYS[] = {{VALUES, TPK_FLOAT32, {2, {ROWS, 2}}},
                                   {VALUES, TPK_FLOAT32, {2, {ROWS, 2}}}};

static tpk_status keep_most(const tpk_item *item, bool *keep, void *user_data) {
    (void)user_data;
    *keep = tpk_item_seed(item) % 4 > 0;
    return TPK_OK;
}

/* Its rounds differ in length, so a position in it lists them. */
static tpk_dataset *batches(void) {
    tpk_dataset *rows = tpk_dataset_filter(tpk_dataset_from_arrays(ARRAYS, 2, NULL), keep_most, NULL);
    return tpk_dataset_batch(tpk_dataset_repeat(tpk_dataset_shuffle(rows, 3, NULL), ROUNDS), 2, NULL);
}

static tpk_status stop_soon(tpk_fit_event *event) {
    if (++*(int *)event->user_data == 3)
        tpk_model_request_stop(event->model);
    return TPK_OK;
}

/* Takes three more steps, from whatever checkpoint and log are in the scratch folder. */
static bool fit(bool from_dataset) {
    tpk_model *model = untrained_sample(SAMPLE);
    tpk_dataset *dataset = batches();
    tpk_callback *callbacks[5] = {NULL};
    int steps = 0;
    const path_text log = scratch_path("log.csv"), folder = scratch_path("run");
    assert_ok(tpk_model_compile(model, TPK_OPTS(compile, .amend = true, .threads = 1,
                                                .optimizer = TPK_OPTS(optimizer, .name = "adam"))));
    assert_ok(tpk_backup_and_restore_new(
        TPK_OPTS(backup_and_restore, .backup_dir = folder.text, .max_to_keep = 1), &callbacks[0]));
    assert_ok(tpk_csv_logger_new(TPK_OPTS(csv_logger, .filename = log.text, .append = true), &callbacks[1]));
    assert_ok(tpk_early_stopping_new(
        TPK_OPTS(early_stopping, .monitor = "loss", .patience = 2, .restore_best_weights = true),
        &callbacks[2]));
    assert_ok(tpk_reduce_lr_on_plateau_new(TPK_OPTS(reduce_lr_on_plateau, .monitor = "loss"), &callbacks[3]));
    assert_ok(tpk_callback_new(TPK_OPTS(callback, .on_train_batch_end = stop_soon, .user_data = &steps),
                               &callbacks[4]));
    const tpk_status status =
        tpk_model_fit(model, from_dataset ? TPK_DATA(.dataset = dataset) : TPK_DATA(.x = ARRAYS, .y = ARRAYS),
                      TPK_OPTS(fit, .batch_size = from_dataset ? 0 : 2, .epochs = EPOCHS,
                               .steps_per_epoch = 2, .callbacks = {callbacks, TPK_COUNT(callbacks)}),
                      NULL);
    const bool ran = status == TPK_ERROR_INTERRUPTED || succeeded(status);
    for (size_t i = 0; i < TPK_COUNT(callbacks); i++)
        tpk_callback_free(callbacks[i]);
    tpk_dataset_free(dataset);
    tpk_model_free(model);
    return ran;
}

static void start_afresh(void) {
    const path_text folder = scratch_path("run");
    if (access(folder.text, F_OK) == 0)
        remove_folder(strdup(folder.text));
    assert_int_equal(mkdir(folder.text, 0700), 0);
}

static const char CHECKPOINT[] = "run/step-000000003.ckpt";

/* The input is a byte that chooses the data, a part with the log, and the checkpoint. */
static bool read_checkpoint(slice input) {
    const bool from_dataset = take_byte(&input) % 2;
    start_afresh();
    scratch_file("log.csv", take_part(&input));
    pile file = {0};
    append(&file, input.bytes, input.size);
    append(&file, &(uint32_t){tpk_crc32c(0, input.bytes, input.size)}, sizeof(uint32_t));
    scratch_file(CHECKPOINT, slice_over(file));
    free(file.bytes);
    return fit(from_dataset);
}

typedef struct {
    pile log, checkpoint;
    size_t fact_bytes; /* Up to the end of the run's identity. */
} stopped_run;

static const stopped_run *first_run(bool from_dataset) {
    static stopped_run runs[2];
    stopped_run *run = &runs[from_dataset];
    if (run->checkpoint.bytes)
        return run;
    start_afresh();
    const path_text log = scratch_file("log.csv", SLICE(""));
    if (!fit(from_dataset))
        fail_test("%s", tpk_last_error());
    append_file(&run->log, log.text);
    append_file(&run->checkpoint, scratch_path(CHECKPOINT).text);
    checkpoint_view view;
    assert_ok(tpk_checkpoint_open(run->checkpoint.bytes, run->checkpoint.size, &view));
    const char *last = view.facts[IDENTITY_PARTS - 1];
    run->fact_bytes = (size_t)(last - run->checkpoint.bytes) + view.fact_sizes[IDENTITY_PARTS - 1];
    return run;
}

/* The facts about a run are most of its checkpoint, and any change to them is refused. So here they are those
 * of the seed, and the input has only the state that follows them. */
static bool read_state(slice input) {
    const uint8_t from_dataset = take_byte(&input) % 2;
    pile whole = {0};
    append(&whole, &from_dataset, 1);
    append_part(&whole, take_part(&input));
    const stopped_run *run = first_run(from_dataset);
    append(&whole, run->checkpoint.bytes, run->fact_bytes);
    append(&whole, input.bytes, input.size);
    const bool accepted = read_checkpoint(slice_over(whole));
    free(whole.bytes);
    return accepted;
}

static bool read_position(slice input) {
    pile position = {0};
    append(&position, input.bytes, input.size);
    append(&position, &(uint64_t){tpk_crc32c(0, input.bytes, input.size)}, sizeof(uint64_t));
    tpk_dataset *dataset = batches();
    tpk_iterator *iterator = NULL;
    const tpk_item *item = NULL;
    const void *next = NULL;
    size_t size = 0;
    const bool accepted =
        succeeded(tpk_iterator_new(
            dataset,
            TPK_OPTS(iterator, .threads = 1, .position = position.bytes, .position_size = position.size),
            &iterator)) &&
        succeeded(tpk_iterator_next(iterator, &item)) &&
        succeeded(tpk_iterator_position(iterator, &next, &size));
    if (item)
        read_array(tpk_item_arrays(item));
    tpk_iterator_free(iterator);
    tpk_dataset_free(dataset);
    free(position.bytes);
    return accepted;
}

static void add_position(void) {
    tpk_dataset *dataset = batches();
    tpk_iterator *iterator = NULL;
    const void *position = NULL;
    size_t size = 0;
    assert_ok(tpk_iterator_new(dataset, NULL, &iterator));
    assert_ok(tpk_iterator_skip(iterator, ROWS));
    assert_ok(tpk_iterator_position(iterator, &position, &size));
    add_seed(read_position, (slice){position, size - sizeof(uint64_t)});
    tpk_iterator_free(iterator);
    tpk_dataset_free(dataset);
}

static void add_run(fuzz_reader reader, uint8_t from_dataset, slice log, slice rest) {
    pile input = {0};
    append(&input, &from_dataset, 1);
    append_part(&input, log);
    append(&input, rest.bytes, rest.size);
    add_seed(reader, slice_over(input));
    free(input.bytes);
}

static void seed(void) {
    for (uint8_t from_dataset = 0; from_dataset < 2; from_dataset++) {
        const stopped_run *run = first_run(from_dataset);
        const slice whole = {run->checkpoint.bytes, run->checkpoint.size - sizeof(uint32_t)};
        add_run(read_checkpoint, from_dataset, slice_over(run->log), whole);
        add_run(read_state, from_dataset, slice_over(run->log),
                (slice){whole.bytes + run->fact_bytes, whole.size - run->fact_bytes});
    }
    add_position();
}

const fuzz_target checkpoints_target = {
    "checkpoints",
    {read_checkpoint, read_state, read_position},
    seed,
    .dictionary =
        "\r\n1, \r\n2, \xff\xff\xff\xff\xff\xff\xff\x7f \xfe\xff\xff\xff\xff\xff\xff\x3f \xff\xff\xff\x7f"};
