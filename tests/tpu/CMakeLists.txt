add_executable(tpukeras-fit-tpu tpu/fitting/main.c tpu/paradnn.c)
target_include_directories(tpukeras-fit-tpu PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tpukeras-fit-tpu PRIVATE tpukeras_static m)
