// The producer of all calls that take sources: up to three of one shape, walked as one.
#pragma once

#include <winnow/detail/accumulate/checks.hpp>
#include <winnow/detail/exact/blocks.hpp>
#include <winnow/detail/source/batch.hpp>
#include <winnow/detail/tuning/accumulate.hpp>

namespace winnow::detail {

/// Stands for a source that a call does not have. Each item is a one.
struct Ones {
  using value_type = bool;
  static constexpr int gpu_group = vector_bytes;
  static constexpr bool may_be_columnar = true;
  static constexpr bool only_reads = true;

  KOKKOS_FORCEINLINE_FUNCTION bool operator[](int /*j*/) const { return true; }
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(index_t /*index*/) const { return true; }
};

/// An intake that wants a batch of one bin combined, and a Use whose first source holds the bins.
template <class In, class Use>
concept TakesRuns = In::takes_runs && Use::has_bin_per_item;

/// `Use::operator()(intake, index, first, second, weight)` contributes one item.
template <class Use, class First, class Second = Ones, class Weights = Ones>
struct Zip {
  static constexpr bool only_reads = OnlyReads<First> && OnlyReads<Second> && OnlyReads<Weights>;
  template <class Exec>
  using team_for = large_team_t<Exec, tuned::source_team, Zip>;
  using Terms = ExactTerms;
  static constexpr bool feeds_items = true;
  static constexpr bool only_counts = Use::takes_weights && std::same_as<Weights, Ones>;

  template <class Items>
  static constexpr int bytes_of = std::same_as<Items, Ones> ? 0
                                                            : sizeof(typename Items::value_type);
  static constexpr int item_bytes = bytes_of<First> + bytes_of<Second> + bytes_of<Weights>;

  // What `with_walk` asks of a source.
  using value_type = bool;
  static constexpr int longest_gpu_batch =
      items_within(tuned::zipped_batch_bytes, item_bytes,
                   only_counts ? tuned::longest_counted_batch : tuned::longest_summed_batch);
  static constexpr int gpu_group =
      min(min(First::gpu_group, Second::gpu_group),
          min(Weights::gpu_group, min(longest_gpu_batch, tuned::longest_zipped_load)));
  static constexpr bool may_be_columnar =
      First::may_be_columnar && Second::may_be_columnar && Weights::may_be_columnar;

  KOKKOS_FORCEINLINE_FUNCTION index_t size() const { return first.size(); }
  index_t row_length() const { return first.row_length(); }

  KOKKOS_FORCEINLINE_FUNCTION static Terms terms() { return {}; }

  Use use;
  First first;
  Second second{};
  Weights weights{};

  template <class Shape, class In>
  KOKKOS_FORCEINLINE_FUNCTION void feed(BatchStart start, In& intake) const {
    if (start.available <= Shape::offset(Shape::count - 1)) return feed_part<Shape>(start, intake);
    typename First::value_type first_buffer[Shape::count];
    typename Second::value_type second_buffer[Shape::count];
    typename Weights::value_type weight_buffer[Shape::count];
    const auto firsts = load<Shape>(first, start, first_buffer);
    const auto seconds = load<Shape>(second, start, second_buffer);
    const auto weighed = load<Shape>(weights, start, weight_buffer);
    if constexpr (TakesRuns<In, Use>) {
      if (use.template add_run<Shape::count>(intake, firsts, weighed)) return;
    }
    if constexpr (In::watches_first) {
      // The same loop stands three times, so that each copy holds only the code that it needs.
      feed_loaded<Shape, 0, 1>(start, intake, firsts, seconds, weighed);
      if (intake.funnel().is_calm()) {
        intake.funnel().assume_calm();
        return feed_loaded<Shape, 1, Shape::count>(start, intake, firsts, seconds, weighed);
      }
      if (intake.funnel().swizzles())
        return feed_loaded<Shape, 1, Shape::count>(start, intake, firsts, seconds, weighed);
      intake.funnel().assume_no_swizzle();
    }
    constexpr int done = In::watches_first ? 1 : 0;
    feed_loaded<Shape, done, Shape::count>(start, intake, firsts, seconds, weighed);
  }

  template <class Shape, int From, int To, class In, class... Loaded>
  KOKKOS_FORCEINLINE_FUNCTION void feed_loaded(BatchStart start, In& intake,
                                               const Loaded&... loaded) const {
    WINNOW_UNROLL
    for (int j = From; j < To; ++j) use(intake, start.first + Shape::offset(j), loaded[j]...);
  }

  /// A batch at the end of the source, or of a row.
  template <class Shape, class In>
  KOKKOS_FORCEINLINE_FUNCTION void feed_part(BatchStart start, In& intake) const {
    WINNOW_DO_NOT_UNROLL
    for (int j = 0; Shape::offset(j) < start.available; ++j) {
      feed_item(start.first + Shape::offset(j), intake);
    }
  }

  template <class In>
  KOKKOS_FORCEINLINE_FUNCTION void feed_item(index_t index, In& intake) const {
    use(intake, index, first(index), second(index), weights(index));
  }

  template <class Shape, class Items, class T>
  KOKKOS_FORCEINLINE_FUNCTION static auto load(const Items& source,
                                               [[maybe_unused]] BatchStart start,
                                               [[maybe_unused]] T (&buffer)[Shape::count]) {
    if constexpr (std::same_as<Items, Ones>) {
      return source;
    } else {
      will_read_ahead<Shape>(source, start);
      return load_batch<Shape>(source, start, buffer);
    }
  }
};

template <class Use, class First, class Second = Ones, class Weights = Ones>
Zip<Use, First, Second, Weights> zip(const Use& use, const First& first, const Second& second = {},
                                     const Weights& weights = {}) {
  return {use, first, second, weights};
}

/// Whether a bin that does not exist is an error.
template <bool Skips, class Bin>
KOKKOS_FORCEINLINE_FUNCTION bool is_reported([[maybe_unused]] Bin bin) {
  if constexpr (Skips) {
    static_assert(std::is_signed_v<Bin>, "winnow: skip_no_index needs keys of a signed type");
    return bin != no_index;
  } else {
    return true;
  }
}

/// Puts each weight into the bin of the same item, of a target of T and of rank 1.
template <class T, class Op, bool Skips = false>
struct ToBin {
  static constexpr bool takes_weights = true;
  static constexpr bool has_bin_per_item = !is_complex<T>;

  /// Takes a batch if all its items have the same bin, and says whether it has.
  template <int Count, class In, class Bins, class Values>
  KOKKOS_FORCEINLINE_FUNCTION bool add_run(In& intake, const Bins& bins,
                                           const Values& values) const {
    if (bins[0] != bins[Count - 1]) [[likely]]
      return false;
    int others = 0;
    for (int j = 0; j < Count; ++j) others += bins[j] == bins[0] ? 0 : 1;
    return others == 0 && intake.template add_run<Count>(bin_integer(bins[0]), [&](int j) {
      return taken_by<T, Op>(values[j]);
    });
  }

  template <class In, class Bin, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(In& intake, index_t /*index*/, Bin key, bool /*none*/,
                                              const Value& value) const {
    const auto bin = bin_integer(key);
    if constexpr (is_complex<T>) {
      intake.add(bin, 0, taken_by<T, Op>(value), is_reported<Skips>(bin));
    } else {
      intake.add_to_bin(bin, taken_by<T, Op>(value), is_reported<Skips>(bin));
    }
  }
};

template <class Exec, Source Bins>
void check_bins(const Call<Exec>& call, const Bins& bins) {
  static_assert(BinNumber<item_t<Bins>>, "winnow: bins must be integers or enums");
  call.check_source(bins);
}

}  // namespace winnow::detail
