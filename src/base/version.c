/* The version of the running library. */
#include "tpukeras/common.h"

const char *tpk_version(void) {
    return TPK_VERSION;
}
