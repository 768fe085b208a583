target_link_options(model_kills PRIVATE LINKER:--wrap=write,--wrap=fsync,--wrap=rename,--wrap=unlink,--wrap=fflush)
# It takes over a minute under the sanitizers, which see the same code in model/checkpoints.
set_tests_properties(model/kills PROPERTIES LABELS slow)
