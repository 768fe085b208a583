/* Making and freeing callbacks. */
#include "fit/callback.h"

#include <string.h>

#include "base/memory.h"
#include "files/output_stream.h"

tpk_status tpk_make_callback(const callback_class *kind, const void *options, tpk_callback **place) {
    if (!place)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s: there is no place for the callback", kind->name);
    tpk_callback *made = tpk_allocate(1, kind->size);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    *made = (tpk_callback){.kind = kind, .user_data = made};
    tpk_monitor_reset(&made->watched);
    memcpy(made->hooks, kind->hooks, sizeof kind->hooks);
    tpk_status status = tpk_read_options((char *)made + kind->options_offset, kind->options_size, options,
                                         kind->options_type);
    if (status == TPK_OK)
        status = kind->configure(made);
    if (status != TPK_OK) {
        tpk_callback_free(made);
        return TPK_FAIL(status, "%s: %s", kind->name, tpk_last_error());
    }
    *place = made;
    return TPK_OK;
}

void tpk_callback_free(tpk_callback *callback) {
    if (callback && callback->kind->destroy)
        callback->kind->destroy(callback);
    if (callback)
        tpk_arena_clear(&callback->memory);
    tpk_release(callback);
}

tpk_status tpk_callback_keep(tpk_callback *self, const char **text, const char *option) {
    if (!*text || !**text)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s is %s", option, *text ? "empty" : "missing");
    *text = tpk_arena_format(&self->memory, "%s", *text);
    return *text ? TPK_OK : TPK_OUT_OF_MEMORY();
}

tpk_status tpk_try_output(const char *path) {
    output_stream *trial = NULL;
    TPK_TRY(tpk_output_open(path, false, &trial));
    tpk_output_discard(trial);
    return TPK_OK;
}
