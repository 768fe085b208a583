# The tests run the program, and hold its JSON to a parser that is not ours.
pkg_check_modules(CLI_JSON REQUIRED IMPORTED_TARGET json-c)
target_link_libraries(cli_summary PRIVATE PkgConfig::CLI_JSON)
target_link_libraries(cli_profile PRIVATE PkgConfig::CLI_JSON)
target_compile_definitions(cli_shared PRIVATE PROGRAM_PATH="$<TARGET_FILE:tpukeras_program>")
add_dependencies(cli_shared tpukeras_program)
set_tests_properties(cli/reviews PROPERTIES LABELS slow TIMEOUT 900)
