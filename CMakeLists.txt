cmake_minimum_required(VERSION 3.16)

file(STRINGS include/tpukeras/common.h version_line REGEX "define TPK_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(tpukeras VERSION ${version} LANGUAGES C DESCRIPTION "Keras-style training on emulated TPU cores")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(TPUKERAS_BUILD_EXAMPLES "Build the examples" ${top_level})
option(TPUKERAS_INSTALL "Install the library, the program and the manual" ${top_level})
option(TPUKERAS_BUILD_TESTS "Build the tests and the benchmark (needs cmocka)" OFF)
option(TPUKERAS_WERROR "Treat compiler warnings as errors" OFF)
set(TPUKERAS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(top_level AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Only the source decides where a multiply and an add are fused, so that every path rounds alike.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wdouble-promotion
                    -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wcast-qual -Wwrite-strings)
if(CMAKE_C_COMPILER_ID MATCHES "Clang")
    # Clang's also objects to storing a float in a double, where gcc's finds only unintended double arithmetic.
    add_compile_options(-Wno-double-promotion)
endif()
add_compile_definitions(_GNU_SOURCE)
if(TPUKERAS_WERROR)
    add_compile_options(-Werror)
endif()
if(TPUKERAS_SANITIZE)
    # Line numbers are all that a report needs. Instrumented code is slow to optimise, and gains little by it.
    add_compile_options(-fsanitize=${TPUKERAS_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -O1)
    add_link_options(-fsanitize=${TPUKERAS_SANITIZE})
endif()

include(GNUInstallDirs)

# Each finds the library by a relative path, so the installed tree works wherever it is put.
function(tpukeras_install_programs folder)
    get_filename_component(full_folder ${folder} ABSOLUTE BASE_DIR ${CMAKE_INSTALL_PREFIX})
    file(RELATIVE_PATH to_libraries ${full_folder} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(${ARGN} PROPERTIES INSTALL_RPATH $ORIGIN/${to_libraries})
    install(TARGETS ${ARGN} DESTINATION ${folder})
endfunction()

add_subdirectory(src)
if(TPUKERAS_BUILD_EXAMPLES AND EXISTS ${PROJECT_SOURCE_DIR}/examples/CMakeLists.txt)
    add_subdirectory(examples)
endif()
if(TPUKERAS_BUILD_TESTS)
    if(NOT TPUKERAS_CURL OR NOT TPUKERAS_IMAGE_CODECS)
        message(FATAL_ERROR "The tests need TPUKERAS_CURL and TPUKERAS_IMAGE_CODECS")
    endif()
    enable_testing()
    add_subdirectory(tests)
endif()
