/* How many CPUs this process may use. */
#ifndef TPK_BASE_CPUS_H
#define TPK_BASE_CPUS_H

/* The lesser of the CPUs in the affinity mask and the cgroup's quota; at least 1. */
int tpk_available_cpus(void);

/* The tightest CPU quota, rounded up, of the cgroups that the file `membership` lists and of their
 * ancestors; 0 if there is none. Both versions of cgroups are read, from the tree at `mount`. */
int tpk_cgroup_cpus(const char *membership, const char *mount);

#endif
