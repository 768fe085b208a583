pkg_check_modules(FILE_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL zlib nettle)
tpukeras_folder_uses(files PkgConfig::FILE_LIBRARIES)

# libarchive and libcurl are opened when first used, so the build needs their headers alone.
pkg_check_modules(LIBARCHIVE REQUIRED IMPORTED_TARGET GLOBAL libarchive>=3.2)
target_include_directories(tpukeras_files SYSTEM PRIVATE ${LIBARCHIVE_INCLUDE_DIRS})

option(TPUKERAS_CURL "Download data sets, and read and write gs:// and https:// paths (needs libcurl)" ON)
if(TPUKERAS_CURL)
    pkg_check_modules(LIBCURL REQUIRED libcurl>=7.66)
    target_include_directories(tpukeras_files SYSTEM PRIVATE ${LIBCURL_INCLUDE_DIRS})
    tpukeras_folder_omits(files network_absent.c)
else()
    tpukeras_folder_omits(files download.c http.c http_origin.c libcurl.c)
endif()
