# The tpukeras program. It links the shared library, so only the public API is within its reach.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(tpukeras_program ${sources})
target_link_libraries(tpukeras_program PRIVATE tpukeras m)
set_target_properties(tpukeras_program PROPERTIES OUTPUT_NAME tpukeras)

if(TPUKERAS_INSTALL)
    tpukeras_install_programs(${CMAKE_INSTALL_BINDIR} tpukeras_program)
    # The program writes its own man page, so a cross build has one only with an emulator.
    if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
        add_custom_command(OUTPUT tpukeras.1 COMMAND tpukeras_program --man-page > tpukeras.1
                           DEPENDS tpukeras_program VERBATIM)
        add_custom_target(tpukeras_man_page ALL DEPENDS tpukeras.1)
        install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tpukeras.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    endif()
endif()
