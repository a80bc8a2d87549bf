// A task that one group runs by itself, through a Sieve.
#pragma once

#include <winnow/detail/select/lists/sieve.hpp>
#include <winnow/detail/select/lists/task.hpp>
#include <winnow/detail/source/slice.hpp>

namespace winnow::detail {

/// The chunks in which a group reads a source.
template <AnyGroup Group, class Items>
using chunk_t = Chunk<typename Items::value_type,
                      Group::is_serial
                          ? word_bits
                          : items_within(tuned::gpu_batch_bytes, sizeof(typename Items::value_type),
                                         Items::longest_gpu_batch)>;

/// Loads the items `first`, `first + Group::size` and so on, while they are below `first + left`.
template <AnyGroup Group, class List, class C>
KOKKOS_FORCEINLINE_FUNCTION void load_chunk(const List& list, index_t first, int left, C& chunk) {
  if (left > (C::count - 1) * Group::size) {
    WINNOW_UNROLL
    for (int j = 0; j < C::count; ++j) chunk.items[j] = list(first + j * Group::size);
  } else {
    chunk.template for_rounds<Group>([&](int j) {
      chunk.items[j] =
          j * Group::size < left ? list(first + j * Group::size) : typename List::value_type{};
    });
  }
}

/// Returns the winners of a task whose k is not zero, which the group reads by itself. `after` is
/// as for a Sieve.
template <class Order, bool WithinRow, AnyGroup Group, class Items>
KOKKOS_FORCEINLINE_FUNCTION const auto* sieve_task(
    const Group& group, const Task& task, const Items& items,
    ListEntry<typename Order::Key>* buffer, int room,
    const ListEntry<typename Order::Key>* after = nullptr) {
  using C = chunk_t<Group, Items>;
  constexpr int span = C::count * Group::size;
  const auto list = slice<WithinRow>(items, task.first, task.length);
  Sieve<Group, Order> sieve(group, buffer, room, static_cast<int>(task.k), after);
  if constexpr (Group::is_serial) {
    sieve.sample(list, room);
  } else if constexpr (AnyTeam<Group>) {
    sieve.sample_end(list);
  }
  const auto length = static_cast<std::uint32_t>(task.length);
  std::uint32_t first = 0;
  const auto load = [&](int left, C& chunk) {
    load_chunk<Group>(list, index_t{first} + group.rank(), left - group.rank(), chunk);
    if (Group::is_serial && left == span)
      list.will_read(group, index_t{first} + tuned::cpu_items_ahead<typename Order::Value>, span);
  };
  while (sieve.template offer<C::count>(first, length, load)) first += span;
  return sieve.winners();
}

/// Afterwards the group may use its buffer again.
template <class Order, AnyGroup Group, class Items>
KOKKOS_FORCEINLINE_FUNCTION void store_winners(const Group& group, const Task& task,
                                               const Items& items,
                                               const ListEntry<typename Order::Key>* winners,
                                               const OutputRows<typename Order::Value>& out,
                                               int first_place = 0) {
  const auto out_row = out.from(task.out_row);
  for_each_strided(group, static_cast<int>(task.k), [&](int at) {
    out_row.template store<Order>(task, items, first_place + at, winners[at]);
  });
  group.barrier();
}

}  // namespace winnow::detail
