/* What the library reads of a strategy, beyond its public calls. */
#ifndef TPK_RUNTIME_STRATEGY_H
#define TPK_RUNTIME_STRATEGY_H

#include "pjrt/pjrt.h"
#include "pod/pod.h"
#include "tpu/topology.h"
#include "tpukeras/strategy.h"

/* NULL if the cores are emulated. */
pjrt_client *tpk_strategy_devices(const tpk_strategy *strategy);

/* NULL if this process has them all. */
pod *tpk_strategy_pod(const tpk_strategy *strategy);

const tpu_generation *tpk_strategy_generation(const tpk_strategy *strategy);

#endif
