target_link_options(model_kills PRIVATE LINKER:--wrap=write,--wrap=fsync,--wrap=rename,--wrap=unlink,--wrap=fflush)
