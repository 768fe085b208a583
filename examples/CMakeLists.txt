# The examples see the public headers alone.
foreach(example imdb_lstm imdb_predict)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE tpukeras)
endforeach()
