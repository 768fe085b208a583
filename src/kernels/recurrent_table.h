/* The recurrent kernels, gathered for table.h. */
#ifndef TPK_KERNELS_RECURRENT_TABLE_H
#define TPK_KERNELS_RECURRENT_TABLE_H

#include "kernels/lstm_backward.h"
#include "kernels/lstm_forward.h"

#define RECURRENT_KERNELS \
    { lstm_pack, lstm_forward, lstm_backward, lstm_sum_gradient, lstm_unpack_gradient }

#endif
