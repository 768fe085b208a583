# The examples see the public headers alone.
add_library(example_common STATIC common.c)
target_link_libraries(example_common PUBLIC tpukeras m)
foreach(example imdb_best imdb_lstm imdb_predict mnist_mlp seq2seq)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE example_common)
endforeach()
