// Exact sums over all ranks. Each rank splits its unrounded sums into integer parts, MPI adds the
// parts that any rank uses, and each rank rounds the same totals.
#pragma once

#include <winnow/detail/accumulate/exactly.hpp>
#include <winnow/detail/mpi/collective.hpp>

#include <optional>

namespace winnow::detail {

/// A choice of the parts of a LongSum. Each has a plane, which is an array with a word per place.
struct PartPlanes {
  int count = 0;
  std::uint8_t part_in[LongSum::part_count] = {};
  std::uint8_t plane_of[LongSum::part_count] = {};

  template <class IsChosen>
  static PartPlanes where(const IsChosen& is_chosen) {
    PartPlanes planes;
    for (int part = 0; part < LongSum::part_count; ++part) {
      if (!is_chosen(part)) continue;
      planes.part_in[planes.count] = static_cast<std::uint8_t>(part);
      planes.plane_of[part] = static_cast<std::uint8_t>(planes.count++);
    }
    return planes;
  }
};

/// One rank's sums for `count` places from `first` on.
struct OwnParts {
  PartPlanes planes;
  index_t first = 0;
  index_t count = 0;
  std::int32_t* words = nullptr;

  KOKKOS_FUNCTION std::int32_t& at(int part, index_t place) const {
    return words[planes.plane_of[part] * count + place - first];
  }
};

/// Keeps the sums that `own` has room for, and notes the parts that any sum uses.
struct SplitSums {
  OwnParts own;
  std::uint32_t* used;

  KOKKOS_FUNCTION void operator()(index_t place, const LongSum& sum) const {
    sum.for_each_part([&](int part, std::int32_t amount) {
      if (load_relaxed(used + part) == 0) store_relaxed(used + part, 1U);
      if (is_below(place - own.first, own.count)) own.at(part, place) = amount;
    });
  }
};

/// The planes of `count` places from `first` on, as they travel.
struct SentParts {
  PartPlanes planes;
  index_t first;
  index_t count;
};

struct PackParts {
  OwnParts own;
  SentParts sent;

  KOKKOS_FUNCTION std::int64_t operator()(index_t word) const {
    return own.at(sent.planes.part_in[word / sent.count], sent.first + word % sent.count);
  }
};

template <class T>
struct RoundParts {
  SentParts sent;
  const std::int64_t* words;
  RoundInto<T> round;

  KOKKOS_FUNCTION void operator()(index_t at) const {
    LongSum sum;
    for (int plane = 0; plane < sent.planes.count; ++plane) {
      sum.add_part(sent.planes.part_in[plane], words[plane * sent.count + at]);
    }
    round(sent.first + at, sum);
  }
};

template <class Exec>
PartPlanes parts_used_anywhere(Ranks& ranks, const Exec& exec, const std::uint32_t* used) {
  const Stage<std::uint32_t, Exec> users(exec, LongSum::part_count);
  users.fill(LongSum::part_count, FlatSource<std::uint32_t>{used, LongSum::part_count});
  users.sum(ranks, LongSum::part_count);
  return PartPlanes::where([&](int part) { return users.data()[part] != 0; });
}

/// Adds the given planes of all ranks, and enqueues their rounding into the target.
template <class Exec, class T>
void round_parts_of_all(Ranks& ranks, const Exec& exec, const OwnParts& own,
                        const PartPlanes& planes, const Target<T>& target) {
  if (planes.count == 0) return;
  const index_t each = min(own.count, most_staged / planes.count);
  const Stage<std::int64_t, Exec> stage(exec, each * planes.count);
  for (index_t done = 0; done < own.count; done += each) {
    const SentParts sent{planes, own.first + done, min(each, own.count - done)};
    stage.fill(sent.count * planes.count, PackParts{own, sent});
    stage.sum(ranks, sent.count * planes.count);
    launch_range(exec, "winnow::mpi::round", sent.count,
                 RoundParts<T>{sent, stage.data(), {target}});
  }
}

/// `sum_own(finish)` enqueues this rank's unrounded sums. With few places it runs once, and all
/// parts are kept. With more, a first run finds the parts in use, and each further one keeps those
/// for as many places as fit.
template <class Exec, class T, class SumOwn>
void add_exact_totals(Ranks& ranks, const Exec& exec, const Target<T>& target,
                      const SumOwn& sum_own) {
  constexpr index_t least_words = index_t{1} << 23;
  constexpr index_t words_per_place = 8;
  const index_t places = target.size();
  const index_t budget = max(least_words, places * words_per_place);
  const Scratch<std::uint32_t, Exec> used(exec, LongSum::part_count);
  clear_words(exec, used.data(), LongSum::part_count);

  std::optional<PartPlanes> sent;
  if (target.resolution != 0) {
    // A second run would count the values that do not fit again.
    sent = PartPlanes::where(
        [](int part) { return is_below(part - FixedSum::first_part, FixedSum::part_count); });
  } else if (places * LongSum::part_count > budget) {
    sum_own(SplitSums{{}, used.data()});
    sent = parts_used_anywhere(ranks, exec, used.data());
    if (sent->count == 0) return;
  }
  const PartPlanes kept = sent.value_or(PartPlanes::where([](int /*part*/) { return true; }));
  const index_t each = min(places, budget / kept.count);
  const Scratch<std::int32_t, Exec> words(exec, each * kept.count);
  index_t first = 0;
  // A target without places needs its one run too, which counts the bad bins.
  do {
    const OwnParts own{kept, first, min(each, places - first), words.data()};
    clear_words(exec, reinterpret_cast<std::uint32_t*>(own.words), own.count * kept.count);
    sum_own(SplitSums{own, used.data()});
    if (!sent) sent = parts_used_anywhere(ranks, exec, used.data());
    round_parts_of_all(ranks, exec, own, *sent, target);
    first += each;
  } while (first < places);
}

}  // namespace winnow::detail
