target_compile_definitions(parity_shared PRIVATE SCRIPT_FOLDER="${CMAKE_CURRENT_LIST_DIR}")
# Most of their time is TensorFlow's, of which the sanitizers have nothing to say.
set_tests_properties(parity/callbacks parity/goals parity/imdb parity/models parity/text
                     PROPERTIES LABELS slow TIMEOUT 900)
set_tests_properties(parity/datasets PROPERTIES LABELS slow)
set_tests_properties(parity/interchange PROPERTIES LABELS slow)
set_tests_properties(parity/images parity/resnet18 PROPERTIES LABELS slow)
target_sources(parity_resnet18 PRIVATE ${PROJECT_SOURCE_DIR}/examples/resnet18.c)
set_tests_properties(parity/applications PROPERTIES LABELS slow TIMEOUT 900)
