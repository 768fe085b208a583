/* Batch sizes. */
#include "model/batching.h"

#include "model/compile.h"
#include "tpu/topology.h"

static int64_t cores_of(const tpk_model *model) {
    return model->compiled->host.replicas;
}

/* A static batch size is the global one (TensorFlow 2's rule) or one core's share (TensorFlow 1's). */
static bool static_size_can_be_global(const tpk_model *model) {
    return model->static_batch % cores_of(model) == 0;
}

static tpk_status refuse_for_static_size(const tpk_model *model, int64_t given) {
    const long long fixed = model->static_batch, cores = cores_of(model);
    char choices[128];
    if (cores == 1)
        snprintf(choices, sizeof choices, "%lld", fixed);
    else if (static_size_can_be_global(model))
        snprintf(choices, sizeof choices, "%lld, or %lld (%lld on each of %lld cores)", fixed, fixed * cores,
                 fixed, cores);
    else
        snprintf(choices, sizeof choices, "%lld (%lld on each of %lld cores)", fixed * cores, fixed, cores);
    return TPK_FAIL(TPK_ERROR_SHAPE,
                    "a batch of %lld does not fit the input's static batch size of %lld; use %s",
                    (long long)given, fixed, choices);
}

/* The multiples of `unit` on either side of `size`, as "8 or 16"; just the upper if the lower is 0. */
typedef struct {
    char text[64];
} size_choices;

static size_choices nearest_multiples(int64_t size, int64_t unit) {
    size_choices choices;
    const long long below = size / unit * unit;
    if (below > 0)
        snprintf(choices.text, sizeof choices.text, "%lld or %lld", below, below + unit);
    else
        snprintf(choices.text, sizeof choices.text, "%lld", (long long)unit);
    return choices;
}

tpk_status tpk_resolve_batch_size(const tpk_model *model, int64_t given, bool verbose, int64_t *batch_size) {
    const int64_t cores = cores_of(model), fixed = model->static_batch;
    if (given == 0) {
        *batch_size = fixed == 0                         ? round_up(KERAS_BATCH_SIZE, cores)
                      : static_size_can_be_global(model) ? fixed
                                                         : fixed * cores;
        return TPK_OK;
    }
    TPK_TRY(tpk_check_size(given, "batch_size"));
    if (fixed != 0 && given != fixed * cores && !(given == fixed && static_size_can_be_global(model)))
        return refuse_for_static_size(model, given);
    if (given % cores != 0)
        return TPK_FAIL(TPK_ERROR_SHAPE, "a batch of %lld does not divide among %lld cores; use %s",
                        (long long)given, (long long)cores, nearest_multiples(given, cores).text);
    if (model->compiled->tpu && given / cores % SUBLANES != 0)
        tpk_warn(verbose,
                 "a batch of %lld gives each core %lld rows, which a TPU pads to a multiple of %d; %s would "
                 "waste none",
                 (long long)given, (long long)(given / cores), SUBLANES,
                 nearest_multiples(given, SUBLANES * cores).text);
    *batch_size = given;
    return TPK_OK;
}

/* How many sizes there are in each doubling. A loop that trains on batches of its own repeats their size for
 * long enough to repay a closer fit. */
enum { FEW_SIZES = 4, TRAINING_SIZES = 16 };

/* Rounds up to one of those, so there are few programs and little padding. */
static int64_t padded_size(int64_t rows, int64_t sizes) {
    int64_t unit = 1;
    while (rows > 2 * sizes * unit)
        unit *= 2;
    return round_up(rows, unit);
}

tpk_status tpk_single_batch_size(const tpk_model *model, tpk_step kind, int64_t rows, int64_t *batch_size) {
    const int64_t cores = cores_of(model), fixed = model->static_batch;
    if (fixed == 0 && kind == TPK_STEP_TRAIN && cores > 1 && rows > 0 && rows % cores == 0)
        *batch_size = rows; /* Such a size was chosen, and will come again. */
    else if (fixed == 0)
        *batch_size = padded_size(ceil_div(max64(rows, 1), cores),
                                  kind == TPK_STEP_TRAIN ? TRAINING_SIZES : FEW_SIZES) *
                      cores;
    else
        *batch_size = rows <= fixed && static_size_can_be_global(model) ? fixed : fixed * cores;
    return rows <= *batch_size ? TPK_OK : refuse_for_static_size(model, rows);
}

int64_t tpk_rows_per_core(const tpk_model *model, int64_t rows, int64_t batch_size) {
    const int64_t full = batch_size / cores_of(model);
    return model->static_batch != 0 ? full
                                    : min64(full, padded_size(ceil_div(rows, cores_of(model)), FEW_SIZES));
}

row_share tpk_share_rows(tpk_ranks ranks, row_selection rows, int64_t padded_rows) {
    const int64_t padded = padded_rows / ranks.count, first = padded * ranks.rank;
    const int64_t first_fed = min64(first, max64(rows.count - 1, 0));
    const row_selection fed = {rows.order, rows.first + first_fed, min64(padded, rows.count - first_fed)};
    return (row_share){first, padded, first < rows.count ? fed.count : 0, fed, padded_rows, rows.count};
}
