// Calls that take and return a KokkosSparse::CrsMatrix. They need the CMake target Winnow::sparse.
#pragma once

#include <winnow/sparse/assemble.hpp>
#include <winnow/sparse/filter.hpp>
#include <winnow/sparse/from_dense.hpp>
#include <winnow/sparse/keep_largest.hpp>
#include <winnow/winnow.hpp>

namespace winnow::sparse {

WINNOW_REFUSE_DUAL_VIEWS(assemble, <Named>)
WINNOW_REFUSE_DUAL_VIEWS(from_dense, <Named>)

}  // namespace winnow::sparse
