# What users cannot see: the layers, the plans, and the strategies that tests force through them.
winnow_add_tests(internals plans forced primitives LABELS internal)
winnow_add_tests(costs costs LABELS internal)
winnow_repeat_tests(THREADS 7 TESTS costs)
winnow_imitate_gpus(forced)

add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DINCLUDE_DIR=${PROJECT_SOURCE_DIR}/include/winnow
                             -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)
set_tests_properties(layers PROPERTIES LABELS internal)

add_subdirectory(emulated)
