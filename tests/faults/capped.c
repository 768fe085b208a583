/* Child processes with a cap on their memory and time. */
#include "faults/capped.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* The seconds only end a child that would never finish. */
enum { SPARE_MEBIBYTES = 64, SPARE_SECONDS = 20 };

/* AddressSanitizer needs address space without bound. */
void cap_at(int64_t spare_mebibytes) {
#ifdef __SANITIZE_ADDRESS__
    (void)spare_mebibytes;
#else
    char pages[64];
    FILE *sizes = fopen("/proc/self/statm", "re");
    if (!sizes || !fgets(pages, sizeof pages, sizes) || fclose(sizes) != 0)
        abort();
    const rlim_t bytes =
        strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) + ((rlim_t)spare_mebibytes << 20);
    if (setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}) != 0)
        abort();
#endif
    if (setrlimit(RLIMIT_CPU, &(struct rlimit){SPARE_SECONDS, SPARE_SECONDS}) != 0)
        abort();
}

void cap(void) {
    cap_at(SPARE_MEBIBYTES);
}

static bool holds_in_child(const limit *own, int64_t amount, tpk_status expected) {
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        const tpk_status status = own->attempt(amount);
        const bool is_right =
            status == expected && (status == TPK_OK || strstr(tpk_last_error(), own->message));
        if (!is_right)
            fprintf(stderr, "status %d: %s\n", (int)status, status == TPK_OK ? "" : tpk_last_error());
        _exit(!is_right);
    }
    int ending = 0;
    assert_int_equal(waitpid(child, &ending, 0), child);
    if (ending != 0)
        print_error("%s: for %lld the child ended with %#x\n", own->name, (long long)amount,
                    (unsigned)ending);
    return ending == 0;
}

void check_limits(const limit *limits, size_t count) {
    int failures = 0;
    for (const limit *own = limits; own < limits + count; own++) {
        failures += own->most > 0 && !holds_in_child(own, own->most, TPK_OK);
        failures += !holds_in_child(own, own->too_much, own->status);
    }
    assert_int_equal(failures, 0);
}
