/* Options that are a number or a list of them, such as a Rescaling's scale. A file may nest its lists. */
#ifndef TPK_LAYERS_LISTED_NUMBERS_H
#define TPK_LAYERS_LISTED_NUMBERS_H

#include "layers/layer.h"

/* For the two functions of a FIELD_OWN. The first copies the numbers to the graph; the second
 * flattens them. */
tpk_status tpk_write_numbers(config_builder *builder, const char *key, tpk_numbers *numbers, config **value);
bool tpk_read_numbers(options_reader *reader, const config *value, tpk_numbers *numbers);

/* Refuses an option that cannot be repeated to fill `whole`, a part of the input's shape. They meet at the
 * end. */
tpk_status tpk_check_listed(const graph_call *call, const char *key, const tpk_shape *whole);

/* The numbers of that option, repeated to fill `type`. */
ir_value *tpk_trace_listed(const layer_call *call, const char *key, tpk_numbers numbers, ir_type type);

#endif
