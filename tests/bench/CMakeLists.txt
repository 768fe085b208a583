# The benchmark is a user's program: it sees the public headers alone, and loads the shared library.
file(GLOB sources CONFIGURE_DEPENDS bench/program/*.c)
add_executable(tpukeras-bench ${sources} ${PROJECT_SOURCE_DIR}/examples/resnet18.c)
target_include_directories(tpukeras-bench PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(tpukeras-bench PRIVATE tpukeras m)
set_target_properties(tpukeras-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

target_compile_definitions(bench_program PRIVATE BENCH_PROGRAM="$<TARGET_FILE:tpukeras-bench>")
add_dependencies(bench_program tpukeras-bench)

add_executable(tpukeras-kernel-bench bench/kernels/main.c)
target_include_directories(tpukeras-kernel-bench PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tpukeras-kernel-bench PRIVATE tpukeras_static PkgConfig::OPENBLAS m)
set_target_properties(tpukeras-kernel-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_executable(tpukeras-records-bench bench/records/main.c)
target_link_libraries(tpukeras-records-bench PRIVATE tpukeras)
set_target_properties(tpukeras-records-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
