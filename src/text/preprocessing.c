/* pad_sequences and to_categorical. */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/options.h"
#include "text/padding.h"

static tpk_status read_side(const char *side, const char *option, bool *is_end) {
    *is_end = side && strcmp(side, "post") == 0;
    if (side && !*is_end && strcmp(side, "pre") != 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s is \"%s\"; it must be \"pre\" or \"post\"", option, side);
    return TPK_OK;
}

tpk_status tpk_read_padding(const tpk_pad_sequences_options *options, padding_rule *rule) {
    tpk_pad_sequences_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_pad_sequences_options"));
    TPK_TRY(tpk_check_between(given.maxlen, 0, INT32_MAX, "maxlen"));
    *rule = (padding_rule){.length = given.maxlen, .value = given.value};
    TPK_TRY(read_side(given.padding, "padding", &rule->pads_end));
    return read_side(given.truncating, "truncating", &rule->cuts_end);
}

void tpk_pad_row(const padding_rule *rule, tpk_sequence sequence, int32_t *row, size_t length) {
    const size_t kept = sequence.length < length ? sequence.length : length;
    for (size_t i = 0; i < length; i++)
        row[i] = rule->value;
    if (kept > 0)
        memcpy(row + (rule->pads_end ? 0 : length - kept),
               sequence.ids + (rule->cuts_end ? 0 : sequence.length - kept), kept * sizeof *row);
}

tpk_status tpk_pad_sequences(const tpk_sequence *sequences, size_t count,
                             const tpk_pad_sequences_options *options, tpk_array **padded) {
    padding_rule rule;
    if (!padded || (!sequences && count > 0))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_pad_sequences: %s is NULL", padded ? "sequences" : "padded");
    TPK_TRY(tpk_read_padding(options, &rule));
    int64_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        if (!sequences[i].ids && sequences[i].length > 0)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "sequences[%zu] has a length but no ids", i);
        longest = max64(longest, (int64_t)sequences[i].length);
    }
    const size_t length = (size_t)(rule.length ? rule.length : longest);
    TPK_TRY(tpk_array_new(TPK_INT32, TPK_SHAPE((int64_t)count, (int64_t)length), padded));
    for (size_t i = 0; i < count; i++)
        tpk_pad_row(&rule, sequences[i], (int32_t *)made_values(*padded) + i * length, length);
    return TPK_OK;
}

tpk_status tpk_to_categorical(const tpk_array *classes, int64_t num_classes, tpk_array **one_hot) {
    if (!classes || !one_hot)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_to_categorical: %s is NULL",
                        classes ? "one_hot" : "classes");
    TPK_TRY(tpk_check_array(classes, "classes"));
    TPK_TRY(tpk_check_between(num_classes, 0, INT32_MAX, "num_classes"));
    const int64_t count = tpk_shape_elements(&classes->shape), limit = num_classes ? num_classes : INT32_MAX;
    for (int64_t i = 0; i < count; i++) {
        const double label = tpk_element(classes->data, classes->dtype, i);
        if (!(label >= 0 && label < (double)limit && label == floor(label)))
            return TPK_FAIL(TPK_ERROR_DATA,
                            "element %lld of classes is %g; it must be a whole number from 0 to %lld",
                            (long long)i, label, (long long)limit - 1);
        num_classes = max64(num_classes, (int64_t)label + 1);
    }
    tpk_shape shape = classes->shape;
    shape.rank -= shape.rank > 1 && shape.dims[shape.rank - 1] == 1;
    if (shape.rank == TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_SHAPE, "the result would have more than %d dimensions", TPK_MAX_RANK);
    shape.dims[shape.rank++] = num_classes;
    TPK_TRY(tpk_array_new(TPK_FLOAT32, shape, one_hot));
    float *values = made_values(*one_hot);
    for (int64_t i = 0; i < count; i++)
        values[i * num_classes + (int64_t)tpk_element(classes->data, classes->dtype, i)] = 1;
    return TPK_OK;
}
