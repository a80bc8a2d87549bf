// Bins that are the indices of a target of any rank, with ghost cells or without, as places.
#pragma once

#include <winnow/detail/accumulate/target.hpp>
#include <winnow/detail/accumulate/zip.hpp>

namespace winnow::detail {

/// Such a source gives an item by its coordinates with no division.
template <class Items>
concept HasPoints = requires(const Items& items) {
  items.item_at;
};

/// The place of each item's entry or row. That of an item without one is -1 minus its index.
template <int Count, class Items>
struct PlaceOfItem {
  static constexpr bool only_reads = OnlyReads<Items>;

  Items bins;
  IndexMap map;

  KOKKOS_FORCEINLINE_FUNCTION index_t operator()(const Point<1>& item) const {
    std::uint64_t place = 0;
    return move<0>(item[0], place) ? static_cast<index_t>(place) : -1 - item[0];
  }

  /// Moves `place` along the dimensions from D on, and returns whether all their indices exist.
  template <int D>
  KOKKOS_FORCEINLINE_FUNCTION bool move(index_t item, std::uint64_t& place) const {
    if constexpr (D == Count) {
      return true;
    } else {
      const auto index = bin_integer(index_of(item, D));
      place += map.distance<D>(index);
      const bool has_later = move<D + 1>(item, place);
      return map.has<D>(index) && has_later;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION auto index_of(index_t item, int d) const {
    if constexpr (Count > 1 && HasPoints<Items>) {
      return bins.item_at(Point<2>{{item, d}});
    } else {
      return bins(item * Count + d);
    }
  }
};

/// Whether bins of Count indices each are simply the numbers of the target's entries or rows.
template <int Count, AnyTarget View>
inline constexpr bool has_plain_bins = Count == 1 && !AnyOffsetView<View>;

/// Checks that `bins` has Count indices per item, and returns the number of items.
template <int Count, class Exec, Source Bins, AnyTarget View>
index_t check_bins_for(const Call<Exec>& call, const Bins& bins,
                       [[maybe_unused]] const View& target) {
  check_bins(call, bins);
  if constexpr (Count > 1) {
    static_assert(rank_of<Bins> == 2,
                  "winnow: where an item has several indices, the bins need rank 2, with a row for "
                  "each item");
    call.check_extent(bins, 1, Count,
                      [&] { return "an item's indices in " + describe(plain_view(target)); });
  }
  return size_of(bins) / Count;
}

/// Whether a call got `skip_no_index`.
template <int Count, AnyTarget View, class... Skip>
constexpr bool skips() {
  static_assert(sizeof...(Skip) == 0 || has_plain_bins<Count, View>,
                "winnow: skip_no_index needs one key per item, and a target without ghost cells");
  return sizeof...(Skip) > 0;
}

/// Calls `use(bin_items, places)`. The bins have Count indices each, and any dimension after those
/// gives the columns.
template <int Count, Source Bins, AnyTarget View, class Use>
void with_places([[maybe_unused]] const char* call, const Bins& bins, const View& target,
                 SlotOrder order, const Use& use) {
  if constexpr (has_plain_bins<Count, View>) {
    with_items(bins, [&](const auto& items) { use(items, target_of(target, order)); });
  } else {
    using Real = real_t<entry_t<View>>;
    const ScatterLayout layout = lay_out(call, geometry_of(target), order);
    const IndexMap::Dimension columns = Count < target_rank<View>
                                            ? layout.indices.dimensions[Count % most_target_rank]
                                            : IndexMap::Dimension{0, 1, 0};
    const Target<Real> places{
        {layout.slots, columns.extent, 1, columns.step},
        {reinterpret_cast<Real*>(array_of(plain_view(target)).data), 1, layout.slots},
        {},
        layout.is_in_place ? SlotMap{} : layout.entries};
    with_items(bins, [&]<class Items>(const Items& items) {
      use(GridSource<index_t, 1, PlaceOfItem<Count, Items>, false>{{{size_of(bins) / Count}},
                                                                   {items, layout.indices}},
          places);
    });
  }
}

/// Throws for the overflows, or else for the bad bins if there is an example. Under MPI that may be
/// on another rank, and `bad_count` is of all.
template <int Count, class Exec, AnyTarget View>
void throw_call_errors(const Call<Exec>& call, const CallErrors& errors, index_t bad_count,
                       const View& target, double resolution, const char* others) {
  if (errors.overflows == 0 && errors.bad_bins.count == 0) return;
  const std::string context = "of " + describe(plain_view(target)) + "; all other items " + others;
  if (errors.overflows != 0)
    throw_target_overflow(call.name(), errors.overflows, bad_count, context, resolution);
  const TargetGeometry geometry = geometry_of(target);
  if (!has_plain_bins<Count, View>)
    throw_bad_coordinates(call.name(), bad_count, -1 - errors.bad_bins.example, geometry, context);
  throw_bins_out_of_range(call.name(), bad_count, errors.bad_bins.example_text(),
                          geometry.extents[0], geometry.rank == 2 ? geometry.extents[1] : no_index,
                          context);
}

/// Runs `enqueue(report)` for a call that waits, and throws if a bin did not exist or a sum does
/// not fit.
template <int Count, class Exec, AnyTarget View, class Enqueue>
void report_errors(const Call<Exec>& call, const Exec& exec, const View& target, double resolution,
                   const Enqueue& enqueue) {
  const Readback<CallErrors, Exec> readback(exec);
  enqueue(report_into(readback.data()));
  const CallErrors errors = readback.wait();
  throw_call_errors<Count>(call, errors, errors.bad_bins.count, target, resolution, "arrived");
}

/// Runs `enqueue(report)` for a call that only enqueues.
template <int Count, class Exec, AnyTarget View, class Enqueue, AnyView Rejected>
void report_errors(const Call<Exec>& /*call*/, const Exec& /*exec*/, const View& /*target*/,
                   double /*resolution*/, const Enqueue& enqueue, const Rejected& rejected) {
  enqueue(
      ErrorReport{IndexArray(rejected), nullptr, IndexArray(rejected), most_countable<Rejected>});
}

}  // namespace winnow::detail
