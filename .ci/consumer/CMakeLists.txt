# A user's project. It fetches the library if it is given a REPOSITORY, and otherwise finds an installed one.
cmake_minimum_required(VERSION 3.16)
project(consumer C CXX)

if(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(tpukeras GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
    FetchContent_MakeAvailable(tpukeras)
    add_executable(left_out left_out.c)
    target_link_libraries(left_out PRIVATE tpukeras::tpukeras)
else()
    find_package(tpukeras ${VERSION} REQUIRED)
endif()

configure_file(consumer.c consumer.cpp COPYONLY)
add_executable(in_c consumer.c)
add_executable(in_cpp ${CMAKE_CURRENT_BINARY_DIR}/consumer.cpp)
target_link_libraries(in_c PRIVATE tpukeras::tpukeras)
target_link_libraries(in_cpp PRIVATE tpukeras::tpukeras)
