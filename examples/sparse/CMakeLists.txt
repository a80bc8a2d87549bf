winnow_add_example(lump_weak_links)
target_link_libraries(lump_weak_links PRIVATE Winnow::sparse)
if(WINNOW_BUILD_TESTS)
  add_test(NAME example_lump_weak_links COMMAND lump_weak_links)
  add_test(NAME example_lump_weak_links_file
           COMMAND lump_weak_links ${CMAKE_CURRENT_SOURCE_DIR}/../data/springs.mtx)
  set_tests_properties(example_lump_weak_links example_lump_weak_links_file PROPERTIES
                       LABELS "example;sparse")
endif()
