# An application's project: it takes Winnow from WINNOW_SOURCE_DIR if that is set, else installed.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

if(WINNOW_SOURCE_DIR)
  find_package(Kokkos REQUIRED)
  add_subdirectory(${WINNOW_SOURCE_DIR} winnow)
else()
  find_package(Winnow REQUIRED)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE Winnow::winnow)
