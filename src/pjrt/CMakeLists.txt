# PJRT is built if its one header is found. A plugin is opened at run time, so there is nothing to link.
# OpenXLA's CPU plugin comes with the header, in a folder beside it.
get_filename_component(plugin_folder "$ENV{TPUKERAS_PJRT_PLUGIN}" DIRECTORY)
find_path(TPUKERAS_PJRT_INCLUDE_DIR pjrt_c_api.h HINTS ${plugin_folder} PATH_SUFFIXES include xla/pjrt/c
          DOC "The folder of pjrt_c_api.h, without which the library cannot use PJRT plugins")

if(TPUKERAS_PJRT_INCLUDE_DIR)
    if(NOT EXISTS ${TPUKERAS_PJRT_INCLUDE_DIR}/pjrt_c_api.h)
        message(FATAL_ERROR "TPUKERAS_PJRT_INCLUDE_DIR is ${TPUKERAS_PJRT_INCLUDE_DIR}, which has no pjrt_c_api.h")
    endif()
    target_include_directories(tpukeras_pjrt SYSTEM PRIVATE ${TPUKERAS_PJRT_INCLUDE_DIR})
    set(sources ${CMAKE_CURRENT_LIST_DIR}/absent.c)
else()
    list(REMOVE_ITEM sources ${CMAKE_CURRENT_LIST_DIR}/absent.c)
endif()
set_source_files_properties(${sources} PROPERTIES HEADER_FILE_ONLY ON) # These are left out.
