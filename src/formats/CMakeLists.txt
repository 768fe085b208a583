pkg_check_modules(HDF5 REQUIRED IMPORTED_TARGET GLOBAL hdf5>=1.10)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET GLOBAL libzip>=1.7)
pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET GLOBAL json-c)
tpukeras_folder_uses(formats PkgConfig::HDF5 PkgConfig::LIBZIP PkgConfig::JSON_C)
