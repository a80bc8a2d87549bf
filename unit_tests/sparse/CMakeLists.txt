foreach(name IN ITEMS sparse_dropping sparse_making)
  winnow_add_test(${name} 7)
  target_link_libraries(test_${name} PRIVATE Winnow::sparse)
  set_tests_properties(${name} ${name}_7_threads PROPERTIES LABELS sparse)
endforeach()

winnow_add_fast_math_test(sparse_fast_math)
target_link_libraries(test_sparse_fast_math PRIVATE Winnow::sparse)
set_tests_properties(sparse_fast_math PROPERTIES LABELS sparse)
