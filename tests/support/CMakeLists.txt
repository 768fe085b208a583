# With SIMDe, the tests also run the AVX-512 source on CPUs that lack it. It takes too long to instrument.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$" AND NOT TPUKERAS_SANITIZE)
    find_path(SIMDE_INCLUDE_DIR simde/x86/avx512.h)
    if(SIMDE_INCLUDE_DIR)
        target_include_directories(test_support SYSTEM PRIVATE ${SIMDE_INCLUDE_DIR})
        target_compile_definitions(test_support PUBLIC HAVE_SIMDE)
        # Emulated vectors never cross a file's boundary, so their calling convention does not matter. Optimising
        # them fully takes far longer than it saves.
        set_source_files_properties(support/emulated_avx512.c PROPERTIES COMPILE_OPTIONS "-Wno-psabi;-O1;-mavx2;-mfma")
    else()
        target_compile_definitions(test_support PUBLIC LACKS_SIMDE)
    endif()
endif()
target_link_libraries(test_support PRIVATE PkgConfig::IMAGE_LIBRARIES PkgConfig::FILE_LIBRARIES)
