/* Feeding a model from a dataset. */
#include "model/feed.h"

#include "base/clock.h"
#include "data/iterator.h"
#include "model/batching.h"
#include "model/compile.h"
#include "model/shapes.h"

tpk_status tpk_feed_plan(tpk_model *model, tpk_step kind, const tpk_data *data, int64_t batch_size,
                         bool verbose, dataset_feed *feed) {
    tpk_data given;
    *feed = (dataset_feed){0};
    TPK_TRY(tpk_require_compiled(model, kind));
    TPK_TRY(tpk_read_options(&given, sizeof given, data, "tpk_data"));
    if (!given.dataset)
        return TPK_OK;
    if (given.x || given.y || given.sample_weight)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "a dataset takes the place of x, y and sample_weight, which belong in its batches");
    TPK_TRY(tpk_dataset_status(given.dataset));
    const int64_t own_size = tpk_dataset_batch_size(given.dataset);
    if (batch_size != 0 && batch_size != own_size)
        return TPK_FAIL(
            TPK_ERROR_ARGUMENT,
            "a batch size of %lld was given, but a dataset makes its own batches; leave the option "
            "out, and give the size to tpk_dataset_batch",
            (long long)batch_size);
    *feed = (dataset_feed){given.dataset, given.class_weight, kind, .verbose = verbose, .model = model};
    return own_size > 0 ? tpk_resolve_batch_size(model, own_size, verbose, &feed->batch_size) : TPK_OK;
}

tpk_status tpk_feed_limit(dataset_feed *feed, int64_t steps, const char *option) {
    feed->limit = steps;
    return steps == 0 && tpk_dataset_length(feed->dataset) == TPK_INFINITE_LENGTH
               ? TPK_FAIL(TPK_ERROR_ARGUMENT, "the dataset never ends, so %s must be given", option)
               : TPK_OK;
}

int64_t tpk_feed_length(const dataset_feed *feed) {
    const int64_t length = tpk_dataset_length(feed->dataset);
    if (feed->limit > 0)
        return length < 0 ? feed->limit : min64(length, feed->limit);
    return max64(length, -1);
}

void tpk_feed_stop(dataset_feed *feed) {
    tpk_iterator_free(feed->iterator);
    feed->iterator = NULL;
    feed->batch = NULL;
}

static tpk_status size_batch(const dataset_feed *feed, int64_t rows, int64_t *batch_size) {
    *batch_size = feed->batch_size;
    return rows <= feed->batch_size ? TPK_OK
                                    : tpk_single_batch_size(feed->model, feed->kind, rows, batch_size);
}

/* This runs on the dataset's threads, and reads only what cannot change while a feed is open. A batch of a
 * size that cannot run is left whole, to be refused when it is taken. */
static tpk_row_range own_rows(int64_t rows, void *user_data) {
    const dataset_feed *feed = user_data;
    const host_target *host = &feed->model->compiled->host;
    int64_t batch_size = 0;
    if (rows == 0 || size_batch(feed, rows, &batch_size) != TPK_OK)
        return (tpk_row_range){0, rows};
    const row_share share = tpk_share_rows(tpk_pod_ranks(host->pod), (row_selection){.count = rows},
                                           tpk_rows_per_core(feed->model, rows, batch_size) * host->replicas);
    return (tpk_row_range){share.fed.first, share.fed.count};
}

tpk_status tpk_feed_start(dataset_feed *feed, int64_t round, bool cycles, int64_t first_batch) {
    tpk_feed_stop(feed);
    feed->fetched = first_batch;
    feed->rows = 0;
    tpk_dataset *read = tpk_dataset_share(feed->dataset);
    if (cycles && tpk_dataset_length(read) != TPK_INFINITE_LENGTH)
        read = tpk_dataset_repeat(read, TPK_INFINITE_LENGTH);
    if (feed->limit > 0)
        read = tpk_dataset_take(read, feed->limit);
    const void *position = feed->position;
    feed->position = NULL;
    const tpk_iterator_options *options =
        TPK_OPTS(iterator, .round = round, .share = pod_of(feed->model) ? own_rows : NULL, .user_data = feed,
                 .position = position, .position_size = feed->position_size);
    const tpk_status status = tpk_iterator_new(read, options, &feed->iterator);
    tpk_dataset_free(read);
    TPK_TRY(status);
    tpk_iterator_set_verbose(feed->iterator, feed->verbose);
    return position ? TPK_OK : tpk_iterator_skip(feed->iterator, first_batch);
}

static tpk_status blame_batch(const dataset_feed *feed, tpk_status status) {
    return TPK_FAIL(status, "batch %lld of the dataset: %s", (long long)feed->fetched - 1, tpk_last_error());
}

tpk_status tpk_feed_fetch(dataset_feed *feed) {
    if (feed->batch)
        return TPK_OK;
    const double began = monotonic_seconds();
    const tpk_status status = tpk_iterator_next(feed->iterator, &feed->batch);
    feed->waited_seconds += monotonic_seconds() - began;
    feed->fetched += feed->batch || status != TPK_OK;
    if (status != TPK_OK)
        return blame_batch(feed, status);
    return feed->fetched == 0 && feed->kind != TPK_STEP_PREDICT
               ? TPK_FAIL(TPK_ERROR_SHAPE, "the dataset has no batches")
               : TPK_OK;
}

/* A batch has the inputs, then the targets, then any sample weights. predict looks at the inputs alone. */
static tpk_status sort_arrays(const tpk_model *model, const dataset_feed *feed, tpk_data *data) {
    const size_t inputs = (size_t)model->input_count, outputs = (size_t)model->output_count;
    const size_t count = tpk_item_count(feed->batch);
    const tpk_array *arrays = tpk_item_arrays(feed->batch);
    *data = (tpk_data){sizeof *data, arrays, inputs, .class_weight = feed->class_weight};
    if (feed->kind == TPK_STEP_PREDICT)
        return count >= inputs
                   ? TPK_OK
                   : TPK_FAIL(TPK_ERROR_SHAPE, "it has only %zu of the model's %zu inputs", count, inputs);
    const size_t weights = count - inputs - outputs;
    if (count < inputs + outputs || (weights > 1 && weights != outputs))
        return TPK_FAIL(
            TPK_ERROR_SHAPE,
            "it has %zu array%s; the model takes %zu for x, then %zu for y, then optionally %s of sample "
            "weights",
            count, count == 1 ? "" : "s", inputs, outputs, outputs > 1 ? "one, or one for each y," : "one");
    data->y = arrays + inputs;
    data->y_count = outputs;
    data->sample_weight = weights > 0 ? arrays + inputs + outputs : NULL;
    data->sample_weight_count = weights;
    return TPK_OK;
}

/* predict's buffers have one shape for all the rows. */
static tpk_status check_same_outputs(const tpk_model *model, const model_shapes *first,
                                     const model_shapes *now) {
    for (int i = 0; i < model->output_count; i++)
        if (!tpk_shape_equal(&first->outputs[i], &now->outputs[i]))
            return TPK_FAIL(
                TPK_ERROR_SHAPE,
                "it gives \"%s\" the shape %s, where the first batch gave %s; predict such batches "
                "one at a time",
                model->outputs[i]->layer->name, tpk_shape_text(&now->outputs[i]).text,
                tpk_shape_text(&first->outputs[i]).text);
    return TPK_OK;
}

static tpk_status check_batch(tpk_model *model, dataset_feed *feed, checked_data *checked,
                              int64_t *batch_size) {
    tpk_data data;
    TPK_TRY(sort_arrays(model, feed, &data));
    const int64_t global_rows = tpk_iterator_global_rows(feed->iterator),
                  first_row = own_rows(global_rows, feed).first;
    const tpk_status status = tpk_check_arrays(model, feed->kind, &data, checked);
    if (status != TPK_OK && first_row > 0)
        tpk_set_error("in its rows from %lld on, %s", (long long)first_row, tpk_last_error());
    if (status == TPK_ERROR_SHAPE && feed->batch_size == 0 &&
        data.x->shape.rank == model->inputs[0]->shape.rank - 1)
        tpk_set_error("%s; its items must be batches, as tpk_dataset_batch makes them", tpk_last_error());
    TPK_TRY(status);
    feed->first_shapes = feed->first_shapes ? feed->first_shapes : checked->shapes;
    if (feed->kind == TPK_STEP_PREDICT)
        TPK_TRY(check_same_outputs(model, feed->first_shapes, checked->shapes));
    feed->warned = feed->warned || tpk_warn_of_targets(model, checked, feed->verbose);
    checked->rows = max64(checked->rows, global_rows);
    checked->first_row = first_row;
    return size_batch(feed, checked->rows, batch_size);
}

tpk_status tpk_feed_take(tpk_model *model, dataset_feed *feed, checked_data *checked, int64_t *batch_size) {
    const tpk_status status = check_batch(model, feed, checked, batch_size);
    feed->batch = NULL;
    if (status != TPK_OK)
        return blame_batch(feed, status);
    feed->rows += checked->rows;
    return TPK_OK;
}

static tpk_status check_first(tpk_model *model, dataset_feed *feed, checked_data *checked) {
    int64_t batch_size = 0;
    TPK_TRY(tpk_feed_start(feed, 0, false, 0));
    TPK_TRY(tpk_feed_fetch(feed));
    if (!feed->batch)
        return TPK_FAIL(TPK_ERROR_SHAPE, "the dataset has no batches");
    TPK_TRY(tpk_feed_take(model, feed, checked, &batch_size));
    *checked = (checked_data){.rows = checked->rows, .shapes = checked->shapes};
    return TPK_OK;
}

tpk_status tpk_feed_try(tpk_model *model, dataset_feed *feed, checked_data *checked) {
    const int64_t limit = feed->limit;
    feed->limit = 1;
    const tpk_status status = check_first(model, feed, checked);
    tpk_feed_stop(feed);
    feed->limit = limit;
    return status;
}

static tpk_row_range no_rows(int64_t rows, void *user_data) {
    (void)rows;
    (void)user_data;
    return (tpk_row_range){0, 0};
}

tpk_status tpk_feed_count_rows(const dataset_feed *feed, int64_t *rows) {
    if (tpk_dataset_length(feed->dataset) == TPK_INFINITE_LENGTH)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the dataset never ends, so its rows cannot be counted");
    tpk_iterator *iterator = NULL;
    TPK_TRY(tpk_iterator_new(feed->dataset, TPK_OPTS(iterator, .share = no_rows), &iterator));
    const tpk_item *batch = NULL;
    tpk_status status = TPK_OK;
    for (*rows = 0; (status = tpk_iterator_next(iterator, &batch)) == TPK_OK && batch;)
        *rows += tpk_iterator_global_rows(iterator);
    tpk_iterator_free(iterator);
    return status;
}
