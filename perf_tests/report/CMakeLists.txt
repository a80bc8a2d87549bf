# Needs neither Kokkos nor Google Benchmark, so the tests can build it too.
add_executable(winnow_report chart.cpp figures.cpp main.cpp page.cpp runs.cpp text.cpp)
target_compile_features(winnow_report PRIVATE cxx_std_20)
set_target_properties(winnow_report PROPERTIES UNITY_BUILD ON)
if(NOT Kokkos_ENABLE_CUDA)  # which adds options for nvcc, and nvcc does not compile this target
  winnow_enable_warnings(winnow_report)
endif()

if(WINNOW_BUILD_TESTS)
  add_test(NAME report COMMAND ${CMAKE_COMMAND} -DREPORT=$<TARGET_FILE:winnow_report>
    -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DWORK=${CMAKE_CURRENT_BINARY_DIR}/work
    -P ${CMAKE_CURRENT_SOURCE_DIR}/test.cmake)
endif()
