function(winnow_add_example name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE Winnow::winnow)
  winnow_enable_warnings(${name})
endfunction()

# Each of these checks itself against a plain loop, so it is a test as well.
set(demos find_in_matrix search_text cheapest_costs joint_histogram rasterise)
foreach(example IN LISTS demos ITEMS deposit_charge nearest_neighbours particle_step)
  winnow_add_example(${example})
  if(WINNOW_BUILD_TESTS)
    add_test(NAME example_${example} COMMAND ${example})
    set_tests_properties(example_${example} PROPERTIES LABELS example)
  endif()
endforeach()
list(TRANSFORM demos PREPEND "COMMAND;" OUTPUT_VARIABLE demo_commands)
add_custom_target(demo ${demo_commands} USES_TERMINAL)

foreach(layer IN LISTS WINNOW_LAYERS)
  add_subdirectory(${layer})
endforeach()

if(NOT TARGET Kokkos::kokkoskernels)
  return()
endif()
winnow_add_example(matrix_report)
target_link_libraries(matrix_report PRIVATE Kokkos::kokkoskernels)
if(WINNOW_BUILD_TESTS)
  function(winnow_add_matrix_test file expected)
    add_test(NAME example_matrix_report_${file}
             COMMAND matrix_report ${CMAKE_CURRENT_SOURCE_DIR}/data/${file}.mtx 100 2)
    set_tests_properties(example_matrix_report_${file} PROPERTIES
                         LABELS example PASS_REGULAR_EXPRESSION "${expected}")
  endfunction()
  winnow_add_matrix_test(springs [[3 entries of magnitude over 100
  .0, 0. 250
  .1, 2. -120.5
  .2, 1. -120.5
The 2 smallest entries
  .1, 2. -120.5
  .2, 1. -120.5
The exact sum is 49.5
Totals of 4 columns
  0: 210
  1: -70.5
  2: -90.25
  3: 0.25
]])
  winnow_add_matrix_test(truncated "line 5: expected a row, a column and a value")
endif()
