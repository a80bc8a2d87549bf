cmake_minimum_required(VERSION 3.25)
project(Winnow VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Compaction, top-k selection and concurrent accumulation on Kokkos")

option(WINNOW_BUILD_TESTS "Build the unit tests" ${PROJECT_IS_TOP_LEVEL})
option(WINNOW_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(WINNOW_BUILD_HUGE_TESTS "Also build the tests of over 2^32 items" OFF)
option(WINNOW_BUILD_PERF_TESTS "Build the benchmark" OFF)
option(WINNOW_INSTALL "Install the library and its CMake package" ${PROJECT_IS_TOP_LEVEL})
option(WINNOW_WITH_SPARSE "Build Winnow::sparse if Kokkos Kernels is found" ON)
option(WINNOW_WITH_MPI "Build Winnow::mpi if MPI is found" ON)
option(WINNOW_PORTABLE_ONLY "Use the pure-Kokkos primitives on every back end" OFF)
option(WINNOW_REQUIRE_CUDA "Stop unless Kokkos has CUDA enabled" OFF)
option(WINNOW_WARNINGS_AS_ERRORS "Treat warnings in Winnow's own targets as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  set(CMAKE_CXX_EXTENSIONS OFF)
  # Under nvcc the linker lists temporary files, so every build would link all programs again.
  set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Warnings.cmake)

winnow_find_kokkos()

set(WINNOW_HAS_GPU OFF)
if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP OR Kokkos_ENABLE_SYCL)
  set(WINNOW_HAS_GPU ON)
endif()

set(WINNOW_USES_NVCC OFF)
if(Kokkos_ENABLE_CUDA AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(WINNOW_USES_NVCC ON)
endif()

# A shared Winnow would hold a second copy of a static Kokkos, which no one initialises.
if(TARGET Kokkos::kokkoscore)
  get_target_property(kokkos_type Kokkos::kokkoscore TYPE)
  if(kokkos_type STREQUAL "STATIC_LIBRARY")
    set(BUILD_SHARED_LIBS OFF)
  endif()
endif()

add_library(winnow src/backend/cpu_info.cpp src/backend/cuda_sort.cpp src/backend/cuda_stream.cpp
                   src/backend/hip_stream.cpp src/backend/thread_id.cpp
                   src/at_finalize.cpp src/axes.cpp src/errors.cpp
                   src/footprint.cpp src/scratch_pool.cpp src/tuning.cpp src/plans/accumulate.cpp
                   src/plans/buckets.cpp src/plans/compact.cpp src/plans/lists.cpp src/plans/partition.cpp
                   src/plans/scatter.cpp src/plans/select.cpp src/plans/costs.cpp src/costs.cpp
                   src/plans/quantiles.cpp src/quantiles.cpp
                   src/operators.cpp src/scatter_errors.cpp src/layout.cpp)
add_library(Winnow::winnow ALIAS winnow)
# Most of these files take less time to compile than Kokkos's headers do.
set_target_properties(winnow PROPERTIES
                      POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
if(Kokkos_ENABLE_CUDA)
  set_source_files_properties(src/backend/cuda_sort.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
target_compile_features(winnow PUBLIC cxx_std_20)
target_compile_definitions(winnow PUBLIC $<$<BOOL:${WINNOW_PORTABLE_ONLY}>:WINNOW_PORTABLE_ONLY>)
target_include_directories(winnow PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(winnow PUBLIC Kokkos::kokkos)
winnow_enable_warnings(winnow)

include(cmake/Layers.cmake)

if(WINNOW_INSTALL)
  include(cmake/Install.cmake)
endif()
if(WINNOW_BUILD_TESTS)
  enable_testing()
  add_subdirectory(unit_tests)
endif()
if(WINNOW_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(WINNOW_BUILD_TESTS OR WINNOW_BUILD_PERF_TESTS)
  add_subdirectory(perf_tests/report)
endif()
if(WINNOW_BUILD_PERF_TESTS)
  add_subdirectory(perf_tests)
endif()
