# How test programs are compiled, and the ways in which ctest runs them.

# Each target names the optimisation of its host code, since nvcc takes only one. CUDA's device code
# always gets all of its own, and HIP's gets that of the host code.
foreach(type RELEASE RELWITHDEBINFO MINSIZEREL)
  string(REGEX REPLACE "(^| )-O[0-3s]( |$)" " " CMAKE_CXX_FLAGS_${type} "${CMAKE_CXX_FLAGS_${type}}")
endforeach()

# Object libraries then start to compile before the libraries that they use are built.
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)

function(winnow_optimise target level)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O${level}>)
  endif()
endfunction()

function(winnow_use_fast_math target)
  winnow_optimise(${target} 3)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -ffast-math)
    target_link_options(${target} PUBLIC -ffast-math)
  endif()
  if(WINNOW_USES_NVCC)
    target_compile_options(${target} PRIVATE --use_fast_math)
  endif()
endfunction()

add_library(winnow_test_support OBJECT support/support.cpp)
target_include_directories(winnow_test_support PUBLIC support)
target_link_libraries(winnow_test_support PUBLIC Winnow::winnow Catch2::Catch2)
add_library(winnow_test_main OBJECT support/main.cpp)
target_link_libraries(winnow_test_main PUBLIC winnow_test_support)
foreach(target IN ITEMS winnow_test_support winnow_test_main)
  winnow_enable_warnings(${target})
  winnow_optimise(${target} 1)
endforeach()

# A case's name ends in the place of its execution space in test::Spaces.
set(WINNOW_NOT_ON_GPU "~\"* - 0\"")
set(WINNOW_NOT_ON_HOST "~\"* - 1\"")

# Runs the test cases of the file test_<file>.cpp that match `pattern`. Tests run side by side, so
# idle threads must not spin.
function(winnow_run_cases name file pattern environment)
  get_property(program GLOBAL PROPERTY WINNOW_PROGRAM_OF_${file})
  get_target_property(labels ${program} WINNOW_LABELS)
  add_test(NAME ${name} COMMAND ${program} --filenames-as-tags "${pattern}[#test_${file}]")
  set_tests_properties(${name} PROPERTIES LABELS "${labels};${ARGN}"
    ENVIRONMENT "OMP_WAIT_POLICY=passive;OMP_PROC_BIND=false;${environment}")
  if(WINNOW_HAS_GPU AND file MATCHES "^(huge|functors|out_of_memory)$")
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK gpu_memory)  # each takes gigabytes
  endif()
endfunction()

# winnow_add_tests(<program> [<folder>/]<file>... [OPTIMISED | FAST_MATH] [LABELS <label>...])
# Compiles the files test_<file>.cpp as one, into the object library <program>_cases, and adds a
# test for each. Host code gets -O1, which compiles much sooner, unless an option asks for -O3.
# OPTIMISED holds where users run host code for speed: not beside CUDA, and not on the pure-Kokkos
# primitives.
function(winnow_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OPTIMISED;FAST_MATH" "" LABELS)
  set(program test_${name})
  set(cases ${name}_cases)
  list(TRANSFORM arg_UNPARSED_ARGUMENTS REPLACE "[^/]+$" "test_\\0.cpp" OUTPUT_VARIABLE sources)
  list(TRANSFORM arg_UNPARSED_ARGUMENTS REPLACE ".*/" "" OUTPUT_VARIABLE files)
  add_library(${cases} OBJECT ${sources})
  target_link_libraries(${cases} PUBLIC winnow_test_support)
  set_target_properties(${cases} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  winnow_enable_warnings(${cases})
  if(arg_FAST_MATH)
    winnow_use_fast_math(${cases})
  elseif(arg_OPTIMISED AND NOT WINNOW_PORTABLE_ONLY AND NOT WINNOW_USES_NVCC)
    winnow_optimise(${cases} 3)
  else()
    winnow_optimise(${cases} 1)
  endif()
  add_executable(${program})
  target_link_libraries(${program} PRIVATE ${cases} winnow_test_main winnow_test_support)
  set_target_properties(${program} PROPERTIES WINNOW_LABELS "${arg_LABELS}")
  foreach(file IN LISTS files)
    set_property(GLOBAL PROPERTY WINNOW_PROGRAM_OF_${file} ${program})
    winnow_run_cases(${file} ${file} "" "")
  endforeach()
endfunction()

# winnow_repeat_tests(THREADS <count>... [ONLY <first word of the cases' names>] TESTS <file>...)
function(winnow_repeat_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" ONLY "THREADS;TESTS")
  set(pattern "\"${arg_ONLY}*\"")
  if(WINNOW_HAS_GPU)
    string(APPEND pattern "${WINNOW_NOT_ON_GPU}")
  endif()
  foreach(file IN LISTS arg_TESTS)
    foreach(threads IN LISTS arg_THREADS)
      string(JOIN _ name ${file} ${arg_ONLY} ${threads}_threads)
      winnow_run_cases(${name} ${file} "${pattern}" OMP_NUM_THREADS=${threads})
    endforeach()
  endforeach()
endfunction()

# A function's first call stores its values, and many cases make no second. This runs the files'
# cases again with their functions inside the engines.
function(winnow_repeat_unstored)
  foreach(file IN LISTS ARGN)
    winnow_run_cases(${file}_unstored ${file} "" WINNOW_NEVER_STORE=1)
  endforeach()
endfunction()

# Runs the files' cases for the GPU again, under the limits of each GPU that gpus.hpp lists, and
# with their functions inside the engines.
function(winnow_imitate_gpus)
  if(NOT Kokkos_ENABLE_CUDA)
    return()
  endif()
  foreach(file IN LISTS ARGN)
    foreach(gpu V100 T4 A100 L40)
      winnow_run_cases(${file}_as_${gpu} ${file} "${WINNOW_NOT_ON_HOST}"
                       "WINNOW_IMITATE=${gpu};WINNOW_NEVER_STORE=1" imitation)
    endforeach()
  endforeach()
endfunction()
