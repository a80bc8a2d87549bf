# How the calls share a machine: instances, threads, graphs, tools and memory.
add_library(winnow_test_job OBJECT job.cpp)
target_link_libraries(winnow_test_job PRIVATE Winnow::winnow Catch2::Catch2)
winnow_enable_warnings(winnow_test_job)

foreach(name instances tools out_of_memory)
  winnow_add_test(${name})
  target_link_libraries(test_${name} PRIVATE winnow_test_job)
endforeach()
