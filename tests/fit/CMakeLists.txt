target_link_options(fit_kills PRIVATE LINKER:--wrap=write,--wrap=fsync,--wrap=rename,--wrap=unlink,--wrap=fflush)
# It takes over a minute under the sanitizers, which see the same code in fit/checkpoints.
set_tests_properties(fit/kills PROPERTIES LABELS slow)
