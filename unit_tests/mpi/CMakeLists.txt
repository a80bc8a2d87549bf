add_executable(test_mpi main.cpp test_select.cpp test_accumulate.cpp)
target_link_libraries(test_mpi PRIVATE Winnow::mpi Catch2::Catch2)
winnow_enable_warnings(test_mpi)

foreach(ranks IN ITEMS 1 2 3 5)
  winnow_add_mpi_test(mpi_${ranks}_ranks test_mpi ${ranks} mpi)
endforeach()
