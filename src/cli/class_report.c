/* Accuracy, AUC and the confusion matrix, for people or as JSON. */
#include "class_report.h"

#include <math.h>
#include <stdlib.h>

#include "quoting.h"

/* In characters. Longer names are cut, and in a wider table the columns are numbered. */
enum { NAME_WIDTH = 24, TABLE_WIDTH = 80 };

typedef struct {
    tpk_names names;
    size_t rows;
    size_t *confusion; /* (true class, predicted class) */
    double accuracy, auc;
} class_scores;

typedef struct {
    float probability;
    bool is_positive;
} ranked_row;

size_t likeliest_class(const tpk_array *probabilities, size_t row) {
    const size_t classes = (size_t)probabilities->shape.dims[1];
    const float *own = (const float *)probabilities->data + row * classes;
    size_t best = 0;
    for (size_t i = 1; i < classes; i++)
        best = own[i] > own[best] ? i : best;
    return best;
}

static int compare_rows(const void *left, const void *right) {
    const ranked_row *a = left, *b = right;
    return (a->probability > b->probability) - (a->probability < b->probability);
}

/* The share of the pairs of a positive and a negative row that are in the right order, with half for a tie.
 * NaN if there is no pair. */
static double area_under_curve(ranked_row *rows, size_t count) {
    qsort(rows, count, sizeof *rows, compare_rows);
    double negatives = 0, ordered = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        double tied[2] = {0, 0};
        for (; end < count && compare_rows(&rows[first], &rows[end]) == 0; end++)
            tied[rows[end].is_positive]++;
        ordered += tied[true] * (negatives + tied[false] / 2);
        negatives += tied[false];
    }
    const double pairs = negatives * ((double)count - negatives);
    return pairs > 0 ? ordered / pairs : (double)NAN;
}

static void measure(const tpk_array *probabilities, const int32_t *classes, ranked_row *ranked,
                    class_scores *scores) {
    const size_t count = scores->names.count;
    size_t right = 0, curves = 0;
    for (size_t row = 0; row < scores->rows; row++) {
        const size_t predicted = likeliest_class(probabilities, row);
        scores->confusion[(size_t)classes[row] * count + predicted]++;
        right += predicted == (size_t)classes[row];
    }
    double total = 0;
    for (size_t class = count == 2 ? 1 : 0; class < count; class ++) {
        for (size_t row = 0; row < scores->rows; row++)
            ranked[row] = (ranked_row){((const float *)probabilities->data)[row * count + class],
                                       (size_t)classes[row] == class};
        const double area = area_under_curve(ranked, scores->rows);
        total += isnan(area) ? 0 : area;
        curves += isnan(area) ? 0 : 1;
    }
    scores->accuracy = (double)right / (double)scores->rows;
    scores->auc = curves ? total / (double)curves : (double)NAN;
}

static bool starts_character(char byte) {
    return (byte & 0xc0) != 0x80;
}

static int name_width(const char *name) {
    int width = 0;
    for (; *name && width < NAME_WIDTH; name++)
        width += starts_character(*name);
    return width;
}

/* Against the right of its column. A label is the user's text, so control characters become spaces. */
static void print_name(const char *name, int column) {
    printf("%*s", column - name_width(name), "");
    for (int width = 0; *name && (width += starts_character(*name)) <= NAME_WIDTH; name++)
        putchar((unsigned char)*name < ' ' || *name == 0x7f ? ' ' : *name);
}

static void print_table(const class_scores *scores) {
    const size_t count = scores->names.count;
    const int digits = snprintf(NULL, 0, "%zu", scores->rows > count ? scores->rows : count);
    int widest = digits;
    for (size_t i = 0; i < count; i++)
        widest = name_width(scores->names.items[i]) > widest ? name_width(scores->names.items[i]) : widest;
    const bool is_numbered = (count + 1) * (size_t)(widest + 2) > TABLE_WIDTH;
    const int column = 2 + (is_numbered ? digits : widest);
    printf("%*s", widest + 2 + (is_numbered ? column : 0), "");
    for (size_t i = 0; i < count; i++)
        if (is_numbered)
            printf("%*zu", column, i + 1);
        else
            print_name(scores->names.items[i], column);
    for (size_t i = 0; i < count; i++) {
        putchar('\n');
        print_name(scores->names.items[i], widest + 2);
        if (is_numbered)
            printf("%*zu", column, i + 1);
        for (size_t j = 0; j < count; j++)
            printf("%*zu", column, scores->confusion[i * count + j]);
    }
    putchar('\n');
}

static void print_lines(const class_scores *scores) {
    printf("accuracy: %.4f\n", scores->accuracy);
    if (isnan(scores->auc))
        puts("AUC: none, since the rows are all of one class");
    else
        printf("AUC: %.4f%s\n", scores->auc,
               scores->names.count > 2 ? " (the mean of each class against the rest)" : "");
    puts("confusion matrix (true classes down, predicted ones across):");
    print_table(scores);
}

static void print_json(const class_scores *scores) {
    enum { FORMAT_VERSION = 1 };
    const size_t count = scores->names.count;
    printf("{\"version\": %d, \"rows\": %zu, \"accuracy\": ", FORMAT_VERSION, scores->rows);
    print_json_number(scores->accuracy);
    fputs(", \"auc\": ", stdout);
    print_json_number(scores->auc);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : ", \"classes\": [", stdout);
        print_json_string(scores->names.items[i]);
    }
    fputs("], \"confusion_matrix\": [[", stdout);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            printf("%s%zu", j ? ", " : i ? "], [" : "", scores->confusion[i * count + j]);
    puts("]]}");
}

outcome print_class_report(const tpk_array *probabilities, const int32_t *classes, tpk_names names,
                           bool as_json) {
    class_scores scores = {.names = names, .rows = (size_t)probabilities->shape.dims[0]};
    scores.confusion = calloc(names.count * names.count, sizeof *scores.confusion);
    ranked_row *ranked = calloc(scores.rows, sizeof *ranked);
    const bool allocated = scores.confusion && ranked;
    if (allocated) {
        measure(probabilities, classes, ranked, &scores);
        (as_json ? print_json : print_lines)(&scores);
    }
    free(scores.confusion);
    free(ranked);
    return allocated ? SUCCEEDED : FAIL("out of memory");
}
