/* What the tests of serving share. Each of these fails the test on an error, unless it returns a status. */
#ifndef TESTS_SERVING_SERVED_H
#define TESTS_SERVING_SERVED_H

#include "support/models.h"

/* With weights that set the rows' scores well apart. */
tpk_model *scrambled_sentiment_model(sentiment_sizes sizes);

/* Makes a servable, and frees the model. */
tpk_servable *serve_and_free(tpk_model *model, const tpk_servable_options *options);

tpk_serving_workspace *new_workspace(int32_t threads);

/* Scores some of the reviews, from `first` on. */
tpk_status score_rows(const tpk_servable *servable, tpk_serving_workspace *space,
                      const labelled_rows *reviews, int64_t first, int64_t rows, float *scores);

#endif
