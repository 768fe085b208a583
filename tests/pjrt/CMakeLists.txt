# Without PJRT there is no spy, and the tests that need a plugin are skipped.
if(TPUKERAS_PJRT_INCLUDE_DIR)
    add_library(pjrt_spy MODULE pjrt/spy/spy.c)
    target_include_directories(pjrt_spy SYSTEM PRIVATE ${TPUKERAS_PJRT_INCLUDE_DIR})
    target_link_libraries(pjrt_spy PRIVATE ${CMAKE_DL_LIBS})
    target_compile_definitions(pjrt_shared PUBLIC SPY_PLUGIN="$<TARGET_FILE:pjrt_spy>")
    add_dependencies(pjrt_shared pjrt_spy)
endif()
target_link_libraries(pjrt_shared PUBLIC ${CMAKE_DL_LIBS})

target_compile_definitions(pjrt_imdb PRIVATE PROGRAM_PATH="$<TARGET_FILE:tpukeras_program>")
add_dependencies(pjrt_imdb tpukeras_program)
if(TARGET imdb_lstm)
    target_compile_definitions(pjrt_imdb PRIVATE IMDB_LSTM="$<TARGET_FILE:imdb_lstm>")
    add_dependencies(pjrt_imdb imdb_lstm)
endif()
# Their time is XLA's, which also keeps memory that the sanitizers would report.
set_tests_properties(pjrt/imdb pjrt/state PROPERTIES LABELS slow TIMEOUT 900)
