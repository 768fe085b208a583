# The tests write archives, and take checksums, with the libraries that the loader reads them with.
target_link_libraries(data_shared PUBLIC PkgConfig::DATA_LIBRARIES PkgConfig::LIBARCHIVE)

target_link_options(data_memory PRIVATE
                    LINKER:--wrap=tpk_allocate,--wrap=tpk_allocate_aligned,--wrap=tpk_reallocate)
target_link_options(data_dataset_memory PRIVATE
                    LINKER:--wrap=tpk_allocate,--wrap=tpk_allocate_aligned,--wrap=tpk_reallocate
                    LINKER:--wrap=tpk_copy_string,--wrap=tpk_release)
