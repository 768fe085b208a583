/* The list of targets. */
#include "fuzz/harness.h"

extern const fuzz_target arrays_target, checkpoints_target, configs_target, containers_target, csv_target,
    loaders_target, replies_target, saved_model_target, texts_target, tfrecord_target, typed_target;

const fuzz_target *fuzz_target_at(size_t index) {
    static const fuzz_target *const targets[] = {&arrays_target,     &checkpoints_target, &configs_target,
                                                 &containers_target, &csv_target,         &loaders_target,
                                                 &replies_target,    &saved_model_target, &texts_target,
                                                 &tfrecord_target,   &typed_target};
    return index < TPK_COUNT(targets) ? targets[index] : NULL;
}
