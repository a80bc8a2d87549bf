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

add_executable(consumer consumer.cpp same_calls.cpp)
target_link_libraries(consumer PRIVATE Winnow::winnow)
foreach(layer IN LISTS LAYERS)
  target_sources(consumer PRIVATE with_${layer}.cpp)
  target_compile_definitions(consumer PRIVATE WITH_${layer})
  target_link_libraries(consumer PRIVATE Winnow::${layer})
endforeach()
