# A hub's file is downloaded in the setting of the loaders' tests.
target_link_libraries(files_hub PRIVATE loaders_support)

target_link_libraries(files_stream PRIVATE PkgConfig::FILE_LIBRARIES)
