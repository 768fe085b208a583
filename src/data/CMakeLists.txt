# libcurl is opened only when the network is used (see libcurl.h), so the build needs its headers alone.
pkg_check_modules(CURL REQUIRED libcurl>=7.66)
target_include_directories(tpukeras_data SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})

pkg_check_modules(DATA_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL libarchive zlib nettle libutf8proc)
tpukeras_folder_uses(data PkgConfig::DATA_LIBRARIES ${CMAKE_DL_LIBS})

pkg_check_modules(IMAGE_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL libjpeg libpng>=1.6)
tpukeras_folder_uses(data PkgConfig::IMAGE_LIBRARIES)

# libcsv has no file for pkg-config.
find_library(CSV_LIBRARY csv)
if(NOT CSV_LIBRARY)
    message(FATAL_ERROR "libcsv was not found; Debian has it in libcsv-dev")
endif()
tpukeras_folder_uses(data csv)
