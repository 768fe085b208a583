target_link_libraries(stored_shared PUBLIC cli_shared PRIVATE PkgConfig::CLI_JSON)
target_compile_definitions(stored_samples PRIVATE SAMPLES_FOLDER="${CMAKE_CURRENT_LIST_DIR}")

add_executable(tpukeras-write-samples stored/writer/main.c)
target_link_libraries(tpukeras-write-samples PRIVATE stored_support)
target_link_options(tpukeras-write-samples PRIVATE LINKER:--wrap=gethostname)
