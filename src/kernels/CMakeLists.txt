# Each instruction set is enabled for its own file alone, so the rest of the library runs on any CPU.

# OpenBLAS is opened only for the generic set, so the build needs its header alone.
pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET GLOBAL openblas)
target_include_directories(tpukeras_kernels SYSTEM PRIVATE ${OPENBLAS_INCLUDE_DIRS})

# Without errno, a square root is one instruction.
target_compile_options(tpukeras_kernels PRIVATE -fno-math-errno)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
    set_source_files_properties(kernels/avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
    set_source_files_properties(kernels/avx512.c PROPERTIES COMPILE_OPTIONS "-mavx512f;-mfma")
    set_source_files_properties(kernels/avx512_bf16.c PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512bw;-mavx512bf16;-mfma")
endif()
