/* The text of types, ops and regions. */
#include "stablehlo/writer.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"

hlo_type tpk_hlo_type(const ir_type *type) {
    hlo_type made = {(hlo_element)type->element, {.count = type->rank}};
    memcpy(made.shape.items, type->dims, (size_t)type->rank * sizeof *type->dims);
    return made;
}

hlo_numbers tpk_hlo_other_axes(int rank, int64_t first, int64_t count) {
    hlo_numbers axes = {.count = 0};
    for (int axis = 0; axis < rank; axis++)
        if (axis < first || axis >= first + count)
            axes.items[axes.count++] = axis;
    return axes;
}

hlo_numbers tpk_hlo_repeated(int count, int64_t number) {
    hlo_numbers numbers = {.count = count};
    for (int i = 0; i < count; i++)
        numbers.items[i] = number;
    return numbers;
}

static hlo_text enclose(const char *opening, hlo_numbers numbers, const char *closing) {
    hlo_text made;
    size_t end = (size_t)snprintf(made.text, sizeof made.text, "%s", opening);
    for (int i = 0; i < numbers.count; i++)
        end += (size_t)snprintf(made.text + end, sizeof made.text - end, "%s%" PRId64, i ? ", " : "",
                                numbers.items[i]);
    snprintf(made.text + end, sizeof made.text - end, "%s", closing);
    return made;
}

hlo_text tpk_hlo_list(hlo_numbers numbers) {
    return enclose("[", numbers, "]");
}

hlo_text tpk_hlo_array(hlo_numbers numbers) {
    return enclose(numbers.count ? "array<i64: " : "array<i64", numbers, ">");
}

static bool reserve(hlo_writer *out, size_t more) {
    if (out->status == TPK_OK && out->length + more > out->capacity) {
        char *grown = tpk_reallocate(out->text, 2, out->length + more);
        if (grown) {
            out->text = grown;
            out->capacity = 2 * (out->length + more);
        } else {
            out->status = TPK_OUT_OF_MEMORY();
        }
    }
    return out->status == TPK_OK;
}

TPK_PRINTF(2, 0) static void print_list(hlo_writer *out, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (reserve(out, length + 1))
        out->length += (size_t)vsnprintf(out->text + out->length, length + 1, format, arguments);
}

void tpk_hlo_print(hlo_writer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_list(out, format, arguments);
    va_end(arguments);
}

static void indent(hlo_writer *out) {
    tpk_hlo_print(out, "%*s", 2 * out->depth, "");
}

void tpk_hlo_print_type(hlo_writer *out, hlo_type type) {
    static const char *const names[] = {
        [HLO_F32] = "f32", [HLO_I32] = "i32", [HLO_BOOL] = "i1", [HLO_BF16] = "bf16", [HLO_U32] = "ui32"};
    tpk_hlo_print(out, "tensor<");
    for (int i = 0; i < type.shape.count; i++)
        tpk_hlo_print(out, "%" PRId64 "x", type.shape.items[i]);
    tpk_hlo_print(out, "%s>", names[type.element]);
}

void tpk_hlo_print_types(hlo_writer *out, hlo_values values) {
    tpk_hlo_print(out, "(");
    for (int i = 0; i < values.count; i++) {
        tpk_hlo_print(out, "%s", i ? ", " : "");
        tpk_hlo_print_type(out, values.items[i].type);
    }
    tpk_hlo_print(out, ")");
}

static void print_names(hlo_writer *out, hlo_values values) {
    for (int i = 0; i < values.count; i++)
        tpk_hlo_print(out, "%s%%%d", i ? ", " : "", values.items[i].id);
}

hlo_value tpk_hlo_refuse(hlo_writer *out, const char *what) {
    if (out->status == TPK_OK)
        out->status = TPK_FAIL(TPK_ERROR_UNSUPPORTED, "%s cannot be written in StableHLO", what);
    return (hlo_value){.id = 0};
}

hlo_values tpk_hlo_values(hlo_writer *out, int count) {
    hlo_value *items =
        out->status == TPK_OK ? tpk_arena_allocate(&out->memory, (size_t)count, sizeof *items) : NULL;
    if (!items && out->status == TPK_OK)
        out->status = TPK_OUT_OF_MEMORY();
    return (hlo_values){items, items ? count : 0};
}

static void number(hlo_writer *out, hlo_values values) {
    for (int i = 0; i < values.count; i++)
        values.items[i].id = out->value_count++;
}

void tpk_hlo_begin(hlo_writer *out, hlo_op *op) {
    number(out, op->results);
    indent(out);
    print_names(out, op->results);
    tpk_hlo_print(out, " = \"stablehlo.%s\"(", op->name);
    print_names(out, op->operands);
    tpk_hlo_print(out, ")");
}

void tpk_hlo_open_region(hlo_writer *out, hlo_op *op, hlo_values arguments) {
    number(out, arguments);
    tpk_hlo_print(out, "%s{\n", op->regions++ ? ", " : " (");
    indent(out);
    for (int i = 0; i < arguments.count; i++) {
        tpk_hlo_print(out, "%s%%%d: ", i ? ", " : "^bb0(", arguments.items[i].id);
        tpk_hlo_print_type(out, arguments.items[i].type);
    }
    tpk_hlo_print(out, "):\n");
    out->depth++;
}

void tpk_hlo_return(hlo_writer *out, const char *dialect, hlo_values returned) {
    indent(out);
    tpk_hlo_print(out, "\"%s.return\"(", dialect);
    print_names(out, returned);
    tpk_hlo_print(out, ") : ");
    tpk_hlo_print_types(out, returned);
    tpk_hlo_print(out, " -> ()\n");
}

void tpk_hlo_close_region(hlo_writer *out, hlo_values returned) {
    tpk_hlo_return(out, "stablehlo", returned);
    out->depth--;
    indent(out);
    tpk_hlo_print(out, "}");
}

static void print_signature(hlo_writer *out, const hlo_op *op) {
    tpk_hlo_print(out, " : ");
    tpk_hlo_print_types(out, op->operands);
    tpk_hlo_print(out, " -> ");
    if (op->results.count == 1)
        tpk_hlo_print_type(out, op->results.items[0].type);
    else
        tpk_hlo_print_types(out, op->results);
    tpk_hlo_print(out, "\n");
}

TPK_PRINTF(3, 0)
static void end(hlo_writer *out, const hlo_op *op, const char *attributes, va_list arguments) {
    tpk_hlo_print(out, "%s", op->regions ? ")" : "");
    if (attributes) {
        tpk_hlo_print(out, " {");
        print_list(out, attributes, arguments);
        tpk_hlo_print(out, "}");
    }
    print_signature(out, op);
}

void tpk_hlo_end(hlo_writer *out, const hlo_op *op, const char *attributes, ...) {
    va_list arguments;
    va_start(arguments, attributes);
    end(out, op, attributes, arguments);
    va_end(arguments);
}

hlo_value tpk_hlo_op(hlo_writer *out, const char *name, hlo_type result, hlo_values operands,
                     const char *attributes, ...) {
    hlo_op op = {name, operands, VALUES({.type = result}), 0};
    tpk_hlo_begin(out, &op);
    va_list arguments;
    va_start(arguments, attributes);
    end(out, &op, attributes, arguments);
    va_end(arguments);
    return op.results.items[0];
}

void tpk_hlo_combining_region(hlo_writer *out, hlo_op *op, const char *name) {
    const hlo_type scalar = {HLO_F32, SCALAR_SHAPE};
    const hlo_values pair = VALUES({.type = scalar}, {.type = scalar});
    tpk_hlo_open_region(out, op, pair);
    const hlo_value combined = tpk_hlo_op(out, name, scalar, pair, NULL);
    tpk_hlo_close_region(out, VALUES(combined));
}

/* As the elements' bits, which are exact and the same in every locale. */
hlo_value tpk_hlo_vector(hlo_writer *out, hlo_element element, const void *elements, int64_t count) {
    const hlo_type type = {element, NUMBERS(count)};
    hlo_op op = {"constant", NO_VALUES, VALUES({.type = type}), 0};
    tpk_hlo_begin(out, &op);
    for (int64_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, (const char *)elements + (size_t)i * sizeof bits, sizeof bits);
        tpk_hlo_print(out, "%s0x%" PRIX32, i ? ", " : " {value = dense<[", bits);
    }
    tpk_hlo_print(out, "]> : ");
    tpk_hlo_print_type(out, type);
    tpk_hlo_print(out, "}");
    print_signature(out, &op);
    return op.results.items[0];
}
