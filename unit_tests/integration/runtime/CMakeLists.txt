# How the calls share a machine: instances, threads, graphs, tools and memory.
winnow_add_tests(runtime instances tools out_of_memory)
target_sources(runtime_cases PRIVATE job.cpp)

if(Kokkos_ENABLE_CUDA)
  winnow_add_tests(failed_launch failed_launch)
  set_tests_properties(failed_launch PROPERTIES RUN_SERIAL ON)  # it takes the GPU's memory
endif()

add_executable(finalize_hook finalize_hook.cpp)
target_link_libraries(finalize_hook PRIVATE Winnow::winnow)
winnow_enable_warnings(finalize_hook)
add_test(NAME finalize_hook COMMAND finalize_hook)
