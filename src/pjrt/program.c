/* Compiling a per-core program with a plugin, and running it. */
#include <string.h>

#include "base/memory.h"
#include "pjrt/compile_options.h"
#include "pjrt/plugin.h"
#include "stablehlo/stablehlo.h"

struct pjrt_program {
    pjrt_client *client;
    const ir_graph *graph;
    PJRT_LoadedExecutable *executable;
};

static tpk_status compile(pjrt_program *program) {
    static const char format[] = "mlir";
    const pjrt_client *client = program->client;
    PJRT_Program module = {
        .struct_size = PJRT_Program_STRUCT_SIZE, .format = format, .format_size = strlen(format)};
    PJRT_Client_Compile_Args asked = ARGUMENTS(Client_Compile, .client = client->handle, .program = &module);
    char *options = NULL;
    TPK_TRY(tpk_pjrt_compile_options(client, &options, &asked.compile_options_size));
    tpk_status status = tpk_write_stablehlo(program->graph, client->replicas, &module.code);
    if (status == TPK_OK) {
        module.code_size = strlen(module.code);
        asked.compile_options = options;
        status = tpk_pjrt_check(client->api, client->api->PJRT_Client_Compile(&asked), "compile the step");
    }
    program->executable = status == TPK_OK ? asked.executable : NULL;
    tpk_release(module.code);
    tpk_release(options);
    return status;
}

tpk_status tpk_pjrt_compile(pjrt_client *client, const ir_graph *per_core, pjrt_program **made) {
    pjrt_program *program = tpk_allocate(1, sizeof *program);
    if (!program)
        return TPK_OUT_OF_MEMORY();
    *program = (pjrt_program){tpk_pjrt_hold(client), per_core, NULL};
    const tpk_status status = compile(program);
    if (status == TPK_OK)
        *made = program;
    else
        tpk_pjrt_program_free(program);
    return status;
}

void tpk_pjrt_program_free(pjrt_program *program) {
    if (!program)
        return;
    const PJRT_Api *api = program->client->api;
    if (program->executable)
        tpk_pjrt_ignore(api, api->PJRT_LoadedExecutable_Destroy(
                                 &ARGUMENTS(LoadedExecutable_Destroy, .executable = program->executable)));
    tpk_pjrt_release(program->client);
    tpk_release(program);
}

/* PJRT takes a list of buffers for each device. NULL if out of memory. */
static PJRT_Buffer ***new_lists(arena *memory, int64_t replicas, int length) {
    PJRT_Buffer ***lists = tpk_arena_allocate(memory, (size_t)replicas, sizeof(PJRT_Buffer **));
    PJRT_Buffer **buffers = tpk_arena_allocate(memory, (size_t)(replicas * length), sizeof(PJRT_Buffer *));
    for (int64_t i = 0; lists && buffers && i < replicas; i++)
        lists[i] = buffers + i * length;
    return buffers ? lists : NULL;
}

/* Every event must be waited for, whatever the others bring. */
static tpk_status execute(pjrt_client *client, PJRT_LoadedExecutable_Execute_Args *run) {
    pthread_mutex_lock(&client->running);
    tpk_status status =
        tpk_pjrt_check(client->api, client->api->PJRT_LoadedExecutable_Execute(run), "run the step");
    for (int64_t i = 0; i < client->replicas; i++) {
        const tpk_status own = tpk_pjrt_await(client->api, run->device_complete_events[i], "finish the step");
        status = own == TPK_OK ? status : own;
    }
    pthread_mutex_unlock(&client->running);
    return status;
}

static tpk_status run_into(const pjrt_program *program, pjrt_array *const *arguments, pjrt_array **results,
                           arena *memory) {
    pjrt_client *client = program->client;
    const ir_graph *graph = program->graph;
    PJRT_Buffer ***inputs = new_lists(memory, client->replicas, graph->parameter_count);
    PJRT_Buffer ***outputs = new_lists(memory, client->replicas, graph->output_count);
    PJRT_Event **events = tpk_arena_allocate(memory, (size_t)client->replicas, sizeof(PJRT_Event *));
    if (!inputs || !outputs || !events)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < graph->output_count; i++)
        TPK_TRY(tpk_pjrt_array_new(client, graph->outputs[i].value, &results[i]));
    for (int64_t replica = 0; replica < client->replicas; replica++)
        for (int i = 0; i < graph->parameter_count; i++)
            inputs[replica][i] = arguments[i]->buffers[replica];
    const tpk_status status = execute(
        client,
        &ARGUMENTS(LoadedExecutable_Execute, .executable = program->executable,
                   .options = &(PJRT_ExecuteOptions){.struct_size = PJRT_ExecuteOptions_STRUCT_SIZE},
                   .argument_lists = (PJRT_Buffer *const *const *)inputs,
                   .num_devices = (size_t)client->replicas, .num_args = (size_t)graph->parameter_count,
                   .output_lists = outputs, .device_complete_events = events));
    for (int64_t replica = 0; replica < client->replicas; replica++)
        for (int i = 0; i < graph->output_count; i++)
            results[i]->buffers[replica] = outputs[replica][i];
    return status;
}

tpk_status tpk_pjrt_run(const pjrt_program *program, pjrt_array *const *arguments, pjrt_array **results) {
    arena memory = {0};
    for (int i = 0; i < program->graph->output_count; i++)
        results[i] = NULL;
    const tpk_status status = run_into(program, arguments, results, &memory);
    tpk_arena_clear(&memory);
    for (int i = 0; status != TPK_OK && i < program->graph->output_count; i++) {
        tpk_pjrt_array_free(results[i]);
        results[i] = NULL;
    }
    return status;
}
