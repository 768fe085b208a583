add_executable(tpukeras-fit-tpu tpu/fitting/main.c)
target_link_libraries(tpukeras-fit-tpu PRIVATE tpu_support)
