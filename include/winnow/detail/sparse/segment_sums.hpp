// Sums each segment, with the same bits on every back end. A thread takes a short segment, and the
// long ones are accumulated exactly.
#pragma once

#include <winnow/detail/accumulate/engine.hpp>
#include <winnow/detail/sparse/segment_map.hpp>

namespace winnow::detail::crs {

template <class T>
concept Summable = Number<real_t<T>> && !std::same_as<T, bool>;

/// How a short segment is summed.
enum class Summation { in_order, exact, fixed };

template <class Value>
struct Terms {
  const Value* values;
  const std::uint32_t* left_out = nullptr;  ///< a mask of the values that count as zero
  double resolution = 0;                    ///< of a fixed-point sum

  KOKKOS_FORCEINLINE_FUNCTION Value operator()(index_t item) const {
    if (left_out != nullptr && MaskItems{left_out}({{item}})) return Value{};
    return values[item];
  }
};

/// The sum of `term(item)` over a range. What does not fit a repeatable one is noted.
template <Summation How, Number Real, class TermAt>
KOKKOS_FUNCTION Real sum_of(Range range, const TermAt& term, [[maybe_unused]] Overflows overflows,
                            [[maybe_unused]] double resolution) {
  if constexpr (How == Summation::fixed) {
    const FixedTerms fixed{1 / resolution, overflows};
    FixedSum sum;
    for (index_t item = range.first; item < range.last; ++item) sum.add(fixed.units_of(term(item)));
    Real result{};
    sum.add_into(result, resolution, overflows);
    return result;
  } else if constexpr (How == Summation::exact) {
    LongSum sum;
    for (index_t item = range.first; item < range.last; ++item) sum.add(term(item));
    Real result;
    sum.store(result, overflows);
    return result;
  } else {
    using Total = std::conditional_t<std::integral<Real>, std::uint64_t, double>;
    Total sum = range.first < range.last ? convert<Total>(term(range.first)) : Total{0};
    for (index_t item = range.first + 1; item < range.last; ++item) {
      sum += convert<Total>(term(item));
    }
    return convert<Real>(sum);
  }
}

template <Summation How, class Offset, class Value>
struct SumShortSegment {
  using Real = real_t<Value>;

  Spans<Offset> spans;
  Terms<Value> terms;
  Value* sums;
  bool* any_long;
  Overflows overflows;

  KOKKOS_FUNCTION void operator()(index_t segment) const {
    const Range range = spans[segment];
    if (is_long(range)) {
      store_relaxed(any_long, true);
    } else if (range.last == range.first + 1 && How != Summation::fixed) {
      sums[segment] = terms(range.first);
    } else if constexpr (is_complex<Value>) {
      sums[segment] = Value(
          sum_of<How, Real>(
              range, [&](index_t i) { return terms(i).real(); }, overflows, terms.resolution),
          sum_of<How, Real>(
              range, [&](index_t i) { return terms(i).imag(); }, overflows, terms.resolution));
    } else {
      sums[segment] = sum_of<How, Real>(range, terms, overflows, terms.resolution);
    }
  }
};

template <class Offset, class Value>
struct ListLongTerms {
  static constexpr int fetches_in_flight = 1;

  SegmentMap<Offset> map;
  Terms<Value> terms;
  Entries<index_t, Value> bins_and_terms;

  KOKKOS_FORCEINLINE_FUNCTION static index_t capacity() { return most_items; }
  KOKKOS_FORCEINLINE_FUNCTION static index_t fetch(index_t item) { return item; }
  KOKKOS_FORCEINLINE_FUNCTION void store(index_t slot, index_t item) const {
    bins_and_terms.store(slot, {long_number(map.around(item).first), terms(item)});
  }
};

template <class Offset, class Value>
struct StoreLongSum {
  Spans<Offset> spans;
  const Value* totals;
  Value* sums;

  KOKKOS_FUNCTION void operator()(index_t segment) const {
    const Range range = spans[segment];
    if (is_long(range)) sums[segment] = totals[long_number(range.first)];
  }
};

template <Summation How, class Exec, class Offset, class Value>
void sum_long_segments(const Exec& exec, const Spans<Offset>& spans, const Terms<Value>& terms,
                       Value* sums, const ErrorReport& report) {
  // A plain sum of integers is the same in every order.
  using Op = std::conditional_t<
      How == Summation::fixed, FixedPoint,
      std::conditional_t<std::integral<Value> && How != Summation::exact, Sum, Exact>>;
  const SegmentTable<Offset, Exec> table(exec, spans);
  const index_t n_bins = long_number(spans.items) + 1;
  const Scratch<Value, Exec> totals(exec, n_bins);
  launch_range(exec, "winnow::sparse::clear_totals", n_bins, Fill<Value>{totals.data(), Value{}});
  with_long_items(
      exec, table.map(), longest_short_segment, [&](const MarkedHits<Exec>& hits, index_t count) {
        const Scratch<index_t, Exec> bins(exec, count);
        const Scratch<Value, Exec> listed(exec, count);
        hits.emit(ListLongTerms<Offset, Value>{table.map(), terms, {bins.data(), listed.data()}});
        const auto producer = zip(ToBin<Value, Sum>{}, FlatSource<index_t>{bins.data(), count},
                                  Ones{}, FlatSource<Value>{listed.data(), count});
        accumulate_items<Op>(exec, producer,
                             target_of(view_of(totals, n_bins)).in_units_of(terms.resolution),
                             report);
      });
  launch_range(exec, "winnow::sparse::store_long_sums", spans.count,
               StoreLongSum<Offset, Value>{spans, totals.data(), sums});
  wait_for(exec);
}

/// Writes one sum per segment. Waits for `exec`. The report gets what does not fit.
template <Summation How, class Exec, class Offset, class Value>
void sum_segments(const Exec& exec, const Spans<Offset>& spans, const Terms<Value>& terms,
                  Value* sums, const ErrorReport& report = {}) {
  static_assert(Summable<Value>, "winnow::sparse: only real or complex numbers can be summed");
  const PresetReadback<bool, Exec> any_long(exec, false);
  with_overflows<std::integral<Value> || How == Summation::fixed>(
      exec, report, [&](Overflows overflows) {
        launch_range(
            exec, "winnow::sparse::sum_short_segments", spans.count,
            SumShortSegment<How, Offset, Value>{spans, terms, sums, any_long.data(), overflows});
        report_overflows(exec, overflows, report);
      });
  if (any_long.wait()) sum_long_segments<How>(exec, spans, terms, sums, report);
}

}  // namespace winnow::detail::crs
