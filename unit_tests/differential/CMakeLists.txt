# Drawn calls, types, sizes, layouts and distributions against a serial reference.
foreach(family compact select accumulate)
  winnow_add_test(drawn_${family} 7)
  set_tests_properties(drawn_${family} drawn_${family}_7_threads PROPERTIES LABELS differential)
endforeach()
add_custom_target(differential_tests DEPENDS test_drawn_compact test_drawn_select test_drawn_accumulate)
