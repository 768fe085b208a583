/* A parsed file as one run of bytes, in which it passes from a child process to its parent. */
#ifndef TPK_FORMATS_FLAT_FILE_H
#define TPK_FORMATS_FLAT_FILE_H

#include "formats/containers.h"

tpk_status tpk_flatten_file(const parsed_file *parsed, byte_block *flat);

/* Trusts nothing in `bytes`, which are aligned to 8. The file's strings and tensors point into them, and its
 * lists are added to its arena. */
tpk_status tpk_unflatten_file(const uint8_t *bytes, size_t size, parsed_file *parsed);

#endif
