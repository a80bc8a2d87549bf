// Takes one thread's values by bin: counts those out of range, and turns the others into slots.
#pragma once

#include <winnow/accumulate/engine/funnel.hpp>
#include <winnow/accumulate/engine/target.hpp>

namespace winnow::detail {

/// The places of the target that one launch accumulates, when the totals of all would be too many.
struct Section {
  index_t first;
  index_t count;
  std::uint64_t blocks;  ///< of an exact sum: those that have slots, `count` each
};

struct Sections {
  index_t places;
  index_t slots;  ///< in the totals
  std::uint64_t known_blocks = 1;
  const std::uint64_t* found_blocks = nullptr;  ///< if an earlier kernel has found those in use

  /// Sections past the last have no places.
  KOKKOS_FORCEINLINE_FUNCTION Section operator[](index_t number) const {
    const std::uint64_t blocks = found_blocks == nullptr ? known_blocks : *found_blocks;
    const index_t each = blocks <= 1 ? slots : slots / Blocks::place_among(blocks, Blocks::count);
    return {number * each, clamp(places - number * each, 0, each), blocks};
  }
};

/// The checks and the arithmetic that all intakes share. `Derived::put(holds, place, real)` takes
/// what is left.
template <class Derived>
class BinChecks {
 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit BinChecks(const Layout& layout) : layout_(layout) {}

  /// For a real target of rank 1, whose bins are its places.
  template <class Bin, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(Bin bin, const Value& value) {
    const bool holds = exists(bin, layout_.bins);
    if (!holds) [[unlikely]]
      note_stray(bin);
    self().put(holds, to_place(bin), value);
  }

  /// For any target. A whole row that is out of range is reported by its column 0 alone.
  template <class Bin, class Column, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(Bin bin, Column column, const Value& value,
                                       bool reports = true) {
    const bool holds = exists(bin, layout_.bins) && exists(column, layout_.columns);
    if (!holds && reports) [[unlikely]]
      note_stray(exists(bin, layout_.bins) ? static_cast<index_t>(column)
                                           : static_cast<index_t>(bin));
    const index_t place =
        holds ? to_place(bin) * layout_.bin_step + to_place(column) * layout_.column_step : 0;
    if constexpr (is_complex<Value>) {
      self().put(holds, place, value.real());
      self().put(holds, place + 1, value.imag());
    } else {
      self().put(holds, place, value);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION const Strays& strays() const { return strays_; }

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
  KOKKOS_FORCEINLINE_FUNCTION void note_stray(Bin bin) {
    strays_ = {strays_.count + 1, static_cast<index_t>(bin)};
  }

  const Layout layout_;
  Strays strays_;
};

template <class Rule>
class Intake : public BinChecks<Intake<Rule>> {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Intake(const Layout& layout, const Section& section, bool whole,
                                     Funnel<Rule>& funnel)
      : BinChecks<Intake>(layout), section_(section), whole_(whole), funnel_(funnel) {}

  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION void put(bool holds, index_t place, Real value) {
    if (!whole_) {
      place -= section_.first;
      holds = holds && is_below(place, section_.count);
    }
    if constexpr (std::same_as<Rule, ExactRule>) {
      for (int which = 0; which < term_count<Real>; ++which) {
        const Term term = term_of(value, which);
        const int plane = section_.blocks == Blocks::all
                              ? term.block
                              : Blocks::place_among(section_.blocks, term.block);
        const auto slot = static_cast<std::uint32_t>(plane * section_.count + place);
        funnel_.add(holds && !Rule::is_identity(term.wide), slot, term.wide);
      }
    } else {
      funnel_.add(holds, place, static_cast<typename Rule::Partial>(value));
    }
  }

 private:
  const Section section_;
  bool whole_;  ///< the section is the whole target
  Funnel<Rule>& funnel_;
};

}  // namespace winnow::detail
