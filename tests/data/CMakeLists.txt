target_link_options(data_dataset_memory PRIVATE
                    LINKER:--wrap=tpk_allocate,--wrap=tpk_allocate_aligned,--wrap=tpk_reallocate
                    LINKER:--wrap=tpk_copy_string,--wrap=tpk_release)
