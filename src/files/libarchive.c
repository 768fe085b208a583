/* Opening libarchive. */
#include "files/libarchive.h"

#include "base/shared_library.h"
#include "base/sizes.h"

libarchive_functions tpk_libarchive;

#define FUNCTION(name) {"archive_" #name, offsetof(libarchive_functions, name)},

static const library_function functions[] = {LIBARCHIVE_FUNCTIONS(FUNCTION)};

tpk_status tpk_open_libarchive(void) {
    static shared_library library = {
        .files = {"libarchive.so.13"},
        .need = ".npz and .tar.gz files need libarchive 3 (Debian's libarchive13)",
        .functions = functions,
        .function_count = TPK_COUNT(functions),
        .table = &tpk_libarchive,
    };
    return tpk_open_shared_library(&library);
}
