/* The way from a graph to a schedule. */
#include "runtime/program.h"

#include "passes/passes.h"

tpk_status tpk_make_per_core(const ir_graph *global, int64_t rows_per_core, const ir_graph **per_core) {
    TPK_TRY(tpk_ir_verify(global));
    const ir_graph *simplified = tpk_simplify(global);
    TPK_TRY(tpk_ir_verify(simplified));
    *per_core = tpk_shard(simplified, rows_per_core);
    return tpk_ir_verify(*per_core);
}

tpk_status tpk_compile_program(const ir_graph *global, int64_t rows_per_core, const host_target *host,
                               program *compiled) {
    TPK_TRY(tpk_make_per_core(global, rows_per_core, &compiled->per_core));
    compiled->schedule = tpk_schedule(tpk_host_program(compiled->per_core, host), host);
    return global->module->status;
}
