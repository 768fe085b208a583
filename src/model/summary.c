/* Keras's summary of a model. */
#include <errno.h>
#include <string.h>

#include "model/model.h"
#include "tpukeras/structure.h"

enum { LAYER, SHAPE, PARAMETERS, CONNECTED, COLUMNS, CELL_BYTES = 2 * MAX_NAME_BYTES, GAP = 3 };

typedef struct {
    char cells[COLUMNS][CELL_BYTES];
} table_row;

static const table_row heading = {{"Layer (type)", "Output Shape", "Param #", "Connected to"}};

/* With commas between the thousands, whatever the locale. */
static void format_count(char *text, int64_t count) {
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%lld", (long long)count);
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *text++ = ',';
        *text++ = digits[i];
    }
    *text = '\0';
}

static void describe(const tpk_model *model, const tpk_layer *layer, table_row *row) {
    const tpk_shape *shape = NULL;
    char *connected = row->cells[CONNECTED];
    connected[0] = '\0';
    snprintf(row->cells[LAYER], CELL_BYTES, "%s (%s)", layer->name, tpk_layer_class_name(layer));
    format_count(row->cells[PARAMETERS], tpk_layer_count_params(layer));
    for (int i = 0; i < model->node_count; i++) {
        const tpk_node *node = model->nodes[i];
        if (node->layer != layer)
            continue;
        shape = shape ? shape : &node->shape;
        if (shape == &node->shape || !tpk_shape_equal(shape, &node->shape))
            snprintf(row->cells[SHAPE], CELL_BYTES, "%s",
                     shape == &node->shape ? tpk_shape_text(shape).text : "multiple");
        for (int j = 0; node == node->call->outputs && j < node->call->input_count; j++) {
            const size_t used = strlen(connected);
            snprintf(connected + used, CELL_BYTES - used, "%s%s", used ? ", " : "",
                     node->call->inputs[j]->layer->name);
        }
    }
    if (layer->class == &tpk_input_class)
        snprintf(connected, CELL_BYTES, "-");
}

static void print_row(const table_row *row, const int *widths, FILE *stream) {
    fprintf(stream, " %-*s%-*s%*s", widths[LAYER], row->cells[LAYER], widths[SHAPE], row->cells[SHAPE],
            widths[PARAMETERS] - GAP, row->cells[PARAMETERS]);
    if (widths[CONNECTED] > 0)
        fprintf(stream, "%*s%s", GAP, "", row->cells[CONNECTED]);
    fputc('\n', stream);
}

static void print_rule(char mark, const int *widths, FILE *stream) {
    for (int i = 0; i < widths[LAYER] + widths[SHAPE] + widths[PARAMETERS] + widths[CONNECTED] - 1; i++)
        fputc(mark, stream);
    fputc('\n', stream);
}

static void print_total(const char *label, int64_t count, FILE *stream) {
    static const char *const units[] = {"B", "KB", "MB", "GB", "TB"};
    char digits[32];
    double size = (double)count * sizeof(float);
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < TPK_COUNT(units); unit++)
        size /= 1024;
    format_count(digits, count);
    fprintf(stream, "%s params: %s (%.2f %s)\n", label, digits, size, units[unit]);
}

tpk_status tpk_model_summary(const tpk_model *model, FILE *stream) {
    TPK_TRY(check_model(model, __func__));
    if (!stream)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the stream is NULL");
    table_row row = heading;
    int widths[COLUMNS] = {0};
    for (int i = -1; i < model->layer_count; i++) {
        if (i >= 0)
            describe(model, model->layers[i], &row);
        for (int column = 0; column < COLUMNS; column++)
            widths[column] = (int)max64(widths[column], (int64_t)strlen(row.cells[column]) + GAP);
    }
    if (model->input_count == 1 && model->output_count == 1 && model->node_count == model->layer_count)
        widths[CONNECTED] = 0; /* A plain stack of layers. */
    fprintf(stream, "Model: \"%s\"\n", model->name);
    print_rule('_', widths, stream);
    print_row(&heading, widths, stream);
    print_rule('=', widths, stream);
    for (int i = 0; i < model->layer_count; i++) {
        describe(model, model->layers[i], &row);
        print_row(&row, widths, stream);
    }
    print_rule('=', widths, stream);
    print_total("Total", tpk_model_count_params(model), stream);
    print_total("Trainable", tpk_model_count_trainable_params(model), stream);
    print_total("Non-trainable", tpk_model_count_params(model) - tpk_model_count_trainable_params(model),
                stream);
    return fflush(stream) == 0 && !ferror(stream)
               ? TPK_OK
               : TPK_FAIL(TPK_ERROR_IO, "cannot print the summary: %s", strerror(errno));
}
