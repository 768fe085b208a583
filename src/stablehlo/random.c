/* base/random.h's draws in StableHLO, bit for bit. Its own generators leave their bits to the compiler. */
#include "base/random.h"
#include "stablehlo/translations.h"

typedef struct {
    hlo_value low, high;
} word_pair;

static hlo_value add_scalar(hlo_writer *out, hlo_value x, hlo_value scalar) {
    return tpk_hlo_binary(out, "add", x, tpk_hlo_broadcast(out, scalar, SCALAR_SHAPE, x.type.shape));
}

static hlo_value rotate(hlo_writer *out, hlo_value x, uint32_t turn) {
    const hlo_value upper = tpk_hlo_with_number(out, "shift_left", x, turn);
    return tpk_hlo_binary(out, "or", upper, tpk_hlo_with_number(out, "shift_right_logical", x, 32 - turn));
}

/* The key's words are scalars. */
static word_pair threefry(hlo_writer *out, word_pair key, word_pair counter) {
    const hlo_value parity = tpk_hlo_binary(out, "xor", key.low, key.high);
    const hlo_value schedule[3] = {key.low, key.high,
                                   tpk_hlo_with_number(out, "xor", parity, THREEFRY_PARITY)};
    hlo_value a = add_scalar(out, counter.low, key.low), b = add_scalar(out, counter.high, key.high);
    for (uint32_t group = 1; group <= THREEFRY_GROUPS; group++) {
        for (uint32_t round = 0; round < 4; round++) {
            a = tpk_hlo_binary(out, "add", a, b);
            b = tpk_hlo_binary(out, "xor", rotate(out, b, threefry_rotation(group, round)), a);
        }
        a = add_scalar(out, a, schedule[group % 3]);
        b = add_scalar(out, b, tpk_hlo_with_number(out, "add", schedule[(group + 1) % 3], group));
    }
    return (word_pair){a, b};
}

static hlo_value as_words(hlo_writer *out, hlo_value integers) {
    return tpk_hlo_op(out, "bitcast_convert", (hlo_type){HLO_U32, integers.type.shape}, VALUES(integers),
                      NULL);
}

static word_pair key_of_draw(hlo_writer *out, hlo_value step_key, int64_t draw) {
    hlo_value words[RANDOM_KEY_WORDS];
    step_key = as_words(out, step_key);
    for (int i = 0; i < RANDOM_KEY_WORDS; i++)
        words[i] = tpk_hlo_reshape(out, tpk_hlo_slice(out, step_key, 0, i, 1), SCALAR_SHAPE);
    return threefry(out, (word_pair){words[0], words[1]},
                    (word_pair){words[2], tpk_hlo_scalar(out, HLO_U32, (double)draw)});
}

static hlo_value random_uniform(hlo_writer *out, const ir_op *op, hlo_value *operands) {
    const int64_t rows = op->operands[1] ? operand_type(op, 1)->dims[0] : 1, width = draws_per_row(op);
    const int64_t runs = ceil_div(width, 2 * DRAW_RUN);
    const hlo_type counters = {HLO_U32, NUMBERS(rows, runs, DRAW_RUN)};
    const word_pair key = key_of_draw(out, operands[0], op->attributes.start);
    const hlo_value places = tpk_hlo_reshape(
        out, tpk_hlo_iota(out, (hlo_type){HLO_U32, NUMBERS(rows, runs * DRAW_RUN)}, 1), counters.shape);
    const hlo_value row_numbers =
        op->operands[1] ? tpk_hlo_broadcast(out, as_words(out, operands[1]), NUMBERS(0), counters.shape)
                        : tpk_hlo_filled(out, counters, 0);
    const word_pair drawn = threefry(out, key, (word_pair){places, row_numbers});

    hlo_value x = tpk_hlo_op(out, "concatenate", (hlo_type){HLO_U32, NUMBERS(rows, runs, 2 * DRAW_RUN)},
                             VALUES(drawn.low, drawn.high), "dimension = 2 : i64");
    x = tpk_hlo_slice(out, tpk_hlo_reshape(out, x, NUMBERS(rows, runs * 2 * DRAW_RUN)), 1, 0, width);
    x = tpk_hlo_convert(out, tpk_hlo_with_number(out, "shift_right_logical", x, 9), HLO_F32);
    x = tpk_hlo_with_number(out, "multiply", tpk_hlo_with_number(out, "add", x, 0.5), 0x1p-23);
    return tpk_hlo_reshape(out, x, result_type(op).shape);
}

const hlo_translation tpk_hlo_random_ops[] = {{&tpk_op_random_uniform, random_uniform}, {NULL, NULL}};
