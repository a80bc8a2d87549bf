add_executable(winnow_perf_loops bin_rows.cpp cell_rows.cpp costly_rows.cpp deposit_rows.cpp few_rows.cpp
                                 force_rows.cpp nearest_rows.cpp particle_rows.cpp rows.cpp)
target_link_libraries(winnow_perf_loops PRIVATE winnow_contest)
winnow_enable_warnings(winnow_perf_loops)
