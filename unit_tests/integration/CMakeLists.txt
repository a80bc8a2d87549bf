# Winnow among other things: compilers and their flags, machines, packages and the manual.
winnow_add_tests(scratch_bounds scratch_bounds)
winnow_add_tests(fast_math fast_math FAST_MATH)
if(WINNOW_BUILD_HUGE_TESTS)
  winnow_add_tests(huge huge OPTIMISED LABELS huge)
endif()

# Each public header compiles alone.
foreach(header winnow compact select accumulate ${WINNOW_LAYERS})
  file(CONFIGURE OUTPUT only_${header}.cpp CONTENT "#include <winnow/${header}.hpp>\n")
  add_library(only_${header} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/only_${header}.cpp)
  target_link_libraries(only_${header} PRIVATE Winnow::winnow $<TARGET_NAME_IF_EXISTS:winnow_${header}>)
  winnow_enable_warnings(only_${header})
endforeach()

foreach(folder functors manual runtime)
  add_subdirectory(${folder})
endforeach()
if(PROJECT_IS_TOP_LEVEL AND WINNOW_INSTALL)
  add_subdirectory(package)
endif()
