# Each <folder>/test_<name>.c is a cmocka program and the test <folder>/<name>. The other C files in a folder
# are shared by its tests, and those in support/ by all.

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC tpukeras_static PkgConfig::CMOCKA m)

file(GLOB entries RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *)
foreach(folder ${entries})
    file(GLOB programs CONFIGURE_DEPENDS ${folder}/test_*.c)
    if(programs)
        file(GLOB shared CONFIGURE_DEPENDS ${folder}/*.c)
        list(REMOVE_ITEM shared ${programs})
        add_library(${folder}_support INTERFACE)
        target_link_libraries(${folder}_support INTERFACE test_support)
        if(shared)
            add_library(${folder}_shared STATIC ${shared})
            target_link_libraries(${folder}_shared PUBLIC test_support)
            target_link_libraries(${folder}_support INTERFACE ${folder}_shared)
        endif()
    endif()
    foreach(program ${programs})
        string(REGEX REPLACE ".*/test_(.*)\\.c" "\\1" name ${program})
        add_executable(${folder}_${name} ${program})
        target_link_libraries(${folder}_${name} PRIVATE ${folder}_support)
        add_test(NAME ${folder}/${name} COMMAND ${folder}_${name})
        set_tests_properties(${folder}/${name} PROPERTIES ENVIRONMENT "TPUKERAS_OFFLINE=1;JAX_PLATFORMS=cpu")
    endforeach()
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        include(${folder}/CMakeLists.txt)
    endif()
endforeach()

# When ctest runs several tests at once, these start first, and each counts as two: they keep that many cores busy.
set_tests_properties(examples/accuracy examples/image_quality parity/models cli/reviews
                     PROPERTIES COST 100 PROCESSORS 2)
