/* TPU generations, and the names of their slices. */
#include "tpu/topology.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/options.h"
#include "base/sizes.h"
#include "tpukeras/strategy.h"

/* v6e's clock and vector unit are not published, and stand as v5p's. The cost of an index is known for v2 and
 * v3, and follows the clock after them. */
// clang-format off
static const tpu_generation generations[] = {
    /*    cores  side   MHz ALUs TFLOP/s VMEM  HBM  GB/s  link host axes   pod  index */
    {"v2",    2,  128,  700,   2,     46,  16,  16,  700,   62,  16,   2,  256,    21, true},
    {"v3",    2,  128,  940,   2,    123,  16,  32,  900,  100,  15,   2, 1024,  14.7, false},
    {"v4",    2,  128, 1050,   2,    275,  16,  32, 1200,   45,  16,   3, 4096,  13.2, false},
    {"v5e",   1,  128, 1500,   4,    197, 128,  16,  819,   45,  15,   2,  256,   9.2, false},
    {"v5p",   2,  128, 1750,   4,    459,  64,  95, 2765,   90,  15,   3, 8960,   7.9, false},
    {"v6e",   1,  256, 1750,   4,    918, 128,  32, 1638,   90,  32,   2,  256,   7.9, false},
    {"v5litepod",
              1,  128, 1500,   4,    197, 128,  16,  819,   45,  15,   2,  256,   9.2, false},
};
// clang-format on

const tpu_generation *tpk_generation_at(size_t index) {
    return index < TPK_COUNT(generations) ? &generations[index] : NULL;
}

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

tpk_status tpk_override_cores(int64_t cores, tpu_topology *topology) {
    if (cores == 0)
        return TPK_OK;
    TPK_TRY(tpk_check_between(cores, 1, TPK_MAX_CORES, "cores"));
    topology->cores = cores;
    return TPK_OK;
}
