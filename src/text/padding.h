/* The rule by which a sequence of ids becomes a row. */
#ifndef TPK_TEXT_PADDING_H
#define TPK_TEXT_PADDING_H

#include "tpukeras/preprocessing.h"

typedef struct {
    int64_t length; /* 0 for that of the longest sequence. */
    bool pads_end, cuts_end;
    int32_t value;
} padding_rule;

tpk_status tpk_read_padding(const tpk_pad_sequences_options *options, padding_rule *rule);

void tpk_pad_row(const padding_rule *rule, tpk_sequence sequence, int32_t *row, size_t length);

#endif
