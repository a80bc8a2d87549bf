function(winnow_add_example file)
  cmake_path(GET file FILENAME name)
  add_executable(${name} ${file}.cpp)
  target_link_libraries(${name} PRIVATE Winnow::winnow)
  winnow_enable_warnings(${name})
endfunction()

# Each of these checks itself against a plain loop, so it is a test as well.
set(demos find_in_matrix search_text cheapest_costs joint_histogram rasterise)
foreach(file IN LISTS demos ITEMS deposit_charge ghost_deposit lennard_jones md/molecular_dynamics
                                nearest_neighbours particle_step)
  winnow_add_example(${file})
  cmake_path(GET file FILENAME example)
  if(WINNOW_BUILD_TESTS)
    add_test(NAME example_${example} COMMAND ${example})
    set_tests_properties(example_${example} PROPERTIES LABELS example)
  endif()
endforeach()

# Its forces have the same bits on a GPU and a CPU only if neither fuses a product with a sum.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(lennard_jones PRIVATE -ffp-contract=off)
endif()
if(WINNOW_USES_NVCC)
  target_compile_options(lennard_jones PRIVATE --fmad=false)
endif()
if(WINNOW_BUILD_TESTS AND NOT WINNOW_HAS_GPU)
  add_test(NAME example_lennard_jones_on_any_threads
           COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:lennard_jones>
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/same_checksum.cmake)
  set_tests_properties(example_lennard_jones_on_any_threads PROPERTIES LABELS example)
endif()

# Kokkos warns at each start unless OMP_PROC_BIND is set. The benchmark's figures use this value too.
foreach(example IN LISTS demos)
  list(APPEND demo_commands
       COMMAND ${CMAKE_COMMAND} -E env OMP_PROC_BIND=spread $<TARGET_FILE:${example}>)
endforeach()
add_custom_target(demo ${demo_commands} USES_TERMINAL)
add_dependencies(demo ${demos})

foreach(layer IN LISTS WINNOW_LAYERS)
  add_subdirectory(${layer})
endforeach()

if(NOT TARGET Winnow::sparse)
  return()
endif()
winnow_add_example(matrix_report)
target_link_libraries(matrix_report PRIVATE Winnow::sparse)
if(WINNOW_BUILD_TESTS)
  function(winnow_add_matrix_test file expected)
    get_filename_component(name ${file} NAME_WE)
    add_test(NAME example_matrix_report_${name}
             COMMAND matrix_report ${CMAKE_CURRENT_SOURCE_DIR}/data/${file} 100 2)
    set_tests_properties(example_matrix_report_${name} PROPERTIES
                         LABELS example PASS_REGULAR_EXPRESSION "${expected}")
  endfunction()
  winnow_add_matrix_test(springs.mtx [[3 entries of magnitude over 100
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
  winnow_add_matrix_test(empty_columns.mtx "5 columns\n  0: 3.5\n  1: 4\n  2: 0\n  3: 0\n  4: 0\n")
  winnow_add_matrix_test(untidy.MTX "2 columns\n  0: 1.5\n  1: -0.25\n")
  winnow_add_matrix_test(integer_skew.mtx "and 4 entries.*  0: -2\n  1: -5\n  2: 7\n")
  winnow_add_matrix_test(pattern.mtx "and 5 entries.*  0: 3\n  1: 1\n  2: 1\n")
  winnow_add_matrix_test(not_finite.mtx "  0: nan\n  1: -inf\n  2: inf\n  3: 0\n")
  winnow_add_matrix_test(no_entries.mtx "2 rows and 0 entries.*2 columns\n  0: 0\n  1: 0\n")
  winnow_add_matrix_test(repeated.mtx "and 1 entries.*  0: 1\n")
  winnow_add_matrix_test(array.mtx "2 rows and 5 entries.*  0: 3\n  1: 4\n  2: 11\n")
  winnow_add_matrix_test(array_symmetric.mtx "and 4 entries.*  0: 3\n  1: 6\n")
  winnow_add_matrix_test(array_skew.mtx "and 6 entries.*  0: 3\n  1: 3\n  2: -6\n")

  winnow_add_matrix_test(truncated.mtx "line 5: expected a row, a column and a value, .* the end")
  winnow_add_matrix_test(missing_column.mtx "line 3: expected a row, a column and a value")
  winnow_add_matrix_test(fractional_column.mtx "line 3: expected a column from 1 to 3")
  winnow_add_matrix_test(column_outside.mtx "line 5: expected a column from 1 to 2")
  winnow_add_matrix_test(decimal_comma.mtx "line 3: expected a value")
  winnow_add_matrix_test(extra_entry.mtx "line 4: expected no more entries")
  winnow_add_matrix_test(oblong_symmetric.mtx "line 2: expected a square matrix")
  winnow_add_matrix_test(complex.mtx "line 1: .*complex values are not supported")
  winnow_add_matrix_test(carriage_returns.mtx "line 1: expected lines that end in LF or CRLF")
  winnow_add_matrix_test(absent.mtx "absent.mtx: cannot read this file")
endif()
