target_compile_definitions(stablehlo_xla PRIVATE SCRIPT="${CMAKE_CURRENT_LIST_DIR}/run_modules.py")
set_tests_properties(stablehlo/xla PROPERTIES LABELS slow TIMEOUT 900)
