// Calls that take and return a KokkosSparse::CrsMatrix. They need the CMake target Winnow::sparse.
#pragma once

#include <winnow/sparse/assemble.hpp>
#include <winnow/sparse/filter.hpp>
#include <winnow/sparse/from_dense.hpp>
#include <winnow/sparse/keep_largest.hpp>
#include <winnow/winnow.hpp>
