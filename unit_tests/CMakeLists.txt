winnow_find_catch2()
include(TestPrograms.cmake)

# make starts targets in the order of their definition, and these take the longest to compile.
add_custom_target(slowest_cases ALL)
add_dependencies(slowest_cases drawn_select_cases runtime_cases drawn_accumulate_cases manual_examples)

foreach(folder api internal integration)
  add_subdirectory(${folder})
endforeach()
# What CI runs again under WINNOW_PORTABLE_ONLY.
add_custom_target(portable_tests)
add_dependencies(portable_tests test_drawn_compact test_drawn_select test_drawn_accumulate test_drawn_stencils
                 test_grouping test_runtime)
