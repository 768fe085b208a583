/* Advice. Each change is costed as the step itself was, and kept only if it turns out to help. */
#include "base/number_text.h"
#include "model/profile.h"

/* A change has to give this many times the examples a second. Widening may cost that share of them. */
static const double WORTHWHILE = 1.05, FREE_LOSS = 0.02;

/* A batch is large enough if it has this share of the rate of the best, which is at most that many times
 * ours. */
static const double NEARLY_BEST = 0.9;
enum { BATCH_DOUBLINGS = 6, ADVISED_STEPS_PER_EXECUTION = 32 };

typedef struct {
    const tpu_question *question;
    const ir_graph *program;
    tpk_profile *profile;
    const tpk_modelled_summary *now;
} adviser;

static double gain_of(const adviser *self, tpu_answer answer) {
    return answer.examples_per_second / self->now->examples_per_second;
}

static bool helps(const adviser *self, tpu_answer answer) {
    return answer.fits && (!self->now->fits || gain_of(self, answer) >= WORTHWHILE);
}

static tpk_status add_advice(const adviser *self, const char *kind, const char *change,
                             const tpu_question *costed, tpu_answer answer) {
    arena *memory = &self->profile->memory;
    const number_text outcome =
        self->now->fits ? tpk_print_plainly("%.2f times the examples a second", gain_of(self, answer))
                        : tpk_print_plainly("it fits");
    const number_text figures =
        tpk_print_plainly("at %.2f ms a step and %.2f GiB", answer.step_ms, answer.hbm_bytes / 0x1p30);
    tpk_modelled_advice *made = &self->profile->advice[self->profile->advice_count++];
    *made = (tpk_modelled_advice){
        .kind = kind,
        .text = tpk_arena_format(memory, "%s: %s, %s.", change, outcome.text, figures.text),
        .tpu =
            tpk_arena_format(memory, "%s-%lld", costed->tpu.generation->name, (long long)costed->tpu.cores),
        .batch_size = costed->rows * costed->tpu.cores,
        .steps_per_execution = costed->steps_per_execution,
        .precision = costed->precision,
        .step_ms = answer.step_ms,
        .examples_per_second = answer.examples_per_second,
        .hbm_bytes = answer.hbm_bytes};
    return made->text && made->tpu ? TPK_OK : TPK_OUT_OF_MEMORY();
}

static tpk_status try_rows(const adviser *self, int64_t rows, const char *remark) {
    tpu_question other = *self->question;
    tpu_answer answer;
    other.rows = rows;
    TPK_TRY(tpk_ask_tpu(&other, self->program, &answer));
    const number_text change =
        tpk_print_plainly("Use a batch of %lld%s", (long long)rows * other.tpu.cores, remark);
    return helps(self, answer) ? add_advice(self, "batch_size", change.text, &other, answer) : TPK_OK;
}

/* The least of the doublings that is nearly as fast as any. */
static tpk_status try_larger_batches(const adviser *self, int64_t whole_tiles, int64_t most_rows) {
    double rates[BATCH_DOUBLINGS + 1] = {0}, best = 0;
    tpu_question other = *self->question;
    for (int i = 0; i <= BATCH_DOUBLINGS && whole_tiles << i <= most_rows; i++) {
        tpu_answer answer;
        other.rows = whole_tiles << i;
        TPK_TRY(tpk_ask_tpu(&other, self->program, &answer));
        rates[i] = answer.examples_per_second;
        best = rates[i] > best ? rates[i] : best;
    }
    int chosen = 0;
    while (rates[chosen] < NEARLY_BEST * best)
        chosen++;
    return chosen > 0 ? try_rows(self, whole_tiles << chosen, ", if the model still learns as well") : TPK_OK;
}

static tpk_status advise_batch(const adviser *self) {
    const int64_t rows = self->question->rows, most = self->now->largest_batch_size / self->now->cores;
    if (!self->now->fits) {
        const int64_t unit = most >= LANES ? LANES : most >= SUBLANES ? SUBLANES : 1;
        return most > 0 ? try_rows(self, most / unit * unit, "") : TPK_OK;
    }
    const int64_t whole_tiles = round_up(rows, rows > LANES / 2 ? LANES : SUBLANES);
    if (whole_tiles != rows && whole_tiles <= most)
        TPK_TRY(try_rows(self, whole_tiles, ", which fills each core's tiles"));
    return try_larger_batches(self, whole_tiles, most);
}

static tpk_status advise_dispatch(const adviser *self) {
    tpu_question other = *self->question;
    tpu_answer answer;
    other.steps_per_execution = ADVISED_STEPS_PER_EXECUTION;
    TPK_TRY(tpk_ask_tpu(&other, self->program, &answer));
    const number_text change =
        tpk_print_plainly("Set steps_per_execution to %d", ADVISED_STEPS_PER_EXECUTION);
    return helps(self, answer) ? add_advice(self, "steps_per_execution", change.text, &other, answer)
                               : TPK_OK;
}

static tpk_status advise_precision(const adviser *self) {
    tpu_question other = *self->question;
    tpu_answer answer;
    if (other.precision == TPK_PRECISION_MIXED_BF16)
        return TPK_OK;
    other.precision = TPK_PRECISION_MIXED_BF16;
    TPK_TRY(tpk_ask_tpu(&other, NULL, &answer));
    return helps(self, answer) ? add_advice(self, "precision", "Use the precision mixed_bf16", &other, answer)
                               : TPK_OK;
}

static tpk_status try_width(const adviser *self, int64_t old_width, int64_t new_width) {
    int layers = 0;
    tpu_answer answer;
    const tpk_status status = tpk_ask_with_width(self->question, old_width, new_width, &layers, &answer);
    if (status != TPK_OK) /* Some other layer needs that width. */
        return status == TPK_ERROR_MEMORY ? status : TPK_OK;
    const bool widens = new_width > old_width;
    if (widens ? !answer.fits || gain_of(self, answer) < 1 - FREE_LOSS : !helps(self, answer))
        return TPK_OK;
    const number_text change = tpk_print_plainly(
        "%s the %d layer%s of width %lld to %lld, %s", widens ? "Widen" : "Narrow", layers,
        layers == 1 ? "" : "s", (long long)old_width, (long long)new_width,
        widens ? "since the matrix unit pads to that anyway" : "which leaves no tile part empty");
    TPK_TRY(add_advice(self, "width", change.text, self->question, answer));
    tpk_modelled_advice *made = &self->profile->advice[self->profile->advice_count - 1];
    made->old_width = old_width;
    made->new_width = new_width;
    return TPK_OK;
}

/* To the nearer whole number of tiles. */
static tpk_status advise_width(const adviser *self) {
    const int64_t width = tpk_worst_width(self->question, self->profile);
    const int64_t side = self->question->tpu.generation->mxu_side;
    return width > 0 ? try_width(self, width, max64((width + side / 2) / side, 1) * side) : TPK_OK;
}

/* The oldest generation on which it fits. */
static tpk_status advise_generation(const adviser *self) {
    tpu_question other = *self->question;
    for (size_t i = 0; !self->now->fits && tpk_generation_at(i); i++) {
        tpu_answer answer = {.fits = false};
        other.tpu.generation = tpk_generation_at(i);
        if (other.tpu.cores <= pod_cores(other.tpu.generation))
            TPK_TRY(tpk_ask_tpu(&other, self->program, &answer));
        const number_text change =
            tpk_print_plainly("Use a %s-%lld", other.tpu.generation->name, (long long)other.tpu.cores);
        if (answer.fits)
            return add_advice(self, "tpu", change.text, &other, answer);
    }
    return TPK_OK;
}

tpk_status tpk_advise(const tpu_question *question, const ir_graph *program, tpk_profile *profile) {
    const adviser self = {question, program, profile, &profile->summary};
    TPK_TRY(advise_batch(&self));
    TPK_TRY(advise_dispatch(&self));
    TPK_TRY(advise_precision(&self));
    TPK_TRY(advise_width(&self));
    return advise_generation(&self);
}
