winnow_find_catch2()
include(TestPrograms.cmake)

# make starts targets in the order of their definition, and these take the longest to compile.
add_custom_target(slowest_cases ALL)
add_dependencies(slowest_cases drawn_select_cases runtime_cases drawn_accumulate_cases manual_examples)

# The files of one program share their instantiations, and no program takes much longer to compile
# than the others. A test is named after its file.
winnow_add_tests(compaction predicates find copy_if removal filter_segments narrow_sources)
winnow_add_tests(grouping append_queue bit_mask bucket_by arguments)
winnow_add_tests(layouts layouts)
winnow_add_tests(selection select select_types select_sampled best_k)
winnow_add_tests(lists per_row per_segment)
winnow_add_tests(list_sources per_row_sources)
winnow_add_tests(sums scatter_add scatter accumulator team_cells)
winnow_add_tests(kinds scatter_kinds)
winnow_add_tests(exact_sums exact overflow)
winnow_add_tests(histograms histogram axes)
winnow_add_tests(scratch_bounds scratch_bounds)
winnow_add_tests(fast_math fast_math FAST_MATH)
if(WINNOW_BUILD_HUGE_TESTS)
  winnow_add_tests(huge huge OPTIMISED LABELS huge)
endif()

# Thread counts that do not divide the work evenly, whatever the machine has.
winnow_repeat_tests(THREADS 1 TESTS select scatter_add exact accumulator)
winnow_repeat_tests(THREADS 7 TESTS find append_queue bucket_by select select_sampled per_row
                    per_segment best_k scatter_add scatter_kinds accumulator exact)
winnow_repeat_tests(THREADS 1 2 7 ONLY ties
                    TESTS select select_sampled per_row_sources per_segment best_k scatter_kinds)

# These reach each strategy for large inputs.
winnow_imitate_gpus(find copy_if layouts bucket_by append_queue select select_types select_sampled
                    per_row per_row_sources per_segment scatter_add scatter scatter_kinds exact
                    overflow histogram)

# Each public header compiles alone.
foreach(header winnow compact select accumulate ${WINNOW_LAYERS})
  file(CONFIGURE OUTPUT only_${header}.cpp CONTENT "#include <winnow/${header}.hpp>\n")
  add_library(only_${header} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/only_${header}.cpp)
  target_link_libraries(only_${header} PRIVATE Winnow::winnow $<TARGET_NAME_IF_EXISTS:winnow_${header}>)
  winnow_enable_warnings(only_${header})
endforeach()

foreach(folder differential functors manual misuse runtime ${WINNOW_LAYERS})
  add_subdirectory(${folder})
endforeach()
# What CI runs again under WINNOW_PORTABLE_ONLY.
add_custom_target(portable_tests)
add_dependencies(portable_tests test_drawn_compact test_drawn_select test_drawn_accumulate
                 test_grouping test_runtime)

if(PROJECT_IS_TOP_LEVEL AND WINNOW_INSTALL)
  add_subdirectory(package)
endif()
