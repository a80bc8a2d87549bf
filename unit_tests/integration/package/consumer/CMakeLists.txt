# An application's project. It takes Winnow from WINNOW_SOURCE_DIR or WINNOW_GIT_URL if one is set,
# after its own Kokkos, and else from an installation.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

if(KOKKOS_SOURCE_DIR)
  add_subdirectory(${KOKKOS_SOURCE_DIR} kokkos)
elseif(WINNOW_SOURCE_DIR OR WINNOW_GIT_URL)
  find_package(Kokkos REQUIRED)
endif()

if(WINNOW_SOURCE_DIR)
  add_subdirectory(${WINNOW_SOURCE_DIR} winnow)
elseif(WINNOW_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Winnow GIT_REPOSITORY ${WINNOW_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Winnow)
else()
  find_package(Winnow REQUIRED COMPONENTS ${LAYERS})
endif()

# These compile while Winnow itself is being built.
add_library(calls OBJECT consumer.cpp same_calls.cpp)
set_target_properties(calls PROPERTIES OPTIMIZE_DEPENDENCIES ON)
add_executable(consumer)
target_link_libraries(calls PUBLIC Winnow::winnow)
target_link_libraries(consumer PRIVATE calls)
foreach(layer IN LISTS LAYERS)
  target_sources(calls PRIVATE with_${layer}.cpp)
  target_compile_definitions(calls PRIVATE WITH_${layer})
  target_link_libraries(calls PUBLIC Winnow::${layer})
endforeach()
