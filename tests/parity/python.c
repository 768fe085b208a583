/* Running this folder's scripts under TPUKERAS_PYTHON. */
#include "python.h"

#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/testing.h"

enum { MAX_ARGUMENTS = 64 };

bool has_python(void) {
    const char *python = getenv("TPUKERAS_PYTHON");
    return python && *python;
}

TEST(we_agree_with_keras) {
    skip_without("TPUKERAS_PYTHON to name a Python that has tensorflow, tf_keras and keras");
}

int skip_all_without_python(void) {
    const struct CMUnitTest skipped[] = {cmocka_unit_test(we_agree_with_keras)};
    return cmocka_run_group_tests(skipped, NULL, NULL);
}

pid_t start_script(const char *script, const char *folder, int version, char *const *extra) {
    path_text path = join_path(SCRIPT_FOLDER, script), place = join_path(folder, ".");
    char digit[] = {(char)('0' + version), '\0'}, *python = getenv("TPUKERAS_PYTHON");
    char *arguments[MAX_ARGUMENTS + 1] = {python, path.text, place.text, digit};
    for (size_t count = 4; extra && *extra; count++) {
        if (count == MAX_ARGUMENTS)
            fail_test("too many arguments for %s", script);
        arguments[count] = *extra++;
    }
    pid_t child = 0;
    if (!python || posix_spawnp(&child, python, NULL, NULL, arguments, environ) != 0)
        fail_test("cannot start TPUKERAS_PYTHON, which is %s", python ? python : "not set");
    return child;
}

bool finish_script(pid_t child) {
    int status = 0;
    if (waitpid(child, &status, 0) == child && status == 0)
        return true;
    print_error("a script failed under TPUKERAS_PYTHON, which needs tensorflow, tf_keras and keras\n");
    return false;
}
