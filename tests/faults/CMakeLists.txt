# The linker routes these calls, from the library and the tests alike, through injection.c.
foreach(name tpk_arena_allocate tpk_arena_grow tpk_arena_format
             open close read write stat fstat fchmod fsync rename realpath)
    target_link_options(faults_failures PRIVATE LINKER:--wrap=${name})
endforeach()

# And these through guards.c.
foreach(name tpk_plan_buffers tpk_add_step tpk_carve tpk_allocate_hot tpk_allocate_aligned)
    target_link_options(faults_random_graphs PRIVATE LINKER:--wrap=${name})
endforeach()
target_link_libraries(faults_random_graphs PRIVATE cpu_shared)

# It compresses what our own writer stores.
target_link_libraries(faults_file_limits PRIVATE PkgConfig::LIBZIP)
# The sanitizers allow no cap on memory, and take long over inputs of these sizes.
set_tests_properties(faults/file_limits PROPERTIES LABELS slow)
