/* Random draws, as a pure function of a key and of each element's place. `start` is the number of
 * the draw. */
#include "base/random.h"
#include "ops/ops.h"

enum { KEY, ROW_NUMBERS };

static const char *infer(const ir_op *op, ir_type *results) {
    results[0] = op->attributes.type;
    if (is_batched(results) != (op->operands[ROW_NUMBERS] != NULL))
        return "a batch needs its rows' numbers, and nothing else has any";
    return draws_per_row(op) <= UINT32_MAX ? NULL : "a row has more than 2^32 elements";
}

static tpk_status evaluate(const ir_evaluation *e) {
    uint32_t words[RANDOM_KEY_WORDS];
    for (int i = 0; i < RANDOM_KEY_WORDS; i++)
        words[i] = (uint32_t)(int64_t)e->operands[KEY][i];
    const draw_key key = tpk_draw_key(words, (uint32_t)e->op->attributes.start);
    const int64_t width = draws_per_row(e->op), count = element_count(&e->op->results[0].type);
    for (int64_t i = 0; i < count; i++) {
        const uint32_t row = e->op->operands[ROW_NUMBERS] ? (uint32_t)e->operands[ROW_NUMBERS][i / width] : 0;
        e->results[0][i] = (double)tpk_draw(key, row, (uint32_t)(i % width));
    }
    return TPK_OK;
}

const ir_op_def tpk_op_random_uniform = {.name = "random_uniform", .infer = infer, .evaluate = evaluate};

ir_value *tpk_ir_random_uniform(ir_value *key, ir_value *row_numbers, int64_t draw, ir_type type) {
    return tpk_ir_apply(&tpk_op_random_uniform, &(ir_attributes){.type = type, .start = draw},
                        (ir_value *[]){key, row_numbers}, 2);
}
