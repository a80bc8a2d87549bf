# Each dependency comes from the parent project's targets, else from find_package. Only when Winnow
# is the top-level project and none is found does it build the distribution's source package.
include(${CMAKE_CURRENT_LIST_DIR}/SourcePackages.cmake)

function(winnow_require_top_level package)
  if(NOT PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "Winnow needs ${package}. Add it to the project before Winnow, or set "
                        "${package}_ROOT to its installation.")
  endif()
endfunction()

macro(winnow_find_kokkos)
  if(NOT TARGET Kokkos::kokkos)
    find_package(Kokkos QUIET)
    if(NOT Kokkos_FOUND AND NOT WINNOW_REQUIRE_CUDA)
      winnow_require_top_level(Kokkos)
      if(Kokkos_ROOT OR DEFINED ENV{Kokkos_ROOT})
        message(FATAL_ERROR "Kokkos_ROOT is set to ${Kokkos_ROOT}$ENV{Kokkos_ROOT}, but no Kokkos "
                            "is installed there.")
      endif()
      winnow_build_source_package(kokkos FROM trilinos FOLDER packages/kokkos
        OPTIONS -DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_SERIAL=ON)
      find_package(Kokkos REQUIRED PATHS ${WINNOW_EMBEDDED_DIR}/kokkos NO_DEFAULT_PATH)
    endif()
  endif()
  if(WINNOW_REQUIRE_CUDA AND NOT Kokkos_ENABLE_CUDA)
    unset(Kokkos_DIR CACHE)
    message(FATAL_ERROR "This build needs Kokkos 4 or 5 with CUDA enabled. Set the environment "
                        "variable Kokkos_ROOT to its installation.")
  endif()
  cmake_path(IS_PREFIX WINNOW_EMBEDDED_DIR "${Kokkos_DIR}" WINNOW_KOKKOS_IS_EMBEDDED)
endmacro()

# Kokkos Kernels must match Kokkos, so it is embedded only beside the embedded Kokkos.
macro(winnow_find_kokkos_kernels)
  if(NOT TARGET Kokkos::kokkoskernels)
    if(WINNOW_KOKKOS_IS_EMBEDDED)
      winnow_build_source_package(kokkos-kernels FROM trilinos FOLDER packages/kokkos-kernels
        OPTIONS -DKokkos_DIR=${Kokkos_DIR} -DKokkosKernels_ADD_DEFAULT_ETI=OFF)
      find_package(KokkosKernels REQUIRED PATHS ${WINNOW_EMBEDDED_DIR}/kokkos-kernels NO_DEFAULT_PATH)
    elseif(Kokkos_DIR)
      find_package(KokkosKernels QUIET HINTS ${Kokkos_DIR}/..)
    endif()
  endif()
endmacro()

macro(winnow_find_mpi)
  if(NOT TARGET MPI::MPI_CXX)
    find_package(MPI QUIET COMPONENTS CXX)
  endif()
endmacro()

macro(winnow_find_boost_context)
  if(NOT TARGET Boost::context)
    find_package(Boost 1.69 QUIET CONFIG COMPONENTS context)
  endif()
endmacro()

macro(winnow_find_catch2)
  if(NOT TARGET Catch2::Catch2)
    find_package(Catch2 3 QUIET)
    if(NOT Catch2_FOUND)
      winnow_require_top_level(Catch2)
      # A test spends its time in the library, so Catch2 is not worth optimising.
      winnow_build_source_package(catch2 FROM catch2 FOLDER .
        OPTIONS -DBUILD_TESTING=OFF -DCATCH_INSTALL_DOCS=OFF -DCMAKE_UNITY_BUILD=ON
                -DCMAKE_UNITY_BUILD_BATCH_SIZE=32 -DCMAKE_CXX_FLAGS_RELEASE=-O0)
      find_package(Catch2 3 REQUIRED PATHS ${WINNOW_EMBEDDED_DIR}/catch2 NO_DEFAULT_PATH)
    endif()
  endif()
endmacro()

macro(winnow_find_benchmark)
  if(NOT TARGET benchmark::benchmark)
    find_package(benchmark QUIET)
    if(NOT benchmark_FOUND)
      winnow_require_top_level(benchmark)
      winnow_build_source_package(benchmark FROM benchmark FOLDER .
        OPTIONS -DBENCHMARK_ENABLE_TESTING=OFF -DBENCHMARK_ENABLE_WERROR=OFF)
      find_package(benchmark REQUIRED PATHS ${WINNOW_EMBEDDED_DIR}/benchmark NO_DEFAULT_PATH)
    endif()
  endif()
endmacro()
