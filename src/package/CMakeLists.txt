# What is installed, the files by which other projects find it, and CPack's packages of it all.

install(TARGETS tpukeras EXPORT tpukeras INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS tpukeras_static)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/tpukeras TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC PATTERN api.md EXCLUDE)

# That page links to the headers, which are installed further from it than they lie here.
set(page ${PROJECT_SOURCE_DIR}/docs/api.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(RELATIVE_PATH from_page ${CMAKE_INSTALL_FULL_DOCDIR}/docs ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(READ ${page} text)
string(REPLACE "](../include/" "](${from_page}/" text "${text}")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/api.md "${text}")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/api.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs)

# The shared library keeps its dependencies to itself, so the exported target is the whole configuration.
include(CMakePackageConfigHelpers)
set(folder ${CMAKE_INSTALL_LIBDIR}/cmake/tpukeras)
install(EXPORT tpukeras NAMESPACE tpukeras:: FILE tpukeras-config.cmake DESTINATION ${folder})
write_basic_package_version_file(tpukeras-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tpukeras-config-version.cmake DESTINATION ${folder})

# Its paths are relative to the file itself, so it stays right under `cmake --install --prefix`.
get_property(link_flags GLOBAL PROPERTY tpukeras_link_flags)
list(JOIN link_flags " " link_flags)
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(tpukeras.pc.in tpukeras.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tpukeras.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# A project that contains this one has its own packages.
if(NOT top_level)
    return()
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME libtpukeras)
set(CPACK_PACKAGE_CONTACT "The libtpukeras project" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_FILE_NAME libtpukeras-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION
    "A C library that builds, trains and serves Keras models and reads and writes\n"
    "Keras's files, with its headers, the tpukeras program and the examples.")
string(CONCAT CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/build(-[^/]*)?/")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# dpkg-shlibdeps finds the libraries that are linked, but not those that are opened on demand.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libarchive13, libopenblas0")
if(TPUKERAS_CURL)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libcurl4, ca-certificates")
endif()
include(CPack)
