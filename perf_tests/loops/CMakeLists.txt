add_executable(winnow_perf_loops deposit_rows.cpp force_rows.cpp bin_rows.cpp costly_rows.cpp few_rows.cpp
               particle_rows.cpp
                                 rows.cpp)
target_link_libraries(winnow_perf_loops PRIVATE winnow_contest)
winnow_enable_warnings(winnow_perf_loops)
