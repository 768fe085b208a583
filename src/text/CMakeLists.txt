pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

# libcsv has no file for pkg-config.
find_library(CSV_LIBRARY csv)
if(NOT CSV_LIBRARY)
    message(FATAL_ERROR "libcsv was not found; Debian has it in libcsv-dev")
endif()
tpukeras_folder_uses(text PkgConfig::UTF8PROC csv)
