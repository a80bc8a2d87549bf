# Drawn calls, types, sizes, layouts and distributions against a serial reference. They check the
# library as users optimise it.
foreach(family compact select accumulate stencils)
  winnow_add_tests(drawn_${family} drawn_${family} OPTIMISED LABELS differential)
  winnow_repeat_tests(THREADS 7 TESTS drawn_${family})
  winnow_imitate_gpus(drawn_${family})
endforeach()
