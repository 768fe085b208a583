/* Element-wise ops. */
#include <math.h>

#include "base/floats.h"
#include "base/unused.h"
#include "ops/ops.h"

static double negate(double a, double b UNUSED, double c UNUSED) {
    return -a;
}

static double magnitude(double a, double b UNUSED, double c UNUSED) {
    return fabs(a);
}

static double exponential(double a, double b UNUSED, double c UNUSED) {
    return exp(a);
}

static double logarithm(double a, double b UNUSED, double c UNUSED) {
    return log(a);
}

static double log_one_plus(double a, double b UNUSED, double c UNUSED) {
    return log1p(a);
}

static double square_root(double a, double b UNUSED, double c UNUSED) {
    return sqrt(a);
}

static double hyperbolic_tangent(double a, double b UNUSED, double c UNUSED) {
    return tanh(a);
}

static double logistic(double a, double b UNUSED, double c UNUSED) {
    return 1 / (1 + exp(-a));
}

static double error_function(double a, double b UNUSED, double c UNUSED) {
    return erf(a);
}

static double nearest_bf16(double a, double b UNUSED, double c UNUSED) {
    return (double)round_to_bf16((float)a);
}

static double whole_part(double a, double b UNUSED, double c UNUSED) {
    return isnan(a) ? 0 : trunc(fmin(fmax(a, INT32_MIN), INT32_MAX));
}

static double add(double a, double b, double c UNUSED) {
    return a + b;
}

static double subtract(double a, double b, double c UNUSED) {
    return a - b;
}

static double multiply(double a, double b, double c UNUSED) {
    return a * b;
}

static double divide(double a, double b, double c UNUSED) {
    return a / b;
}

static double maximum(double a, double b, double c UNUSED) {
    return a > b || isnan(a) ? a : b;
}

static double minimum(double a, double b, double c UNUSED) {
    return a < b || isnan(a) ? a : b;
}

static double greater(double a, double b, double c UNUSED) {
    return a > b;
}

static double equal(double a, double b, double c UNUSED) {
    return a == b;
}

static double choose(double a, double b, double c) {
    return a != 0 ? b : c;
}

static const char *infer_map(const ir_op *op, ir_type *results) {
    const map_function function = function_of(op);
    const int arity = function == MAP_SELECT ? 3 : function >= MAP_ADD ? 2 : 1;
    if (op->operand_count != arity)
        return "the number of operands is wrong";
    const ir_type *last = operand_type(op, arity - 1);
    for (int i = 0; i < arity; i++) {
        ir_element wanted = function == MAP_INT_TO_FLOAT ? IR_I32 : IR_F32;
        if (function == MAP_SELECT)
            wanted = i == 0 ? IR_BOOL : last->element;
        if (operand_type(op, i)->element != wanted)
            return "an operand has the wrong element type";
        if (!tpk_type_same_shape(operand_type(op, i), last))
            return "the operands differ in shape";
    }
    results[0] = *last;
    if (function == MAP_GREATER || function == MAP_EQUAL)
        results[0].element = IR_BOOL;
    if (function == MAP_FLOAT_TO_INT || function == MAP_INT_TO_FLOAT)
        results[0].element = function == MAP_FLOAT_TO_INT ? IR_I32 : IR_F32;
    return NULL;
}

static const double TWO_OVER_ROOT_PI = 1.1283791670955126;

static ir_value *unary_gradient(map_function function, ir_value *x, ir_value *y, ir_value *d) {
    ir_value *one = tpk_ir_constant_like(x, 1), *zero = tpk_ir_constant_like(x, 0);
    switch (function) {
    case MAP_NEGATE:
        return tpk_ir_unary(MAP_NEGATE, d);
    case MAP_ABS:
        return tpk_ir_subtract(tpk_ir_select(tpk_ir_binary(MAP_GREATER, x, zero), d, zero),
                               tpk_ir_select(tpk_ir_binary(MAP_GREATER, zero, x), d, zero));
    case MAP_EXP:
        return tpk_ir_multiply(d, y);
    case MAP_LOG:
        return tpk_ir_divide(d, x);
    case MAP_LOG1P:
        return tpk_ir_divide(d, tpk_ir_add(x, one));
    case MAP_SQRT:
        return tpk_ir_divide(tpk_ir_scale(d, 0.5), y);
    case MAP_TANH:
        return tpk_ir_multiply(d, tpk_ir_subtract(one, tpk_ir_multiply(y, y)));
    case MAP_ERF:
        return tpk_ir_multiply(tpk_ir_scale(d, TWO_OVER_ROOT_PI),
                               tpk_ir_unary(MAP_EXP, tpk_ir_unary(MAP_NEGATE, tpk_ir_multiply(x, x))));
    case MAP_ROUND: /* As a conversion to bfloat16 and back would. */
        return tpk_ir_unary(MAP_ROUND, d);
    case MAP_LOGISTIC:
        return tpk_ir_multiply(d, tpk_ir_multiply(y, tpk_ir_subtract(one, y)));
    default:
        tpk_ir_fail(graph_of(x)->module, TPK_ERROR_INTERNAL, "unary_gradient has no case for %s",
                    y->op->def->name);
        return NULL;
    }
}

static void differentiate_unary(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    d_operands[0] = unary_gradient(function_of(op), op->operands[0], &op->results[0], d_results[0]);
}

static void differentiate_sum(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    d_operands[0] = d_results[0];
    d_operands[1] = function_of(op) == MAP_ADD ? d_results[0] : tpk_ir_unary(MAP_NEGATE, d_results[0]);
}

static void differentiate_product(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    d_operands[0] = tpk_ir_multiply(d_results[0], op->operands[1]);
    d_operands[1] = tpk_ir_multiply(d_results[0], op->operands[0]);
}

static void differentiate_quotient(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    d_operands[0] = tpk_ir_divide(d_results[0], op->operands[1]);
    d_operands[1] = tpk_ir_unary(MAP_NEGATE, tpk_ir_multiply(d_operands[0], &op->results[0]));
}

static void route(ir_value *condition, ir_value *d, ir_value **d_sides) {
    ir_value *zero = tpk_ir_constant_like(d, 0);
    d_sides[0] = tpk_ir_select(condition, d, zero);
    d_sides[1] = tpk_ir_select(condition, zero, d);
}

/* A tie goes to the second operand, so that relu, as maximum(x, 0), has no gradient at 0. The result stands
 * in for the first, which then need not be kept. */
static void differentiate_extreme(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    ir_value *result = &op->results[0], *second = op->operands[1];
    route(function_of(op) == MAP_MAXIMUM ? tpk_ir_binary(MAP_GREATER, result, second)
                                         : tpk_ir_binary(MAP_GREATER, second, result),
          d_results[0], d_operands);
}

static void differentiate_select(const ir_op *op, ir_value *const *d_results, ir_value **d_operands) {
    route(op->operands[0], d_results[0], d_operands + 1);
}

#define MAP_OP(op_name, function, rule) \
    { .name = (op_name), .infer = infer_map, .element = (function), .gradient = (rule) }

const ir_op_def tpk_op_map[MAP_COUNT] = {
    [MAP_NEGATE] = MAP_OP("negate", negate, differentiate_unary),
    [MAP_ABS] = MAP_OP("abs", magnitude, differentiate_unary),
    [MAP_EXP] = MAP_OP("exp", exponential, differentiate_unary),
    [MAP_LOG] = MAP_OP("log", logarithm, differentiate_unary),
    [MAP_LOG1P] = MAP_OP("log1p", log_one_plus, differentiate_unary),
    [MAP_SQRT] = MAP_OP("sqrt", square_root, differentiate_unary),
    [MAP_TANH] = MAP_OP("tanh", hyperbolic_tangent, differentiate_unary),
    [MAP_LOGISTIC] = MAP_OP("logistic", logistic, differentiate_unary),
    [MAP_ERF] = MAP_OP("erf", error_function, differentiate_unary),
    [MAP_ROUND] = MAP_OP("to_bf16", nearest_bf16, differentiate_unary),
    [MAP_FLOAT_TO_INT] = MAP_OP("to_int", whole_part, NULL),
    [MAP_INT_TO_FLOAT] = MAP_OP("to_float", whole_part, NULL),
    [MAP_ADD] = MAP_OP("add", add, differentiate_sum),
    [MAP_SUBTRACT] = MAP_OP("subtract", subtract, differentiate_sum),
    [MAP_MULTIPLY] = MAP_OP("multiply", multiply, differentiate_product),
    [MAP_DIVIDE] = MAP_OP("divide", divide, differentiate_quotient),
    [MAP_MAXIMUM] = MAP_OP("maximum", maximum, differentiate_extreme),
    [MAP_MINIMUM] = MAP_OP("minimum", minimum, differentiate_extreme),
    [MAP_GREATER] = MAP_OP("greater", greater, NULL),
    [MAP_EQUAL] = MAP_OP("equal", equal, NULL),
    [MAP_SELECT] = MAP_OP("select", choose, differentiate_select),
};

ir_value *tpk_ir_unary(map_function function, ir_value *x) {
    return tpk_ir_apply(&tpk_op_map[function], NULL, &x, 1);
}

ir_value *tpk_ir_binary(map_function function, ir_value *a, ir_value *b) {
    return tpk_ir_apply(&tpk_op_map[function], NULL, (ir_value *[]){a, b}, 2);
}

ir_value *tpk_ir_add(ir_value *a, ir_value *b) {
    return tpk_ir_binary(MAP_ADD, a, b);
}

ir_value *tpk_ir_subtract(ir_value *a, ir_value *b) {
    return tpk_ir_binary(MAP_SUBTRACT, a, b);
}

ir_value *tpk_ir_multiply(ir_value *a, ir_value *b) {
    return tpk_ir_binary(MAP_MULTIPLY, a, b);
}

ir_value *tpk_ir_divide(ir_value *a, ir_value *b) {
    return tpk_ir_binary(MAP_DIVIDE, a, b);
}

ir_value *tpk_ir_scale(ir_value *x, double factor) {
    return tpk_ir_multiply(x, tpk_ir_constant_like(x, factor));
}

ir_value *tpk_ir_shift(ir_value *x, double offset) {
    return tpk_ir_add(x, tpk_ir_constant_like(x, offset));
}

ir_value *tpk_ir_at_least(ir_value *x, double limit) {
    return tpk_ir_binary(MAP_MAXIMUM, x, tpk_ir_constant_like(x, limit));
}

ir_value *tpk_ir_at_most(ir_value *x, double limit) {
    return tpk_ir_binary(MAP_MINIMUM, x, tpk_ir_constant_like(x, limit));
}

ir_value *tpk_ir_exceeds(ir_value *x, double limit) {
    return tpk_ir_binary(MAP_GREATER, x, tpk_ir_constant_like(x, limit));
}

ir_value *tpk_ir_both(ir_value *a, ir_value *b) {
    if (!a || !b)
        return a ? a : b;
    return a == b ? a : tpk_ir_select(a, b, a);
}

ir_value *tpk_ir_select(ir_value *condition, ir_value *if_true, ir_value *if_false) {
    return tpk_ir_apply(&tpk_op_map[MAP_SELECT], NULL, (ir_value *[]){condition, if_true, if_false}, 3);
}

ir_value *tpk_ir_tanh(ir_value *x) {
    return tpk_ir_unary(MAP_TANH, x);
}

ir_value *tpk_ir_sigmoid(ir_value *x) {
    return tpk_ir_unary(MAP_LOGISTIC, x);
}

ir_value *tpk_ir_convert(ir_value *x, ir_element element) {
    if (x->type.element == element)
        return x;
    if (x->type.element != IR_BOOL)
        return tpk_ir_unary(element == IR_I32 ? MAP_FLOAT_TO_INT : MAP_INT_TO_FLOAT, x);
    const ir_type type = with_element(x->type, element);
    return tpk_ir_select(x, tpk_ir_constant(graph_of(x), type, 1), tpk_ir_constant(graph_of(x), type, 0));
}
