/* A program that uses the installed library. It is compiled as both C and C++. */
#include <string.h>

#include <tpukeras/tpukeras.h>

int main(void) {
    return strcmp(tpk_version(), TPK_VERSION) != 0 || strcmp(tpk_dtype_name(TPK_INT32), "int32") != 0;
}
