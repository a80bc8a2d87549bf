winnow_find_catch2()

add_library(winnow_test_main OBJECT main.cpp)
target_link_libraries(winnow_test_main PUBLIC Winnow::winnow Catch2::Catch2)
winnow_enable_warnings(winnow_test_main)

# One program per file. Each runs every test case on the default and on the host execution space.
function(winnow_add_test name)
  add_executable(test_${name} test_${name}.cpp)
  target_link_libraries(test_${name} PRIVATE winnow_test_main)
  winnow_enable_warnings(test_${name})
  add_test(NAME ${name} COMMAND test_${name})
  # Thread counts that do not divide the work evenly, whatever the machine has.
  foreach(threads IN LISTS ARGN)
    add_test(NAME ${name}_${threads}_threads COMMAND test_${name})
    set_tests_properties(${name}_${threads}_threads PROPERTIES
      ENVIRONMENT "OMP_NUM_THREADS=${threads};OMP_WAIT_POLICY=passive;OMP_PROC_BIND=false")
  endforeach()
endfunction()

winnow_add_test(predicates)
winnow_add_test(find 7)
winnow_add_test(layouts)
winnow_add_test(bit_mask)
winnow_add_test(copy_if)
winnow_add_test(removal)
winnow_add_test(append_queue 7)
winnow_add_test(filter_segments)
winnow_add_test(bucket_by 7)
winnow_add_test(select 1 7)
winnow_add_test(select_types)
winnow_add_test(select_sampled 7)
winnow_add_test(per_row 7)
winnow_add_test(per_row_sources)
winnow_add_test(per_segment 7)
winnow_add_test(best_k 7)
winnow_add_test(scatter_add 1 7)
winnow_add_test(scatter)
winnow_add_test(arguments)
winnow_add_test(instances)
winnow_add_test(scratch_bounds)
winnow_add_test(huge)
set_tests_properties(huge PROPERTIES LABELS huge)

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  winnow_add_test(fast_math)
  target_compile_options(test_fast_math PRIVATE -ffast-math)
  target_link_options(test_fast_math PRIVATE -ffast-math)
  if(Kokkos_ENABLE_CUDA AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(test_fast_math PRIVATE --use_fast_math)
  endif()
endif()

# An outside project, against the sources and against an installation.
function(winnow_add_package_test name)
  add_test(NAME package_${name} COMMAND ${CMAKE_CTEST_COMMAND}
    --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer ${CMAKE_CURRENT_BINARY_DIR}/${name}
    --build-generator ${CMAKE_GENERATOR}
    --build-options -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CXX_EXTENSIONS=OFF ${ARGN}
    --test-command consumer)
  set_tests_properties(package_${name} PROPERTIES LABELS package)
endfunction()

if(PROJECT_IS_TOP_LEVEL AND WINNOW_INSTALL)
  set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)
  winnow_add_package_test(subdirectory -DWINNOW_SOURCE_DIR=${PROJECT_SOURCE_DIR} -DKokkos_DIR=${Kokkos_DIR})
  winnow_add_package_test(installed -DCMAKE_PREFIX_PATH=${prefix})
  add_test(NAME package_install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
  set_tests_properties(package_install PROPERTIES FIXTURES_SETUP installation LABELS package)
  set_tests_properties(package_installed PROPERTIES FIXTURES_REQUIRED installation)
endif()
