// The loops that a Kokkos user would write, where several benchmark programs need them.
#pragma once

#include "data.hpp"

#include <climits>

namespace perf {

/// One thread's K smallest, which stay in its registers.
template <int K, class Item>
KOKKOS_FORCEINLINE_FUNCTION void keep_smallest(int length, const Item& item, int* out,
                                               Index stride) {
  float least[K];
  int where[K];
  for (int place = 0; place < K; ++place) {
    least[place] = INFINITY;
    where[place] = -1;
  }
  for (int i = 0; i < length; ++i) {
    const float value = item(i);
    if (!(value < least[K - 1])) continue;
    for (int place = K - 1; place >= 0; --place) {
      const int above = place > 0 ? place - 1 : 0;
      const bool shifts = place > 0 && value < least[above];
      where[place] = shifts ? where[above] : value < least[place] ? i : where[place];
      least[place] = shifts ? least[above] : value < least[place] ? value : least[place];
    }
  }
  for (int place = 0; place < K; ++place) out[place * stride] = where[place];
}

/// A thread per segment finds the index of its least item.
inline void least_by_hand(const Vector<int>& offsets, const Vector<float>& items,
                          const Vector<int>& out) {
  Kokkos::parallel_for(
      Items(0, offsets.extent_int(0) - 1), KOKKOS_LAMBDA(int s) {
        int where = 0;
        keep_smallest<1>(
            offsets(s + 1) - offsets(s), [&](int i) { return items(offsets(s) + i); }, &where, 1);
        out(s) = where < 0 ? where : offsets(s) + where;
      });
}

/// A list that with no room only counts.
struct PlainList {
  int* first = nullptr;
  Index stride = 1;
  int room = 0;
  int size = 0;

  KOKKOS_FUNCTION void push(int value) {
    if (size < room) first[size * stride] = value;
    ++size;
  }
};

/// Counts, scans and fills. Returns the number of values.
template <class Body>
int lists_by_hand(const Body& body, const Vector<int>& offsets, const Vector<int>& values) {
  const int n = offsets.extent_int(0) - 1;
  Kokkos::parallel_for(
      Items(0, n), KOKKOS_LAMBDA(int i) {
        PlainList list;
        body(i, list);
        offsets(i + 1) = list.size;
      });
  Kokkos::parallel_scan(
      Items(0, n), KOKKOS_LAMBDA(int i, int& sum, bool is_final) {
        sum += offsets(i + 1);
        if (is_final) offsets(i + 1) = sum;
      });
  int total = 0;
  Kokkos::deep_copy(total, Kokkos::subview(offsets, n));
  Kokkos::parallel_for(
      Items(0, n), KOKKOS_LAMBDA(int i) {
        PlainList list{values.data() + offsets(i), 1, INT_MAX};
        body(i, list);
      });
  return total;
}

/// One pass of atomics puts each index in its key's row, in no order.
template <class Keys>
void table_by_hand(const Keys& keys, int n, const Kokkos::View<int**>& table,
                   const Vector<int>& lengths, const Kokkos::View<int>& needed) {
  Kokkos::deep_copy(Exec(), lengths, 0);
  Kokkos::parallel_for(
      Items(0, n), KOKKOS_LAMBDA(int i) {
        const int key = keys(i);
        const int place = Kokkos::atomic_fetch_add(&lengths(key), 1);
        if (place < table.extent_int(1)) {
          table(key, place) = i;
        } else {
          needed() = place + 1;
        }
      });
}

/// Atomics list the leavers, and pair their holes with other items.
struct RemovalByHand {
  int most;  ///< leavers
  Vector<int> leavers = Vector<int>("leavers", most);
  Vector<int> fillers = Vector<int>("fillers", most);
  Kokkos::View<int[3]> counts = Kokkos::View<int[3]>("counts");

  /// `arrays(slot, i)` packs a leaver. Returns the number that stay.
  template <class Arrays, class T>
  int remove(const Arrays& arrays, const T* keys, T limit, int n) const {
    Kokkos::deep_copy(Exec(), counts, 0);
    Kokkos::parallel_for(
        Items(0, n), KOKKOS_CLASS_LAMBDA(int i) {
          if (keys[i] >= limit) return;
          const int slot = Kokkos::atomic_fetch_add(&counts(0), 1);
          leavers(slot) = i;
          arrays(slot, i);
        });
    int gone = 0;
    Kokkos::deep_copy(gone, Kokkos::subview(counts, 0));
    const int end = n - gone;
    Kokkos::parallel_for(
        Items(end, n), KOKKOS_CLASS_LAMBDA(int i) {
          if (keys[i] >= limit) fillers(Kokkos::atomic_fetch_add(&counts(1), 1)) = i;
        });
    Kokkos::parallel_for(
        Items(0, gone), KOKKOS_CLASS_LAMBDA(int slot) {
          if (leavers(slot) < end)
            arrays.move(fillers(Kokkos::atomic_fetch_add(&counts(2), 1)), leavers(slot));
        });
    return end;
  }
};

}  // namespace perf
