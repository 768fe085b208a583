pkg_check_modules(LIBHDF5 REQUIRED IMPORTED_TARGET GLOBAL hdf5>=1.10)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET GLOBAL libzip>=1.7)
pkg_check_modules(PROTOBUF_C REQUIRED IMPORTED_TARGET GLOBAL libprotobuf-c>=1.3)
tpukeras_folder_uses(formats PkgConfig::LIBHDF5 PkgConfig::LIBZIP PkgConfig::PROTOBUF_C)

# The code for TensorFlow's protobuf messages is made at build time.
find_program(PROTOC_C protoc-c)
if(NOT PROTOC_C)
    message(FATAL_ERROR "protoc-c was not found; Debian has it in protobuf-c-compiler")
endif()

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
foreach(messages events example saved_model)
    set(code ${generated}/${messages}.pb-c)
    add_custom_command(
        OUTPUT ${code}.c ${code}.h
        COMMAND ${PROTOC_C} --proto_path=${CMAKE_CURRENT_LIST_DIR} --c_out=${generated}
                ${CMAKE_CURRENT_LIST_DIR}/${messages}.proto
        DEPENDS ${CMAKE_CURRENT_LIST_DIR}/${messages}.proto
        VERBATIM)
    target_sources(tpukeras_formats PRIVATE ${code}.c ${code}.h)
    # Generated code is not held to our warnings.
    set_source_files_properties(${code}.c PROPERTIES COMPILE_OPTIONS -w)
    list(APPEND generated_headers ${code}.h)
endforeach()
# For tools that read the sources without building them.
add_custom_target(tpukeras_generated_headers DEPENDS ${generated_headers})
add_dependencies(tpukeras_formats tpukeras_generated_headers)
target_include_directories(tpukeras_formats SYSTEM PRIVATE ${generated})
