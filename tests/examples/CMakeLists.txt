# These tests run the built examples.
foreach(name imdb_lstm imdb_predict accuracy)
    if(TARGET imdb_lstm)
        add_dependencies(examples_${name} imdb_lstm imdb_predict)
    else()
        set_tests_properties(examples/${name} PROPERTIES DISABLED ON)
    endif()
endforeach()
target_compile_definitions(examples_shared PUBLIC IMDB_LSTM="${PROJECT_BINARY_DIR}/bin/imdb_lstm"
                                                  IMDB_PREDICT="${PROJECT_BINARY_DIR}/bin/imdb_predict")
set_tests_properties(examples/accuracy PROPERTIES LABELS slow TIMEOUT 5400)
