/* tpukeras-write-samples FOLDER: writes a file of each format into FOLDER/<this release>. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "stored/families.h"
#include "stored/ledger.h"

/* An event file is named for its host, which is no business of the samples. */
int any_host(char *name, size_t size) __asm__("__wrap_gethostname");
int any_host(char *name, size_t size) {
    snprintf(name, size, "host");
    return 0;
}

int main(int count, char **arguments) {
    if (count != 2) {
        fputs("usage: tpukeras-write-samples FOLDER\n", stderr);
        return 2;
    }
    const path_text folder = join_path(arguments[1], TPK_VERSION);
    if (mkdir(folder.text, 0777) != 0 || chdir(folder.text) != 0) {
        fprintf(stderr, "cannot make %s: %s\n", folder.text,
                errno == EEXIST ? "it exists, and a release's samples are never replaced" : strerror(errno));
        return 1;
    }
    start_ledger();
    write_models();
    write_data();
    write_runs();
    write_reports();
    finish_ledger();
    printf("Wrote %s\n", folder.text);
    return 0;
}
