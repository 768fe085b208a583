# The examples see the public headers alone.
add_library(example_common STATIC common.c)
target_link_libraries(example_common PUBLIC tpukeras m)
foreach(example flowers imdb_best imdb_lstm imdb_predict mnist_mlp seq2seq serve)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE example_common)
endforeach()

add_executable(transfer transfer.c photos.c resnet18.c)
add_executable(unet unet.c scenes.c unet_model.c)
target_link_libraries(transfer PRIVATE example_common)
target_link_libraries(unet PRIVATE example_common)

find_package(Threads REQUIRED)
target_link_libraries(serve PRIVATE Threads::Threads)

if(TPUKERAS_INSTALL)
    get_directory_property(programs BUILDSYSTEM_TARGETS)
    list(REMOVE_ITEM programs example_common)
    tpukeras_install_programs(${CMAKE_INSTALL_LIBEXECDIR}/tpukeras ${programs})
    install(DIRECTORY ./ DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples FILES_MATCHING PATTERN "*.[ch]")
endif()
