/* What takes the place of mpi.c in a build without MPI. */
#include "pod/transport.h"

tpk_status tpk_load_transport(const transport **calls) {
    *calls = NULL;
    return TPK_FAIL(
        TPK_ERROR_UNSUPPORTED,
        "this libtpukeras was built without MPI, so it cannot spread cores over ranks; install "
        "Open MPI's headers and build it again, or set TPUKERAS_MPI=0 to run each rank on its own");
}
