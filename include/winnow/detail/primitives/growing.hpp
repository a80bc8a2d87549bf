// Runs the output form of a call on lists that grow.
#pragma once

#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/memory/allocate.hpp>
#include <winnow/detail/memory/scratch.hpp>

namespace winnow::detail {

inline index_t with_spare_room(index_t count) { return count + count / 4; }

template <class Exec, AnyView View>
std::string label_to_keep(const Call<Exec>& call, const View& list) {
  return list.label().empty() ? call.label("list") : list.label();
}

/// Gives a list room for `count` rows, unless it has that. Its entries are not kept.
template <class Exec, AnyView View>
void make_room(const Call<Exec>& call, const Exec& exec, View& list, index_t count,
               [[maybe_unused]] index_t columns = 0) {
  if (list.data() != nullptr && static_cast<index_t>(list.extent(0)) >= count) return;
  const std::string label = label_to_keep(call, list);
  const index_t rows = with_spare_room(count) + tuned::spare_rows;
  if constexpr (View::traits::rank_dynamic == 2) {
    list = allocate<View>(exec, label, rows, columns);
  } else {
    list = allocate<View>(exec, label, rows);
  }
}

/// Runs `enqueue(count)`, which is the output form for that View of rank 0, and returns the count.
/// If that was negative, the lists stay as they are.
template <class Exec, class Enqueue, AnyView... Views>
index_t fill_growing(const Call<Exec>& call, const Exec& exec, const Enqueue& enqueue,
                     Views&... lists) {
  const Readback<index_t, Exec> readback(exec);
  const auto counted = scalar_view_of(readback);
  while (true) {
    enqueue(counted);
    const index_t count = readback.wait();
    if (((count <= static_cast<index_t>(lists.extent(0))) && ...)) return count;
    (make_room(call, exec, lists, count, static_cast<index_t>(lists.extent(1))), ...);
  }
}

/// The part of a list of rank 1 that another has too.
template <AnyView View, AnyView Other>
auto as_far_as(const View& list, const Other& other) {
  return Kokkos::subview(list, std::pair<index_t, index_t>(0, min(size_of(list), size_of(other))));
}

}  // namespace winnow::detail
