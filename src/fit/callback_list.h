/* How fit calls its list of callbacks. */
#ifndef TPK_FIT_CALLBACK_LIST_H
#define TPK_FIT_CALLBACK_LIST_H

#include "fit/callback.h"

/* Takes the callbacks for a fit and checks them. `logs` has the statistics' entries, and is replaced by logs
 * that have the callbacks' too. Nothing stays taken on failure. */
tpk_status tpk_callbacks_take(tpk_callbacks callbacks, tpk_model *model, bool always_validates,
                              tpk_logs **logs);
void tpk_callbacks_release(tpk_callbacks callbacks);

const char *tpk_hook_name(hook_kind hook);

/* Calls each one's hook with a copy of the event, and gathers their stop_training into it. */
tpk_status tpk_callbacks_call(tpk_callbacks callbacks, hook_kind hook, tpk_fit_event *event);

/* Writes or reads each one's state. */
tpk_status tpk_callbacks_transfer(tpk_callbacks callbacks, tpk_model *model, state_stream *state);

/* Shows a restored history to those that ask for it. */
tpk_status tpk_callbacks_replay(tpk_callbacks callbacks, tpk_model *model, tpk_history *history,
                                int64_t initial_epoch);

#endif
