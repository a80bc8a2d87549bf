add_executable(winnow_perf_sparse ../main.cpp ../contest.cpp dropping_rows.cpp making_rows.cpp
                                  matrices.cpp)
target_link_libraries(winnow_perf_sparse PRIVATE Winnow::sparse benchmark::benchmark)
winnow_enable_warnings(winnow_perf_sparse)
