# Each test compiles one misuse, and passes if its sentence is the only error.
add_library(misuse OBJECT misuse.cpp)
target_link_libraries(misuse PRIVATE Winnow::winnow)
winnow_enable_warnings(misuse)

function(winnow_add_misuse name sentence)
  add_library(misuse_${name} OBJECT EXCLUDE_FROM_ALL misuse.cpp)
  target_link_libraries(misuse_${name} PRIVATE Winnow::winnow)
  string(TOUPPER ${name} macro)
  target_compile_definitions(misuse_${name} PRIVATE ${macro})
  set_target_properties(misuse_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME misuse_${name} COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR}
                                       --config $<CONFIG> --target misuse_${name})
  set_tests_properties(misuse_${name} PROPERTIES LABELS misuse RESOURCE_LOCK build_tree COST 50
    PASS_REGULAR_EXPRESSION "error:[^\n]*winnow[A-Za-z_:]*: ${sentence}"
    FAIL_REGULAR_EXPRESSION ": error.*: error")
endfunction()

winnow_add_misuse(const_output "an output View must not be const")
winnow_add_misuse(real_indices "indices and counts need a View of an integer type")
winnow_add_misuse(real_bins "bins must be integers")
winnow_add_misuse(lossy_target "an integer target cannot take floating-point values")
winnow_add_misuse(wrong_rank "selection per row needs a source of rank 2")
winnow_add_misuse(wrong_value "the View of selected values needs the item type of the source")
winnow_add_misuse(wrong_arity "the function must take one integer per dimension")
winnow_add_misuse(wrong_sink "the body must take any work tag")
winnow_add_misuse(row_as_value "add takes one value")
winnow_add_misuse(fixed_integers "this operator does not suit")
winnow_add_misuse(missing_index "add takes one index per dimension of the target")
winnow_add_misuse(unsigned_skip "skip_no_index needs keys of a signed type")
if(Kokkos_ENABLE_CUDA)
  winnow_add_misuse(host_source "the execution space cannot reach the memory of this source")
  winnow_add_misuse(host_output "the execution space cannot reach the memory of this output")
endif()
