// The start of every public function: its profiling region and the checks of its arguments.
#pragma once

#include <winnow/detail/source/source.hpp>
#include <winnow/detail/source/thresholds.hpp>

namespace winnow::detail {

/// Its larger members stay out of line, which spares each call's compile a copy of them.
template <class Exec>
class Call {
 public:
  WINNOW_DO_NOT_INLINE explicit Call(const char* name) : name_(name) {
    Kokkos::Profiling::pushRegion(name);
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { Kokkos::Profiling::popRegion(); }

  const char* name() const { return name_; }

  /// The label of a View that the call returns.
  WINNOW_DO_NOT_INLINE std::string label(const char* part) const {
    return std::string(name_) + "::" + part;
  }

  [[noreturn]] void refuse(const std::string& problem) const {
    throw_invalid_argument(name_, problem);
  }

  /// Returns the number of items.
  template <Source S>
  index_t check_source(const S& source) const {
    static_assert(can_reach<Exec, S>,
                  "winnow: the execution space cannot reach the memory of this source");
    require_in_range(name_, "the number of items", size_of(source), most_items);
    return size_of(source);
  }

  /// Checks a View of rank Rank that the call writes, and that it overlaps none of `others`.
  template <int Rank, AnyView View, class... Others>
  void check_output(const View& view, const Others&... others) const {
    static_assert(can_reach<Exec, View>,
                  "winnow: the execution space cannot reach the memory of this output View");
    static_assert(!std::is_const_v<typename View::value_type>,
                  "winnow: an output View must not be const");
    static_assert(view_rank<View> == Rank || Rank != 0,
                  "winnow: a count or other single result needs a View of rank 0");
    static_assert(view_rank<View> == Rank || Rank == 0,
                  "winnow: this output View has the wrong rank");
    if (Rank == 0 && view.data() == nullptr) refuse("a rank-0 output View is not allocated");
    (check_apart(view, others), ...);
  }

  /// As `check_output`, for a View of indices or counts that must hold `largest`.
  template <int Rank, AnyView View, class... Others>
  void check_index_output(const View& view, index_t largest, const Others&... others) const {
    static_assert(IndexNumber<item_t<View>>,
                  "winnow: indices and counts need a View of an integer type");
    check_output<Rank>(view, others...);
    check_fits(view, max(largest, 0));
  }

  template <AnyView View>
  WINNOW_DO_NOT_INLINE void check_fits(const View& view, index_t number) const {
    using T = item_t<View>;
    if (compare_exactly<Relation::at_least>(number, lowest<T>) &&
        compare_exactly<Relation::at_most>(number, highest<T>))
      return;
    refuse(describe(view) + " holds numbers from " + std::to_string(lowest<T>) + " to " +
           std::to_string(highest<T>) + ", but the call may write " + std::to_string(number));
  }

  template <Source Output, Source Other>
  WINNOW_DO_NOT_INLINE void check_apart(const Output& output, const Other& other) const {
    if (may_overlap(footprint_of(output), footprint_of(other))) {
      refuse("the output, " + describe(output) + ", overlaps " + describe(other));
    }
  }

  template <Source Left, Source Right>
  void check_same_shape(const Left& left, const Right& right) const {
    static_assert(rank_of<Left> == rank_of<Right>, "winnow: these arguments need the same rank");
    for (int d = 0; d < rank_of<Left>; ++d) {
      check_extent(right, d, shape_of(left)[d], [&] { return "as in " + describe(left); });
    }
  }

  /// For an output of rank 1 with an entry for each of the n items of `source`, and perhaps more.
  template <Source Output, Source S>
  void check_room(const Output& output, index_t n, const S& source) const {
    if (size_of(output) >= n) return;
    refuse(describe(output) + " has " + std::to_string(size_of(output)) +
           " entries, but needs one for each of the " + std::to_string(n) + " items of " +
           describe(source));
  }

  /// `reason()` gives the words that say why a View needs at least so many rows.
  template <AnyView View, class Reason>
  void check_rows(const View& view, index_t least, const Reason& reason) const {
    const index_t rows = shape_of(view)[0];
    if (rows >= least) return;
    refuse("extent 0 of " + describe(view) + " is " + std::to_string(rows) +
           ", but must be at least " + std::to_string(least) + ", " + reason());
  }

  /// `reason()` gives the words that say why the extent must be `wanted`.
  template <Source S, class Reason>
  void check_extent(const S& argument, int dimension, index_t wanted, const Reason& reason) const {
    const index_t extent = shape_of(argument)[dimension];
    if (extent == wanted) return;
    refuse("extent " + std::to_string(dimension) + " of " + describe(argument) + " is " +
           std::to_string(extent) + ", but must be " + std::to_string(wanted) + ", " + reason());
  }

 private:
  const char* name_;
  SteadyStreams steady_streams_;
};

}  // namespace winnow::detail
