add_library(winnow_mpi agreement.cpp exchanges.cpp)
set_target_properties(winnow_mpi PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(winnow_mpi PRIVATE winnow MPI::MPI_CXX)
winnow_enable_warnings(winnow_mpi)

# Runs a program on `ranks` ranks of this machine, however few cores it has, and also as root. The
# settings for Open MPI 4 and 5 are variables, which other launchers ignore.
function(winnow_add_mpi_test name target ranks labels)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
           ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${target}> ${MPIEXEC_POSTFLAGS})
  set(environment
      OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive OMP_PROC_BIND=false
      OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
      OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
      PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
      PRTE_MCA_hwloc_default_binding_policy=none
      ASAN_OPTIONS=detect_leaks=0)  # MPI libraries keep memory past MPI_Finalize
  set_tests_properties(${name} PROPERTIES
                       LABELS "${labels}" PROCESSORS ${ranks} TIMEOUT 300 ENVIRONMENT "${environment}")
endfunction()
