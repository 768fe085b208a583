#include "serving/served.h"

tpk_model *scrambled_sentiment_model(sentiment_sizes sizes) {
    tpk_model *model = sentiment_model(sizes, TPK_ANY, 0);
    scramble_weights(model);
    return model;
}

tpk_servable *serve_and_free(tpk_model *model, const tpk_servable_options *options) {
    tpk_servable *servable = NULL;
    assert_ok(tpk_servable_new(model, options, &servable));
    tpk_model_free(model);
    return servable;
}

tpk_serving_workspace *new_workspace(int32_t threads) {
    tpk_serving_workspace *space = NULL;
    assert_ok(tpk_serving_workspace_new(TPK_OPTS(serving_workspace, .threads = threads), &space));
    return space;
}

tpk_status score_rows(const tpk_servable *servable, tpk_serving_workspace *space,
                      const labelled_rows *reviews, int64_t first, int64_t rows, float *scores) {
    const int64_t steps = reviews->x.shape.dims[1];
    tpk_buffer room = {.capacity = (size_t)rows};
    room.data = scores;
    return tpk_servable_predict(
        servable, space, TPK_DATA(.x = &TPK_ARRAY(reviews->ids + first * steps, TPK_INT32, rows, steps)),
        &room, 1);
}
