# The tpukeras program. It links the shared library, so only the public API is within its reach.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(tpukeras_program ${sources})
target_link_libraries(tpukeras_program PRIVATE tpukeras m)

# Relative, so that the program finds its library under `cmake --install --prefix`.
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(tpukeras_program PROPERTIES OUTPUT_NAME tpukeras INSTALL_RPATH $ORIGIN/${to_libraries})
install(TARGETS tpukeras_program)
