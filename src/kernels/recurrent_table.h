/* The recurrent kernels, gathered for table.h. */
#ifndef TPK_KERNELS_RECURRENT_TABLE_H
#define TPK_KERNELS_RECURRENT_TABLE_H

#include "kernels/cell_backward.h"
#include "kernels/cell_forward.h"

#define RECURRENT_KERNELS \
    { cell_pack, cell_forward, cell_backward, cell_sum_gradient, cell_unpack_gradient }

#endif
