/* Fingerprints. */
#include "ir/fingerprint.h"
#include "support/trial.h"

enum {
    SAME,
    UNRELATED_OPS,
    FIRST_CHANGE,
    PARAMETER = FIRST_CHANGE,
    ORDER,
    FLAG,
    NUMBER,
    SHAPE,
    TRANSPOSE,
    BODY,
    RESULT,
    CHANGES
};

static uint64_t fingerprint_with(int change) {
    trial t = trial_begin(1);
    const ir_type type = change == SHAPE ? FIXED(4, 4) : FIXED(3, 3);
    ir_value *a = random_input(&t, type), *b = random_input(&t, type), *c = random_input(&t, type);
    if (change == UNRELATED_OPS)
        give(tpk_ir_tanh(random_input(&t, BATCH(5))));
    b = change == PARAMETER ? c : b;
    ir_value *x =
        tpk_ir_dot(change == ORDER ? b : a, change == ORDER ? a : b, change == FLAG ? PRODUCT_BF16 : 0);
    x = tpk_ir_scale(x, change == NUMBER ? 3 : 2);
    x = tpk_ir_broadcast(x, 0, tpk_type_insert(type, 0, type.dims[0]));
    x = tpk_ir_transpose(x, change == TRANSPOSE ? (int64_t[]){1, 0, 2} : (int64_t[]){2, 1, 0});
    x = tpk_ir_reduce_sum(x, 0, 1);
    ir_graph *body = tpk_ir_graph_new(t.module);
    ir_value *column = tpk_ir_parameter(body, NULL, FIXED(type.dims[0]), SCOPE_STATE);
    give(tpk_ir_unary(change == BODY ? MAP_EXP : MAP_TANH, column));
    give(column);
    const ir_value *result = result_of(tpk_ir_scan(body, &x, 0, 1, 0), change == RESULT);
    assert_ok(t.module->status);
    const uint64_t fingerprint = tpk_ir_fingerprints(t.graph)[result->id];
    trial_end(&t);
    return fingerprint;
}

TEST(ops_that_a_value_does_not_need_leave_its_fingerprint_alone) {
    assert_int_equal(fingerprint_with(UNRELATED_OPS), fingerprint_with(SAME));
}

TEST(any_change_to_what_computes_a_value_changes_its_fingerprint) {
    for (int change = FIRST_CHANGE; change < CHANGES; change++)
        for (int other = 0; other < change; other++)
            if (fingerprint_with(change) == fingerprint_with(other))
                fail_test("changes %d and %d give one fingerprint", change, other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ops_that_a_value_does_not_need_leave_its_fingerprint_alone),
        cmocka_unit_test(any_change_to_what_computes_a_value_changes_its_fingerprint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
