# An application with an in-tree Kokkos of another version, which the package must refuse.
cmake_minimum_required(VERSION 3.25)
project(OtherKokkos LANGUAGES CXX)

add_subdirectory(kokkos)
find_package(Winnow REQUIRED)
