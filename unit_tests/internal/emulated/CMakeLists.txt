# The strategies of a GPU, run on the host by an emulator.
if(WINNOW_HAS_GPU OR WINNOW_PORTABLE_ONLY)
  return()
endif()

string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
if("${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}" MATCHES "-fsanitize=[a-z,]*(address|thread)")
  message(STATUS "The sanitizers cannot follow fibers: the tests on an emulated GPU are not built")
  return()
endif()

winnow_find_boost_context()
if(NOT TARGET Boost::context)
  message(STATUS "No Boost.Context was found: the tests on an emulated GPU are not built")
  return()
endif()

add_library(winnow_emulator STATIC emulator/device.cpp emulator/emulator.cpp emulator/team.cpp
                                   emulator/warp.cpp)
target_compile_features(winnow_emulator PUBLIC cxx_std_20)
target_link_libraries(winnow_emulator PRIVATE Boost::context)
set_target_properties(winnow_emulator PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
winnow_enable_warnings(winnow_emulator)
winnow_optimise(winnow_emulator 2)

set(files emulator emulated_barriers emulated_compact emulated_partition emulated_select
          emulated_lists emulated_accumulate emulated_scatter emulated_launches emulated_quantiles)
winnow_add_tests(emulated ${files} LABELS internal emulated)
target_link_libraries(emulated_cases PUBLIC winnow_emulator)
# The emulator has one thread, and the other kernels are too small for more.
set_property(TEST ${files} APPEND PROPERTY ENVIRONMENT OMP_NUM_THREADS=1)
