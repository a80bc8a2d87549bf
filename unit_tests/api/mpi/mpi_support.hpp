// Every rank draws the same whole input, keeps its own share, and checks against the whole.
// Tests use CHECK alone: a rank that left a test early would leave the others waiting.
#pragma once

#include "support.hpp"

#include <mpi.h>

#include <stdexcept>
#include <string>

namespace test {

// NOLINTNEXTLINE(misc-misplaced-const): Open MPI's handle is a pointer.
inline const MPI_Comm world = MPI_COMM_WORLD;

inline int rank_in(MPI_Comm comm = world) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

inline int ranks_in(MPI_Comm comm = world) {
  int ranks = 0;
  MPI_Comm_size(comm, &ranks);
  return ranks;
}

inline int last_rank() { return ranks_in() - 1; }

enum class Split {
  uneven,  ///< at seeded places
  gaps,    ///< likewise, but the odd ranks hold nothing
  at_end   ///< the last rank holds everything
};

inline constexpr Split splits[] = {Split::uneven, Split::gaps, Split::at_end};

/// This rank's items are those in [first, last).
struct Share {
  Index first;
  Index last;

  Share(std::size_t size, Split split, MPI_Comm comm = world) {
    const auto n = static_cast<Index>(size);
    const int ranks = ranks_in(comm);
    Indices cuts = random_items<Index>(ranks + 1, 0, split == Split::at_end ? 0 : n, size);
    std::sort(cuts.begin(), cuts.end());
    cuts.front() = 0;
    cuts.back() = n;
    for (int odd = 1; split == Split::gaps && odd < ranks; odd += 2) cuts[odd] = cuts[odd + 1];
    first = cuts[rank_in(comm)];
    last = cuts[rank_in(comm) + 1];
  }

  /// For a matrix, the share is of rows of `width` items.
  template <class T>
  std::vector<T> of(const std::vector<T>& all, Index width = 1) const {
    return {all.begin() + first * width, all.begin() + last * width};
  }
};

template <class Exec, class T>
Vector<T, Exec> own_view(const std::vector<T>& all, Split split, MPI_Comm comm = world) {
  return to_view<Exec>(Share(all.size(), split, comm).of(all));
}

template <class T>
bool same_bits(T left, T right) {
  return identical(std::vector{left}, std::vector{right});
}

/// The message of the Error that `call` throws.
template <class Error = std::invalid_argument, class Call>
std::string message_of(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

/// How a message starts when the call has failed on that rank.
inline std::string failed_on(int rank, const std::string& call) {
  return "winnow::mpi::" + call + " on rank " + std::to_string(rank) + ": ";
}

/// The collectives that this rank has called, and the bytes of their buffers.
struct Traffic {
  Index messages = 0;
  Index bytes = 0;

  bool operator==(const Traffic&) const = default;
};

inline Traffic traffic;

inline std::ostream& operator<<(std::ostream& out, const Traffic& counted) {
  return out << counted.messages << " messages of " << counted.bytes << " bytes";
}

template <class Call>
Traffic traffic_of(const Call& call) {
  traffic = {};
  call();
  return traffic;
}

/// The traffic that docs/architecture.md states: agreements, and exchanges of so many bytes in all.
inline Traffic stated(Index agreements, Index exchanges, Index bytes) {
  constexpr Index agreement_bytes = 144;
  return {agreements + exchanges, agreements * agreement_bytes + bytes};
}

}  // namespace test
