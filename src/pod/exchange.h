/* Sums over the cores of a pod, which go on while the step does.
 *
 * A rank's cores make one or a few whole subtrees of the sum tree. The exchange has a plane of floats for the
 * sums of each. A bucket is a range of the planes. Each rank gets one piece of it from every subtree, adds
 * those in the tree's order, and hands the result to all, in the first plane. So a rank sends each of its
 * planes once and the result once, however many ranks there are. */
#ifndef TPK_POD_EXCHANGE_H
#define TPK_POD_EXCHANGE_H

#include "pod/pod.h"

typedef struct {
    const kernel_set *kernels;
    int64_t cores;
    int64_t plane_floats;
    int64_t buckets;
} exchange_plan;

/* Readies the pod for a run, and gives the planes, one after another. It allocates only to grow. */
tpk_status tpk_exchange_begin(pod *self, const exchange_plan *plan, float **planes);

/* Starts to sum a bucket. tpk_pod_status reports a failure of these three. */
void tpk_exchange_send(pod *self, int64_t first, int64_t count);

/* Waits for all that have been started. */
void tpk_exchange_wait(pod *self);

/* Advances them without waiting. It is cheap enough to call after every task. */
void tpk_exchange_poll(pod *self);

/* The floats that this rank has sent in all its sums. */
int64_t tpk_exchange_traffic(const pod *self);

/* Gives the memory back until the next run. */
void tpk_exchange_release(pod *self);

#endif
