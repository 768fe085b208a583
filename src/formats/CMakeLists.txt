include(${CMAKE_CURRENT_LIST_DIR}/saved_model.cmake)
pkg_check_modules(HDF5 REQUIRED IMPORTED_TARGET GLOBAL hdf5>=1.10)
tpukeras_folder_uses(formats PkgConfig::HDF5)

pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET GLOBAL json-c>=0.15)
tpukeras_folder_uses(formats PkgConfig::JSON_C)
