# The tests write archives, and take checksums, with the libraries that the loader reads them with.
target_link_libraries(loaders_shared PUBLIC PkgConfig::FILE_LIBRARIES PkgConfig::LIBARCHIVE)

target_link_options(loaders_memory PRIVATE
                    LINKER:--wrap=tpk_allocate,--wrap=tpk_allocate_aligned,--wrap=tpk_reallocate)
