pkg_check_modules(DATA_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL zlib nettle libutf8proc)
tpukeras_folder_uses(data PkgConfig::DATA_LIBRARIES)

# libarchive and libcurl are opened when first used, so the build needs their headers alone.
pkg_check_modules(LIBARCHIVE REQUIRED IMPORTED_TARGET GLOBAL libarchive>=3.2)
target_include_directories(tpukeras_data SYSTEM PRIVATE ${LIBARCHIVE_INCLUDE_DIRS})

option(TPUKERAS_CURL "Download data sets, and read and write gs:// and https:// paths (needs libcurl)" ON)
if(TPUKERAS_CURL)
    pkg_check_modules(LIBCURL REQUIRED libcurl>=7.66)
    target_include_directories(tpukeras_data SYSTEM PRIVATE ${LIBCURL_INCLUDE_DIRS})
    tpukeras_folder_omits(data network_absent.c)
else()
    tpukeras_folder_omits(data download.c http.c http_origin.c libcurl.c)
endif()

option(TPUKERAS_IMAGE_CODECS "Read and write JPEG and PNG files (needs libjpeg and libpng)" ON)
if(TPUKERAS_IMAGE_CODECS)
    pkg_check_modules(IMAGE_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL libjpeg libpng>=1.6)
    tpukeras_folder_uses(data PkgConfig::IMAGE_LIBRARIES)
    tpukeras_folder_omits(data codecs_absent.c)
else()
    tpukeras_folder_omits(data jpeg.c png.c)
endif()

# libcsv has no file for pkg-config.
find_library(CSV_LIBRARY csv)
if(NOT CSV_LIBRARY)
    message(FATAL_ERROR "libcsv was not found; Debian has it in libcsv-dev")
endif()
tpukeras_folder_uses(data csv)
