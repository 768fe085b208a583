target_compile_definitions(parity_shared PRIVATE REFERENCE_SCRIPT="${CMAKE_CURRENT_LIST_DIR}/reference.py")
# Most of its time is TensorFlow's, of which the sanitizers have nothing to say.
set_tests_properties(parity/keras PROPERTIES LABELS slow TIMEOUT 900)
