// Takes one thread's values by bin: counts those out of range, and turns the others into slots.
#pragma once

#include <winnow/detail/accumulate/destination.hpp>

namespace winnow::detail {

/// The checks and the arithmetic that all intakes share. `Derived::put(holds, place, real)` takes
/// what is left.
template <class Derived>
class BinChecks {
 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit BinChecks(const TargetLayout& layout) : layout_(layout) {}

  /// For a real target of rank 1, whose bins are its places.
  template <class Bin, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add_to_bin(Bin bin, const Value& value, bool reports = true) {
    const bool is_valid = exists(bin, layout_.bins);
    if (!is_valid && reports) [[unlikely]]
      note_bad_bin(bin);
    self().put(is_valid, to_place(bin), value);
  }

  /// For any target. A whole row that is out of range is reported by its column 0 alone.
  template <class Bin, class Column, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(Bin bin, Column column, const Value& value,
                                       bool reports = true) {
    const bool is_valid = exists(bin, layout_.bins) && exists(column, layout_.columns);
    if (!is_valid && reports) [[unlikely]]
      exists(bin, layout_.bins) ? note_bad_bin(column) : note_bad_bin(bin);
    const index_t place =
        is_valid ? to_place(bin) * layout_.bin_step + to_place(column) * layout_.column_step : 0;
    if constexpr (is_complex<Value>) {
      self().put(is_valid, place, value.real());
      self().put(is_valid, place + 1, value.imag());
    } else {
      self().put(is_valid, place, value);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION const BadBins& bad_bins() const { return bad_bins_; }

 protected:
  template <class Bin>
  KOKKOS_FORCEINLINE_FUNCTION bool has_bin(Bin bin) const {
    return exists(bin, layout_.bins);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Derived& self() { return static_cast<Derived&>(*this); }

  /// A GPU compares 32 bits in half the time of 64.
  template <class Bin>
  KOKKOS_FORCEINLINE_FUNCTION static bool exists(Bin bin, index_t count) {
    if constexpr (std::same_as<Bin, int>) {
      return static_cast<unsigned>(bin) <
             static_cast<unsigned>(min(count, index_t{highest<int>} + 1));
    } else {
      return is_below(static_cast<index_t>(bin), count);
    }
  }

  /// For a bin that exists, and so needs no sign.
  template <class Bin>
  KOKKOS_FORCEINLINE_FUNCTION static index_t to_place(Bin bin) {
    return static_cast<index_t>(static_cast<bits_t<Bin>>(bin));
  }

  template <class Bin>
  KOKKOS_FORCEINLINE_FUNCTION void note_bad_bin(Bin bin) {
    bad_bins_ = BadBins::like(bin, bad_bins_.count + 1);
  }

  const TargetLayout layout_;
  BadBins bad_bins_;
};

template <class Funnel>
concept IsSerialFunnel = Funnel::is_serial;

/// With AllNear it takes all places, which fit a window, and else those of its section. Terms turns
/// the values of an exact or fixed-point sum into integers.
template <bool AllNear, class Funnel, class Terms>
class Intake : public BinChecks<Intake<AllNear, Funnel, Terms>> {
  using Rule = typename Funnel::Rule;

 public:
  /// Whether the first value of a batch decides the way of the others.
  static constexpr bool watches_first = requires(Funnel & funnel) { funnel.is_calm(); };

  /// Whether a batch of one bin should be combined first. On a CPU, each floating-point operation
  /// on a cell would wait for the one before. Row: host-data-add-4096-equal.
  static constexpr bool takes_runs =
      IsSerialFunnel<Funnel> && std::floating_point<typename Rule::Partial>;

  KOKKOS_FORCEINLINE_FUNCTION Intake(const TargetLayout& layout, const Section& section,
                                     const Terms& terms, Funnel& funnel)
      : BinChecks<Intake>(layout), section_(section), terms_(terms), funnel_(funnel) {}

  KOKKOS_FORCEINLINE_FUNCTION Funnel& funnel() const { return funnel_; }

  /// Adds `value(j)` for each j below Count, if the bin exists, and says whether it has.
  template <int Count, class Bin, class ValueAt>
  KOKKOS_FORCEINLINE_FUNCTION bool add_run(Bin bin, const ValueAt& value) {
    if (!this->has_bin(bin)) return false;
    typename Rule::Partial partials[Count];
    for (int j = 0; j < Count; ++j) partials[j] = static_cast<typename Rule::Partial>(value(j));
    for (int half = Count / 2; half > 0; half /= 2) {
      for (int j = 0; j < half; ++j) partials[j] = Rule::combine(partials[j], partials[half + j]);
    }
    this->add_to_bin(bin, partials[0]);
    return true;
  }

  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION void put(bool is_valid, index_t place, Real value) {
    if constexpr (!AllNear) {
      place = static_cast<index_t>(static_cast<std::uint64_t>(place) - section_.first);
      is_valid = is_valid && is_below(place, section_.count);
    }
    if constexpr (std::same_as<Rule, ExactRule>) {
      for (int which = 0; which < Terms::template count<Real>; ++which) {
        const Term term = terms_(value, which, is_valid);
        auto slot = static_cast<Slot>(place);
        if (term.block != 0) [[unlikely]]
          slot +=
              Blocks::place_among(section_.blocks, term.block) * static_cast<Slot>(section_.count);
        funnel_.add(is_valid && !Rule::is_identity(term.wide), slot, term.wide);
      }
    } else {
      funnel_.add(is_valid, static_cast<Slot>(place), static_cast<typename Rule::Partial>(value));
    }
  }

 private:
  const Section section_;
  const Terms terms_;
  Funnel& funnel_;
};

/// A producer that can contribute its items one by one.
template <class Producer>
concept FeedsItems = Producer::feeds_items;

}  // namespace winnow::detail
