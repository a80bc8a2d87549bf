add_library(winnow_mpi INTERFACE)
