/* The arrays that --x and --y name. */
#ifndef TPK_CLI_ARRAY_FILES_H
#define TPK_CLI_ARRAY_FILES_H

#include "arguments.h"
#include "tpukeras/tpukeras.h"

/* Loads FILE.npy, FILE.npz:NAME or FILE.npz for an input or an output. Of several arrays in a bare .npz it
 * takes the one named as the node's layer is, or else as the flag is. */
outcome load_array(const char *source, flag_id id, const tpk_node *node, tpk_npy **array);

/* How much of `source` is the file's path, without any array's name. */
size_t array_path_length(const char *source);

#endif
