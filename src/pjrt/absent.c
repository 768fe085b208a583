/* What takes this folder's place in a build without pjrt_c_api.h. No client opens, so no array or program
 * exists. */
#include "base/unused.h"
#include "pjrt/pjrt.h"

static tpk_status refuse(void) {
    return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "this libtpukeras was built without PJRT; build it with "
                                           "-DTPUKERAS_PJRT_INCLUDE_DIR naming the folder of pjrt_c_api.h");
}

tpk_status tpk_pjrt_open(const char *plugin_path UNUSED, int64_t replicas UNUSED,
                         pjrt_client **opened UNUSED) {
    return refuse();
}

pjrt_client *tpk_pjrt_hold(pjrt_client *client) {
    return client;
}

void tpk_pjrt_release(pjrt_client *client UNUSED) {
}

int64_t tpk_pjrt_replicas(const pjrt_client *client UNUSED) {
    return 0;
}

tpk_status tpk_pjrt_name_device(const pjrt_client *client UNUSED, int64_t replica UNUSED, char *name UNUSED,
                                size_t size UNUSED) {
    return refuse();
}

tpk_status tpk_pjrt_upload(pjrt_client *client UNUSED, const ir_value *value UNUSED, const void *host UNUSED,
                           pjrt_array **made UNUSED) {
    return refuse();
}

tpk_status tpk_pjrt_download(const pjrt_array *array UNUSED, void *host UNUSED) {
    return refuse();
}

void tpk_pjrt_array_free(pjrt_array *array UNUSED) {
}

const pjrt_client *tpk_pjrt_array_client(const pjrt_array *array UNUSED) {
    return NULL;
}

tpk_status tpk_pjrt_compile(pjrt_client *client UNUSED, const ir_graph *per_core UNUSED,
                            pjrt_program **made UNUSED) {
    return refuse();
}

void tpk_pjrt_program_free(pjrt_program *program UNUSED) {
}

tpk_status tpk_pjrt_run(const pjrt_program *program UNUSED, pjrt_array *const *arguments UNUSED,
                        pjrt_array **results UNUSED) {
    return refuse();
}
