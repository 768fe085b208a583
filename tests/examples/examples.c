/* What the tests of the examples share. */
#include "examples/examples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *make_folder_without_data(void) {
    char *folder = make_folder();
    setenv("TPUKERAS_OFFLINE", "1", 1);
    setenv("TPUKERAS_CACHE_DIR", folder, 1);
    unsetenv("TPUKERAS_DATA_DIR");
    return folder;
}

double final_figure(const child_result *run, const char *name) {
    char label[48];
    snprintf(label, sizeof label, "\n%s: ", name);
    const char *line = strstr(run->output, label);
    if (run->status != 0 || !line)
        fail_test("exit status %d: %s%s", run->status, run->errors, run->output);
    const double figure = strtod(line + strlen(label), NULL);
    char expected[64];
    snprintf(expected, sizeof expected, "%s%.4f\n", label, figure);
    assert_string_equal(line, expected);
    return figure;
}

void assert_reaches(const child_result *run, const char *name, double target) {
    const double found = final_figure(run, name);
    assert_null(strstr(run->output, "GENERATED"));
    print_message("%s: %.4f\n", name, found);
    if (!(found >= target))
        fail_test("that is below %g:\n%s", target, run->output);
}
