/* TPU generations, and the names of their slices. */
#include "tpu/topology.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/options.h"
#include "tpukeras/strategy.h"

static const tpu_generation generations[] = {{"v2", 2},  {"v3", 2},  {"v4", 2},       {"v5e", 1},
                                             {"v5p", 2}, {"v6e", 1}, {"v5litepod", 1}};

tpk_status tpk_resolve_topology(const char *name, tpu_topology *topology) {
    const char *dash = strchr(name, '-');
    if (!dash || dash[1] == '\0' || dash[1 + strspn(dash + 1, "0123456789")] != '\0')
        return TPK_FAIL(
            TPK_ERROR_ARGUMENT,
            "\"%s\" is not a TPU type: expected a generation, a dash and a number of cores, as in \"v2-8\"",
            name);
    char prefix[32];
    snprintf(prefix, sizeof prefix, "%.*s", (int)(dash - name), name);
    const tpu_generation *generation = TPK_FIND_ROW(generations, prefix, "TPU generation");
    if (!generation)
        return TPK_ERROR_ARGUMENT;
    const long long cores = strtoll(dash + 1, NULL, 10);
    if (cores < 1 || cores > TPK_MAX_CORES)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "\"%s\": the number of cores must be from 1 to %d", name,
                        TPK_MAX_CORES);
    *topology = (tpu_topology){generation, cores};
    return TPK_OK;
}
