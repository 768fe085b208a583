pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET GLOBAL json-c>=0.15)
tpukeras_folder_uses(base PkgConfig::JSON_C ${CMAKE_DL_LIBS})
