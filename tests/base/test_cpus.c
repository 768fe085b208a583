/* Counting CPUs, with made-up cgroup trees. */
#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/stat.h>

#include "base/cpus.h"
#include "base/file.h"
#include "base/sizes.h"
#include "support/testing.h"

#define PERIOD "100000\n"

static const struct {
    const char *what;
    int cpus;
    const char *membership;
    const char *files[4][2];
} trees[] = {
    {"no files", 0, "0::/a\n", {{0}}},
    {"no limit", 0, "0::/a\n", {{"a/cpu.max", "max " PERIOD}}},
    {"a container's root", 2, "0::/\n", {{"cpu.max", "200000 " PERIOD}}},
    {"a fraction", 3, "0::/a", {{"a/cpu.max", "200001 " PERIOD}}},
    {"less than one", 1, "0::/a\n", {{"a/cpu.max", "1000 " PERIOD}}},
    {"a tighter ancestor",
     2,
     "0::/a/b/c\n",
     {{"cpu.max", "800000 " PERIOD},
      {"a/cpu.max", "100000 50000"},
      {"a/b/cpu.max", "max " PERIOD},
      {"a/b/c/cpu.max", "400000 " PERIOD}}},
    {"a sibling's limit", 0, "0::/a\n", {{"b/cpu.max", "100000 " PERIOD}}},
    {"a colon in the name", 4, "0::/a:b\n", {{"a:b/cpu.max", "400000 " PERIOD}}},
    {"a group outside the namespace", 0, "0::/../a\n", {{"cpu.max", "100000 " PERIOD}}},
    {"a period of zero", 0, "0::/\n", {{"cpu.max", "100000 0\n"}}},
    {"lines that make no sense", 5, "\nx\n1:y\n0::/\n", {{"cpu.max", "500000 " PERIOD}}},
    {"version 1",
     3,
     "5:memory:/b\n4:cpuacct,cpu:/a\n0::/\n",
     {{"cpuacct,cpu/a/cpu.cfs_quota_us", "300000\n"}, {"cpuacct,cpu/a/cpu.cfs_period_us", PERIOD}}},
    {"version 1 without a limit",
     0,
     "4:cpu:/\n",
     {{"cpu/cpu.cfs_quota_us", "-1\n"}, {"cpu/cpu.cfs_period_us", PERIOD}}},
    {"version 1, the host's path in a container",
     2,
     "4:cpu,cpuacct:/docker/abc\n",
     {{"cpu/cpu.cfs_quota_us", "150000\n"}, {"cpu/cpu.cfs_period_us", PERIOD}}},
    {"version 1, other controllers",
     0,
     "3:cpuset:/a\n2:cpuacct:/a\n",
     {{"cpu/a/cpu.cfs_quota_us", "100000\n"}, {"cpu/a/cpu.cfs_period_us", PERIOD}}},
};

static void write_below(const char *folder, const char *name, const char *text) {
    path_text path = join_path(folder, name);
    for (char *slash = strchr(path.text + strlen(folder), '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        assert_true(mkdir(path.text, 0700) == 0 || errno == EEXIST);
        *slash = '/';
    }
    assert_ok(tpk_write_file(path.text, text, strlen(text)));
}

TEST(the_tightest_quota_is_found) {
    for (size_t i = 0; i < TPK_COUNT(trees); i++) {
        char *folder = make_folder();
        write_below(folder, "membership", trees[i].membership);
        for (size_t j = 0; j < TPK_COUNT(trees[i].files) && trees[i].files[j][0]; j++)
            write_below(folder, trees[i].files[j][0], trees[i].files[j][1]);
        const int cpus = tpk_cgroup_cpus(join_path(folder, "membership").text, folder);
        assert_int_equal(tpk_cgroup_cpus(join_path(folder, "missing").text, folder), 0);
        remove_folder(folder);
        if (cpus != trees[i].cpus)
            fail_test("%s: %d CPUs, not %d", trees[i].what, cpus, trees[i].cpus);
    }
}

/* The kernel that this program sees: its masks are `mask_cpus` wide, and allow only the last CPU. */
static size_t mask_cpus = 64;

int sched_getaffinity(pid_t pid, size_t cpusetsize, cpu_set_t *cpuset) {
    (void)pid;
    if (8 * cpusetsize < mask_cpus) {
        errno = EINVAL;
        return -1;
    }
    memset(cpuset, 0, cpusetsize);
    CPU_SET_S(mask_cpus - 1, cpusetsize, cpuset);
    return 0;
}

TEST(the_affinity_mask_counts_however_wide_it_is) {
    for (mask_cpus = 64; mask_cpus <= 8192; mask_cpus *= 2)
        assert_int_equal(tpk_available_cpus(), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_quota_is_found),
        cmocka_unit_test(the_affinity_mask_counts_however_wide_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
