# MPI is built in if its header is found. Its library is opened when a program first needs it, so there is
# nothing to link.
option(TPUKERAS_MPI "Train across the ranks of an MPI job, if MPI is installed" ON)
if(TPUKERAS_MPI)
    pkg_search_module(LIBMPI QUIET mpi-c ompi-c mpich)
endif()

if(TPUKERAS_MPI AND LIBMPI_FOUND)
    list(GET LIBMPI_LINK_LIBRARIES 0 library)
    get_filename_component(library ${library} REALPATH)
    string(REGEX REPLACE "(\\.so\\.[0-9]+)\\.[0-9.]+$" "\\1" library ${library})
    target_compile_definitions(tpukeras_pod PRIVATE MPI_LIBRARY="${library}")
    target_include_directories(tpukeras_pod SYSTEM PRIVATE ${LIBMPI_INCLUDE_DIRS})
    tpukeras_folder_omits(pod absent.c)
else()
    tpukeras_folder_omits(pod mpi.c)
endif()
