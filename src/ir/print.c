/* The printer: an op a line, with bodies indented. */
#include <inttypes.h>

#include "ir/ir.h"

static void print_graph(const ir_graph *graph, int indent, FILE *stream);

static void print_pair(const char *name, int64_t height, int64_t width, int64_t usual, FILE *stream) {
    if (height != usual || width != usual)
        fprintf(stream, " %s=%" PRId64 "x%" PRId64, name, height, width);
}

static void print_window(const ir_window *window, FILE *stream) {
    print_pair("window", window[HEIGHT].size, window[WIDTH].size, 0, stream);
    print_pair("stride", window[HEIGHT].stride, window[WIDTH].stride, 1, stream);
    print_pair("dilation", window[HEIGHT].dilation, window[WIDTH].dilation, 1, stream);
    print_pair("before", window[HEIGHT].before, window[WIDTH].before, 0, stream);
}

static void print_attributes(const ir_op *op, FILE *stream) {
    const ir_attributes *attributes = &op->attributes;
    if (attributes->name)
        fprintf(stream, " \"%s\"", attributes->name);
    if (op->def == &tpk_op_parameter)
        return;
    if (op->operand_count == 0)
        fprintf(stream, " %.9g", attributes->number);
    const struct {
        const char *name;
        int64_t value;
    } integers[] = {{"axis", attributes->axis},
                    {"count", attributes->count},
                    {"start", attributes->start},
                    {"size", attributes->size},
                    {"sequences", attributes->sequences}};
    for (size_t i = 0; i < TPK_COUNT(integers); i++)
        if (integers[i].value != 0)
            fprintf(stream, " %s=%" PRId64, integers[i].name, integers[i].value);
    if (attributes->window[HEIGHT].size > 0)
        print_window(attributes->window, stream);
    for (size_t i = 0; i < TPK_COUNT(op->def->flag_names); i++)
        if (has_flag(op, 1U << i))
            fprintf(stream, " %s", op->def->flag_names[i]);
}

static void print_op(const ir_op *op, int indent, FILE *stream) {
    fprintf(stream, "%*s", indent, "");
    for (int i = 0; i < op->result_count; i++)
        fprintf(stream, "%s%%%d: %s", i ? ", " : "", op->results[i].id,
                tpk_type_text(&op->results[i].type).text);
    fprintf(stream, " = %s", op->def->name);
    for (int i = 0; i < op->operand_count; i++) {
        fputs(i ? ", " : "(", stream);
        if (op->operands[i])
            fprintf(stream, "%%%d", op->operands[i]->id);
        else
            fputs("_", stream);
    }
    fputs(op->operand_count ? ")" : "", stream);
    print_attributes(op, stream);
    if (op->attributes.body) {
        fputs(" {\n", stream);
        print_graph(op->attributes.body, indent + 4, stream);
        fprintf(stream, "%*s}", indent, "");
    }
    fputc('\n', stream);
}

static void print_graph(const ir_graph *graph, int indent, FILE *stream) {
    for (int i = 0; i < graph->op_count; i++)
        print_op(graph->ops[i], indent, stream);
    fprintf(stream, "%*sreturn", indent, "");
    for (int i = 0; i < graph->output_count; i++) {
        const ir_output *output = &graph->outputs[i];
        fprintf(stream, "%s %%%d", i ? "," : "", output->value->id);
        if (output->updates != UPDATES_NOTHING)
            fprintf(stream, " into %%%d", graph->parameters[output->updates]->id);
    }
    fputc('\n', stream);
}

void tpk_ir_print(const ir_graph *graph, FILE *stream) {
    print_graph(graph, 0, stream);
}
