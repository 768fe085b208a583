/* Counting CPUs, from the affinity mask and the cgroup files. */
#include "base/cpus.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/sizes.h"
#include "base/text.h"

/* Far above the most that a kernel can be built for. */
enum { MAX_MASK_CPUS = 1 << 16 };

/* The lesser of two limits, of which 0 stands for none. */
static int tighter(int a, int b) {
    return a == 0 || (b != 0 && b < a) ? b : a;
}

/* 0 if the mask cannot be read. The kernel refuses a mask narrower than its own. */
static int affinity_cpus(void) {
    cpu_set_t mask[MAX_MASK_CPUS / CPU_SETSIZE] = {0};
    return sched_getaffinity(0, sizeof mask, mask) == 0 ? CPU_COUNT_S(sizeof mask, mask) : 0;
}

/* Reads the first two numbers of a file. One that is absent, or a word such as "max", gives 0. */
static void read_numbers(const char *folder, const char *name, int64_t numbers[2]) {
    char path[PATH_MAX], line[64];
    numbers[0] = numbers[1] = 0;
    if ((size_t)snprintf(path, sizeof path, "%s/%s", folder, name) >= sizeof path)
        return;
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    if (fgets(line, sizeof line, file)) {
        char *rest = NULL;
        numbers[0] = strtoll(line, &rest, 10);
        numbers[1] = strtoll(rest, NULL, 10);
    }
    fclose(file);
}

static int quota_cpus(int64_t quota, int64_t period) {
    return quota > 0 && period > 0 ? (int)min64(ceil_div(quota, period), INT_MAX) : 0;
}

static int version_1_cpus(const char *folder) {
    int64_t quota[2], period[2];
    read_numbers(folder, "cpu.cfs_quota_us", quota);
    read_numbers(folder, "cpu.cfs_period_us", period);
    return quota_cpus(quota[0], period[0]);
}

static int version_2_cpus(const char *folder) {
    int64_t quota_and_period[2];
    read_numbers(folder, "cpu.max", quota_and_period);
    return quota_cpus(quota_and_period[0], quota_and_period[1]);
}

/* Walks from a group up to the root of its hierarchy. Missing folders are passed over, because a container
 * may be told its group's path on the host and yet have that group mounted as the root. */
static int hierarchy_cpus(const char *mount, const char *hierarchy, const char *group,
                          int (*folder_cpus)(const char *folder)) {
    char folder[PATH_MAX];
    if ((size_t)snprintf(folder, sizeof folder, "%s/%s%s", mount, hierarchy, group) >= sizeof folder)
        return 0;
    char *below_root = folder + strlen(folder) - strlen(group);
    int cpus = folder_cpus(folder);
    for (char *slash = strrchr(below_root, '/'); slash; slash = strrchr(below_root, '/')) {
        *slash = '\0';
        cpus = tighter(cpus, folder_cpus(folder));
    }
    return cpus;
}

static bool lists_cpu(const char *controllers) {
    for (const char *name = controllers; *name; name += *name == ',') {
        const size_t length = strcspn(name, ",");
        if (length == strlen("cpu") && strncmp(name, "cpu", length) == 0)
            return true;
        name += length;
    }
    return false;
}

/* A line is "id:controllers:/group". Version 2 lists no controllers. */
static int line_cpus(char *line, const char *mount) {
    line[strcspn(line, "\n")] = '\0';
    char *controllers = strchr(line, ':');
    char *group = controllers ? strchr(++controllers, ':') : NULL;
    if (!group)
        return 0;
    *group++ = '\0';
    /* Such a group lies outside our cgroup namespace, and no quota in the tree applies to it. */
    if (strcmp(group, "/..") == 0 || starts_with(group, "/../"))
        return 0;
    if (*controllers == '\0')
        return hierarchy_cpus(mount, "", group, version_2_cpus);
    if (!lists_cpu(controllers))
        return 0;
    /* Systems name the folder after all of its controllers, after each of them, or both. */
    return tighter(hierarchy_cpus(mount, controllers, group, version_1_cpus),
                   hierarchy_cpus(mount, "cpu", group, version_1_cpus));
}

int tpk_cgroup_cpus(const char *membership, const char *mount) {
    FILE *file = fopen(membership, "re");
    if (!file)
        return 0;
    int cpus = 0;
    for (char line[PATH_MAX + 256]; fgets(line, sizeof line, file);)
        cpus = tighter(cpus, line_cpus(line, mount));
    fclose(file);
    return cpus;
}

int tpk_available_cpus(void) {
    int cpus = affinity_cpus();
    if (cpus == 0)
        cpus = (int)min64(max64(sysconf(_SC_NPROCESSORS_ONLN), 1), INT_MAX);
    return tighter(cpus, tpk_cgroup_cpus("/proc/self/cgroup", "/sys/fs/cgroup"));
}
