target_compile_definitions(fuzz_replay PRIVATE FINDINGS="${CMAKE_CURRENT_LIST_DIR}/findings")

# formats/ writes the SavedModels, and brings libhdf5 and libzip.
target_link_libraries(fuzz_shared PUBLIC formats_shared PkgConfig::LIBARCHIVE PkgConfig::FILE_LIBRARIES)
target_include_directories(fuzz_shared SYSTEM PRIVATE ${LIBCURL_INCLUDE_DIRS})
foreach(part arguments array_files flags)
    target_sources(fuzz_shared PRIVATE ${PROJECT_SOURCE_DIR}/src/cli/${part}.c)
endforeach()

add_library(fuzz_entry OBJECT fuzz/libfuzzer/entry.c fuzz/libfuzzer/json_mutation.c)
target_link_libraries(fuzz_entry PUBLIC fuzz_support)
target_compile_options(fuzz_entry PRIVATE -fno-sanitize=all)

if(TPUKERAS_SANITIZE MATCHES "fuzzer-no-link")
    set(libfuzzer -fsanitize=fuzzer)
    # The kernels parse nothing, and are slow to build and run with more than AddressSanitizer.
    target_compile_options(tpukeras_kernels PRIVATE -fno-sanitize=undefined,fuzzer-no-link -Wno-pass-failed)
elseif(NOT TPUKERAS_SANITIZE)
    # An ordinary build links clang's libFuzzer too, if it can. That cannot fuzz, but shows that the program works.
    execute_process(COMMAND clang -print-file-name=libclang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}.a
                    OUTPUT_VARIABLE archive OUTPUT_STRIP_TRAILING_WHITESPACE)
    include(CheckCSourceCompiles)
    set(CMAKE_REQUIRED_LIBRARIES ${archive} stdc++ m)
    check_c_source_compiles("int LLVMFuzzerTestOneInput(void) { return 0; }" HAVE_LIBFUZZER)
    if(HAVE_LIBFUZZER)
        set(libfuzzer ${CMAKE_REQUIRED_LIBRARIES})
    endif()
    unset(CMAKE_REQUIRED_LIBRARIES)
endif()

if(libfuzzer)
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE fuzz_entry ${libfuzzer})
    add_test(NAME fuzz/libfuzzer
             COMMAND fuzzer --target=configs ${CMAKE_CURRENT_LIST_DIR}/findings/configs/model-without-steps)
    set_tests_properties(fuzz/libfuzzer PROPERTIES PASS_REGULAR_EXPRESSION "Executed .*model-without-steps")
endif()
