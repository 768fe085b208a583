/* A PJRT plugin's devices, arrays on them, and programs for them. Each call returns when its work is done.
 * Host memory is laid out as for the host's own runs: a value of SCOPE_REPLICA has each replica's elements in
 * turn. */
#ifndef TPK_PJRT_PJRT_H
#define TPK_PJRT_PJRT_H

#include "ir/ir.h"

/* A device for each replica. Its arrays and programs hold it, and any thread may use it. */
typedef struct pjrt_client pjrt_client;

/* With `replicas` 0 it takes all the devices that the plugin has on this host. */
tpk_status tpk_pjrt_open(const char *plugin_path, int64_t replicas, pjrt_client **opened);

/* Both take NULL. */
pjrt_client *tpk_pjrt_hold(pjrt_client *client);
void tpk_pjrt_release(pjrt_client *client);

int64_t tpk_pjrt_replicas(const pjrt_client *client);
tpk_status tpk_pjrt_name_device(const pjrt_client *client, int64_t replica, char *name, size_t size);

/* A value, on each of the devices. */
typedef struct pjrt_array pjrt_array;

tpk_status tpk_pjrt_upload(pjrt_client *client, const ir_value *value, const void *host, pjrt_array **made);
tpk_status tpk_pjrt_download(const pjrt_array *array, void *host);
void tpk_pjrt_array_free(pjrt_array *array); /* Takes NULL. */

/* NULL if a run has taken the array's memory. */
const pjrt_client *tpk_pjrt_array_client(const pjrt_array *array);

typedef struct pjrt_program pjrt_program;

/* The graph must last as long as the program. */
tpk_status tpk_pjrt_compile(pjrt_client *client, const ir_graph *per_core, pjrt_program **made);
void tpk_pjrt_program_free(pjrt_program *program); /* Takes NULL. */

/* Makes an array for each output. A run takes the memory of the arguments that it updates, and may do so even
 * if it fails; they must still be freed. */
tpk_status tpk_pjrt_run(const pjrt_program *program, pjrt_array *const *arguments, pjrt_array **results);

#endif
