/* Element-wise ops in StableHLO. */
#include <math.h>

#include "stablehlo/translations.h"

static hlo_value unary(hlo_writer *out, const char *name, hlo_value x) {
    return tpk_hlo_op(out, name, x.type, VALUES(x), NULL);
}

hlo_value tpk_hlo_binary(hlo_writer *out, const char *name, hlo_value a, hlo_value b) {
    return tpk_hlo_op(out, name, a.type, VALUES(a, b), NULL);
}

hlo_value tpk_hlo_with_number(hlo_writer *out, const char *name, hlo_value a, double number) {
    return tpk_hlo_binary(out, name, a, tpk_hlo_filled(out, a.type, number));
}

hlo_value tpk_hlo_compare(hlo_writer *out, const char *direction, hlo_value a, hlo_value b) {
    return tpk_hlo_op(out, "compare", (hlo_type){HLO_BOOL, a.type.shape}, VALUES(a, b),
                      "comparison_direction = #stablehlo<comparison_direction %s>", direction);
}

hlo_value tpk_hlo_select(hlo_writer *out, hlo_value condition, hlo_value if_true, hlo_value if_false) {
    return tpk_hlo_op(out, "select", if_true.type, VALUES(condition, if_true, if_false), NULL);
}

hlo_value tpk_hlo_convert(hlo_writer *out, hlo_value x, hlo_element element) {
    return x.type.element == element
               ? x
               : tpk_hlo_op(out, "convert", (hlo_type){element, x.type.shape}, VALUES(x), NULL);
}

/* The constant term comes first. */
static hlo_value polynomial(hlo_writer *out, hlo_value x, const double *terms, int count) {
    hlo_value sum = tpk_hlo_filled(out, x.type, terms[count - 1]);
    for (int i = count - 2; i >= 0; i--)
        sum = tpk_hlo_with_number(out, "add", tpk_hlo_binary(out, "multiply", sum, x), terms[i]);
    return sum;
}

/* Maclaurin's series. Below 1, the terms that are left out come to less than 2e-9. */
static hlo_value erf_near_zero(hlo_writer *out, hlo_value x, hlo_value square) {
    enum { TERMS = 11 };
    double terms[TERMS], factor = M_2_SQRTPI;
    for (int n = 0; n < TERMS; n++) {
        terms[n] = factor / (2 * n + 1);
        factor /= -(n + 1);
    }
    return tpk_hlo_binary(out, "multiply", x, polynomial(out, square, terms, TERMS));
}

/* Abramowitz and Stegun's formula 7.1.26, which is good to 1.5e-7. */
static hlo_value erf_far_out(hlo_writer *out, hlo_value x, hlo_value square) {
    static const double terms[] = {0, 0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429};
    const hlo_value one = tpk_hlo_filled(out, x.type, 1);
    const hlo_value scaled = tpk_hlo_with_number(out, "multiply", unary(out, "abs", x), 0.3275911);
    const hlo_value t = tpk_hlo_binary(out, "divide", one, tpk_hlo_binary(out, "add", one, scaled));
    const hlo_value decay = unary(out, "exponential", unary(out, "negate", square));
    const hlo_value tail =
        tpk_hlo_binary(out, "multiply", decay, polynomial(out, t, terms, TPK_COUNT(terms)));
    const hlo_value sign = unary(out, "sign", x);
    return tpk_hlo_binary(out, "multiply", sign, tpk_hlo_binary(out, "subtract", one, tail));
}

/* StableHLO has no op for it. */
static hlo_value error_function(hlo_writer *out, hlo_value x) {
    const hlo_value square = tpk_hlo_binary(out, "multiply", x, x);
    const hlo_value is_small = tpk_hlo_compare(out, "LT", square, tpk_hlo_filled(out, x.type, 1));
    const hlo_value near = erf_near_zero(out, x, square), far = erf_far_out(out, x, square);
    return tpk_hlo_select(out, is_small, near, far);
}

/* The conversions let XLA store the result in two bytes. By default it may also drop them, so they cannot be
 * what rounds. */
static hlo_value round_and_narrow(hlo_writer *out, hlo_value x) {
    x = tpk_hlo_op(out, "reduce_precision", x.type, VALUES(x),
                   "exponent_bits = 8 : i32, mantissa_bits = 7 : i32");
    return tpk_hlo_convert(out, tpk_hlo_convert(out, x, HLO_BF16), HLO_F32);
}

hlo_value tpk_hlo_elementwise(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    static const char *const names[MAP_COUNT] = {[MAP_NEGATE] = "negate",
                                                 [MAP_ABS] = "abs",
                                                 [MAP_EXP] = "exponential",
                                                 [MAP_LOG] = "log",
                                                 [MAP_LOG1P] = "log_plus_one",
                                                 [MAP_SQRT] = "sqrt",
                                                 [MAP_TANH] = "tanh",
                                                 [MAP_LOGISTIC] = "logistic",
                                                 [MAP_FLOAT_TO_INT] = "convert",
                                                 [MAP_INT_TO_FLOAT] = "convert",
                                                 [MAP_ADD] = "add",
                                                 [MAP_SUBTRACT] = "subtract",
                                                 [MAP_MULTIPLY] = "multiply",
                                                 [MAP_DIVIDE] = "divide",
                                                 [MAP_MAXIMUM] = "maximum",
                                                 [MAP_MINIMUM] = "minimum",
                                                 [MAP_SELECT] = "select"};
    const map_function function = function_of(op);
    if (function == MAP_ERF)
        return error_function(out, operands[0]);
    if (function == MAP_ROUND)
        return round_and_narrow(out, operands[0]);
    if (function == MAP_GREATER || function == MAP_EQUAL)
        return tpk_hlo_compare(out, function == MAP_GREATER ? "GT" : "EQ", operands[0], operands[1]);
    if (!names[function])
        return tpk_hlo_refuse(out, op->def->name);
    return tpk_hlo_op(out, names[function], result_type(op), (hlo_values){operands, op->operand_count}, NULL);
}
