// scatter_add over all ranks, into a target of which every rank holds a copy.
#pragma once

#include <winnow/detail/mpi/scatter_add.hpp>

namespace winnow::mpi {

/// Adds the values of all ranks, once, to each rank's target. Throws `std::invalid_argument`,
/// before writing, where the call for one process does and if the targets differ in shape or type.
/// Throws `std::out_of_range`, after adding all other items, if a bin does not exist.
template <ExecutionSpace Exec, Source Bins, Source Values, AnyTarget Target>
void scatter_add(MPI_Comm comm, const Exec& exec, const Bins& bins, const Values& values,
                 const Target& target) {
  detail::scatter_add_of_all(Sum{}, comm, exec, bins, values, target);
}

/// With `exact` or a `fixed_point`, the bits do not depend on which rank has which item. Throws
/// `std::overflow_error` where the call for one process does.
template <ExecutionSpace Exec, Source Bins, Source Values, AnyTarget Target, Repeatable Mode>
void scatter_add(MPI_Comm comm, const Exec& exec, const Bins& bins, const Values& values,
                 const Target& target, Mode mode) {
  detail::scatter_add_of_all(mode, comm, exec, bins, values, target);
}

}  // namespace winnow::mpi
