# The library: one object library for each folder, linked into a static and a shared libtpukeras.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

# A folder includes only itself and those before it.
set(folders base kernels pod ir ops passes tpu stablehlo pjrt cpu runtime layers training
            files text images data loaders formats model fit serving)

add_library(tpukeras SHARED)
add_library(tpukeras::tpukeras ALIAS tpukeras)
add_library(tpukeras_static STATIC)

# Called by a folder's CMakeLists.txt for the third-party libraries that it alone may include.
function(tpukeras_folder_uses folder)
    foreach(target tpukeras_${folder} tpukeras tpukeras_static)
        target_link_libraries(${target} PRIVATE ${ARGN})
    endforeach()
    foreach(library ${ARGN})
        if(library MATCHES "^PkgConfig::(.*)")
            set_property(GLOBAL APPEND PROPERTY tpukeras_link_flags ${${CMAKE_MATCH_1}_LDFLAGS})
        elseif(NOT TARGET ${library})
            set_property(GLOBAL APPEND PROPERTY tpukeras_link_flags -l${library})
        endif()
    endforeach()
endfunction()

# Likewise, for the files that this build leaves out.
function(tpukeras_folder_omits folder)
    list(TRANSFORM ARGN PREPEND ${folder}/)
    set_source_files_properties(${ARGN} PROPERTIES HEADER_FILE_ONLY ON)
endfunction()

foreach(folder ${folders})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
    if(NOT sources)
        continue()
    endif()
    add_library(tpukeras_${folder} OBJECT ${sources})
    target_include_directories(tpukeras_${folder} PRIVATE ${PROJECT_SOURCE_DIR}/include .)
    set_target_properties(tpukeras_${folder} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
    target_sources(tpukeras PRIVATE $<TARGET_OBJECTS:tpukeras_${folder}>)
    target_sources(tpukeras_static PRIVATE $<TARGET_OBJECTS:tpukeras_${folder}>)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        include(${folder}/CMakeLists.txt)
    endif()
endforeach()

foreach(target tpukeras tpukeras_static)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${target} PRIVATE Threads::Threads m)
endforeach()
set_target_properties(tpukeras PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(tpukeras_static PROPERTIES OUTPUT_NAME tpukeras)

add_subdirectory(cli)
if(TPUKERAS_INSTALL)
    add_subdirectory(package)
endif()
