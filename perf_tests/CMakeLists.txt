winnow_find_benchmark()

add_library(winnow_contest STATIC main.cpp contest.cpp)
target_link_libraries(winnow_contest PUBLIC Winnow::winnow benchmark::benchmark)
winnow_enable_warnings(winnow_contest)

add_executable(winnow_perf accumulate_rows.cpp compact_rows.cpp count_rows.cpp data_rows.cpp grouping_rows.cpp
                           kernel_rows.cpp list_rows.cpp rows.cpp select_rows.cpp
                           strategy_rows.cpp quantile_rows.cpp)
target_link_libraries(winnow_perf PRIVATE winnow_contest)
winnow_enable_warnings(winnow_perf)

if(Kokkos_ENABLE_CUDA)
  # CUB comes with CUDA. Its top-k calls need CCCL 3.5, which WINNOW_CCCL_INCLUDE_DIR may name.
  set(WINNOW_CCCL_INCLUDE_DIR "" CACHE PATH "The folder that holds cub/ of a newer CCCL")
  target_sources(winnow_contest PRIVATE cub_list_peers.cpp cub_peers.cpp)
  set_source_files_properties(cub_list_peers.cpp cub_peers.cpp PROPERTIES
                              INCLUDE_DIRECTORIES "${WINNOW_CCCL_INCLUDE_DIR}")
endif()

add_subdirectory(loops)
add_subdirectory(scaling)
if(TARGET Winnow::sparse)
  add_subdirectory(sparse)
endif()

add_custom_target(benchmarks)
add_dependencies(benchmarks winnow_perf winnow_perf_loops winnow_perf_scaling winnow_report)
if(TARGET winnow_perf_sparse)
  add_dependencies(benchmarks winnow_perf_sparse)
endif()
