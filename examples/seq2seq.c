/* Translates written dates to ISO dates with a recurrent encoder and decoder joined by attention. It makes
 * its own data. */
#include <time.h>

#include "common.h"

enum { SOURCE = 32, TARGET = 10, CHARACTERS = 128, UNITS = 64, BATCH = 64 };
enum { TRAINING_ROWS = 16000, VALIDATION_ROWS = 512, TEST_ROWS = 2000, SHOWN = 6 };
enum { FIRST_DAY = -7305, DAYS = 36525 }; /* From 1950 to 2049, counted from 1970. */

/* What the decoder can write. It reads the same ids, and START before the first. */
static const char SYMBOLS[] = "0123456789-";
enum { SYMBOL_COUNT = sizeof SYMBOLS - 1, START = SYMBOL_COUNT };

static const char usage[] =
    "usage: seq2seq [--epochs N] [--seed N] [--precision f32|bf16|mixed_bf16] [--cores N] [--threads N]\n"
    "defaults: 3 epochs, seed 1, bf16, 8 emulated cores, every CPU allowed\n";

typedef struct {
    int64_t rows;
    char (*written)[SOURCE]; /* A character is its own id, and 0 pads. */
    uint8_t (*previous)[TARGET], (*iso)[TARGET];
    tpk_array x[2], y;
} dates;

static int draw(uint64_t *state, int limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U; /* Knuth's generator. */
    return (int)((*state >> 33) % (uint64_t)limit);
}

static void write_date(const struct tm *date, int style, char text[SOURCE]) {
    char month[10], weekday[10], line[96];
    strftime(month, sizeof month, "%B", date);
    strftime(weekday, sizeof weekday, "%A", date);
    const int day = date->tm_mday, year = 1900 + date->tm_year;
    const char *th =
        day / 10 == 1 || day % 10 > 3 ? "th" : (const char *[]){"th", "st", "nd", "rd"}[day % 10];
    const int length =
        style == 0   ? snprintf(line, sizeof line, "%d %s %d", day, month, year)
        : style == 1 ? snprintf(line, sizeof line, "%.3s %d, %d", month, day, year)
        : style == 2 ? snprintf(line, sizeof line, "%s, %s %d%s %d", weekday, month, day, th, year)
        : style == 3 ? snprintf(line, sizeof line, "the %d%s of %s, %d", day, th, month, year)
        : style == 4 ? snprintf(line, sizeof line, "%.3s %02d-%.3s-%02d", weekday, day, month, year % 100)
        : style == 5 ? snprintf(line, sizeof line, "%02d.%02d.%d", day, date->tm_mon + 1, year)
                     : snprintf(line, sizeof line, "%d/%d/%d", date->tm_mon + 1, day, year);
    memcpy(text, line, (size_t)length);
}

/* A day belongs to one set, whatever its style: of every 11, the last is for the test and the one before for
 * validation. `first` and `count` pick from those 11. */
static dates make_dates(int64_t rows, int first, int count) {
    dates set = {rows, allocate(rows, SOURCE), allocate(rows, TARGET), .iso = allocate(rows, TARGET)};
    uint64_t state = (uint64_t)first;
    for (int64_t row = 0; row < rows; row++) {
        const int group = draw(&state, DAYS / 11);
        const time_t moment = (time_t)(FIRST_DAY + 11 * group + first + draw(&state, count)) * 86400;
        struct tm date;
        char iso[TARGET + 1];
        strftime(iso, sizeof iso, "%Y-%m-%d", gmtime_r(&moment, &date));
        write_date(&date, draw(&state, 7), set.written[row]);
        for (int i = 0; i < TARGET; i++) {
            set.iso[row][i] = (uint8_t)(strchr(SYMBOLS, iso[i]) - SYMBOLS);
            set.previous[row][i] = i == 0 ? START : set.iso[row][i - 1];
        }
    }
    set.x[0] = TPK_ARRAY(set.written, TPK_UINT8, rows, SOURCE);
    set.x[1] = TPK_ARRAY(set.previous, TPK_UINT8, rows, TARGET);
    set.y = TPK_ARRAY(set.iso, TPK_UINT8, rows, TARGET);
    return set;
}

static void free_dates(const dates *set) {
    free(set->written);
    free(set->previous);
    free(set->iso);
}

static int compare_texts(const void *a, const void *b) {
    return memcmp(a, b, SOURCE);
}

static int count_shared(const dates *test, const dates *training) {
    const size_t rows = (size_t)training->rows;
    void *sorted = memcpy(allocate(training->rows, SOURCE), training->written, rows * SOURCE);
    qsort(sorted, rows, SOURCE, compare_texts);
    int shared = 0;
    for (int64_t row = 0; row < test->rows; row++)
        shared += bsearch(test->written[row], sorted, rows, SOURCE, compare_texts) != NULL;
    free(sorted);
    return shared;
}

/* Gives a state for each character.  */
static tpk_node *read_characters(tpk_graph *g, tpk_node *ids, int64_t id_count) {
    tpk_node *x = tpk_embedding(g, ids,
                                TPK_OPTS(embedding, .input_dim = id_count, .output_dim = 32,
                                         .embeddings_initializer = "random_normal(stddev=1)"));
    return tpk_lstm(g, x, TPK_OPTS(lstm, .units = UNITS, .return_sequences = true));
}

static tpk_model *make_model(uint64_t seed) {
    tpk_graph *g = tpk_graph_new(TPK_OPTS(graph, .seed = seed));
    tpk_node *written = tpk_input(g, TPK_OPTS(input, .shape = TPK_SHAPE(SOURCE), .dtype = TPK_INT32));
    tpk_node *previous = tpk_input(g, TPK_OPTS(input, .shape = TPK_SHAPE(TARGET), .dtype = TPK_INT32));
    tpk_node *encoded = read_characters(g, written, CHARACTERS);
    tpk_node *state = read_characters(g, previous, START + 1);
    tpk_node *context = tpk_attention(g, TPK_NODES(state, encoded), NULL, NULL);
    tpk_node *x = tpk_concatenate(g, TPK_NODES(state, context), NULL);
    x = tpk_dense(g, x, TPK_OPTS(dense, .units = UNITS, .activation = "tanh"));
    x = tpk_dense(g, x, TPK_OPTS(dense, .units = SYMBOL_COUNT, .activation = "softmax"));
    tpk_model *model = NULL;
    check(tpk_model_new(g, TPK_OPTS(model, .inputs = TPK_NODES(written, previous), .outputs = TPK_NODES(x)),
                        &model));
    tpk_graph_free(g);
    return model;
}

/* In training the decoder reads the true symbol before each one that it writes. */
static void train(tpk_model *model, const dates *training, const dates *validation, const flags *given) {
    tpk_strategy *strategy = list_cores(given);
    const tpk_optimizer_options *adam =
        TPK_OPTS(optimizer, .name = "adam", .learning_rate = TPK_SET(0.01), .global_clipnorm = 1,
                 .schedule = TPK_OPTS(schedule, .name = "cosine_decay",
                                      .decay_steps = given->epochs * TRAINING_ROWS / BATCH));
    check(tpk_model_compile(model,
                            TPK_OPTS(compile, .optimizer = adam, .loss = "sparse_categorical_crossentropy",
                                     .metrics = TPK_NAMES("accuracy"), .strategy = strategy,
                                     .precision = given->precision, .threads = (int32_t)given->threads)));
    tpk_strategy_free(strategy);
    const tpk_data *held_out = TPK_DATA(.x = validation->x, .x_count = 2, .y = &validation->y);
    check(tpk_model_fit(model, TPK_DATA(.x = training->x, .x_count = 2, .y = &training->y),
                        TPK_OPTS(fit, .batch_size = BATCH, .epochs = given->epochs,
                                 .validation_data = held_out, .verbose = 1),
                        NULL));
}

/* Greedy decoding: the decoder reads only what it has written itself. Returns the share of exact dates. */
static double translate(tpk_model *model, const dates *test) {
    static float scores[TEST_ROWS][TARGET][SYMBOL_COUNT];
    static uint8_t previous[TEST_ROWS][TARGET], chosen[TEST_ROWS][TARGET];
    const tpk_array x[] = {test->x[0], TPK_ARRAY(previous, TPK_UINT8, TEST_ROWS, TARGET)};
    for (int i = 0; i < TARGET; i++) {
        for (int row = 0; row < TEST_ROWS; row++)
            previous[row][i] = i == 0 ? START : chosen[row][i - 1];
        check(tpk_model_predict(model, TPK_DATA(.x = x, .x_count = 2), TPK_OPTS(predict, .batch_size = BATCH),
                                &(tpk_buffer){&scores[0][0][0], sizeof scores / sizeof(float)}, 1));
        for (int row = 0; row < TEST_ROWS; row++)
            chosen[row][i] = (uint8_t)likeliest(scores[row][i], SYMBOL_COUNT);
    }
    int exact = 0;
    for (int row = 0; row < TEST_ROWS; row++) {
        char iso[TARGET + 1] = "";
        for (int i = 0; i < TARGET; i++)
            iso[i] = SYMBOLS[chosen[row][i]];
        if (row < SHOWN)
            printf("  %-*s%s\n", SOURCE, test->written[row], iso);
        exact += memcmp(chosen[row], test->iso[row], TARGET) == 0;
    }
    return (double)exact / TEST_ROWS;
}

int main(int argc, char **argv) {
    flags given = {.epochs = 3, .seed = 1, .cores = 8, .precision = TPK_PRECISION_BF16};
    parse_flags(argc, argv, usage, &given);
    greet("Writing dates");
    const dates training = make_dates(TRAINING_ROWS, 0, 9), validation = make_dates(VALIDATION_ROWS, 9, 1),
                test = make_dates(TEST_ROWS, 10, 1);
    tpk_model *model = make_model((uint64_t)given.seed);
    train(model, &training, &validation, &given);
    printf("\nTranslating %d dates, of which %d are in the training set:\n", TEST_ROWS,
           count_shared(&test, &training));
    printf("exact translations: %.4f\n", translate(model, &test));
    tpk_model_free(model);
    free_dates(&training);
    free_dates(&validation);
    free_dates(&test);
    return 0;
}
