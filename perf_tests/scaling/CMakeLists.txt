add_executable(winnow_perf_scaling compact_rows.cpp particle_rows.cpp
                                   select_rows.cpp accumulate_rows.cpp rows.cpp)
target_link_libraries(winnow_perf_scaling PRIVATE winnow_contest)
winnow_enable_warnings(winnow_perf_scaling)
