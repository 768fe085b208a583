/* Looking at a model's programs. */
#include <errno.h>
#include <string.h>

#include "model/batching.h"
#include "model/option_checks.h"
#include "model/shapes.h"
#include "model/step.h"

tpk_status tpk_model_print_program(tpk_model *model, const tpk_print_program_options *options, FILE *stream) {
    tpk_print_program_options given;
    int64_t batch_size = 0;
    compiled_step *found = NULL;
    TPK_TRY(check_model(model, __func__));
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_print_program_options"));
    if (!stream)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the stream is NULL");
    TPK_TRY(tpk_check_step(given.step));
    TPK_TRY(tpk_require_compiled(model, given.step));
    TPK_TRY(tpk_resolve_batch_size(model, given.batch_size, false, &batch_size));
    const model_shapes *shapes = NULL;
    TPK_TRY(tpk_find_open_shapes(model, given.open_size, &shapes));
    TPK_TRY(
        tpk_find_step(model, given.step, shapes, tpk_rows_per_core(model, batch_size, batch_size), &found));
    tpk_ir_print(given.host ? found->program.schedule->graph : found->program.per_core, stream);
    return fflush(stream) == 0 && !ferror(stream)
               ? TPK_OK
               : TPK_FAIL(TPK_ERROR_IO, "cannot print the program: %s", strerror(errno));
}

int64_t tpk_model_program_count(const tpk_model *model) {
    int64_t count = 0;
    for (const compiled_step *next = model && model->compiled ? model->compiled->steps : NULL; next;
         next = next->next)
        count++;
    return count;
}
