# These tests make files that our own writer never would.
target_link_libraries(formats_shared PUBLIC PkgConfig::LIBHDF5 PkgConfig::LIBZIP)
