// The ranks of one collective call: how they agree that all is well, and what they exchange.
#pragma once

#include <winnow/detail/base/numbers.hpp>

#include <mpi.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace winnow::detail {

/// Folds a word into a code by which ranks compare what they hold.
constexpr std::uint64_t fold_code(std::uint64_t code, std::uint64_t word) {
  const std::uint64_t product = (code + word + 1) * golden_long;
  return product ^ (product >> 32U);
}

/// A rank that fails goes straight to the next agreement, and the others learn of it there. So
/// nothing may throw between an agreement and the exchanges that follow it, or after the last.
class Ranks {
 public:
  static constexpr int most_terms = 4;

  /// Throws on this rank alone if MPI is not running, or `comm` is null or an intercommunicator.
  Ranks(const char* call, MPI_Comm comm);

  /// The next agreement refuses a number that differs between the ranks.
  void expect_same(const char* what, std::int64_t number);

  /// Likewise for a code, which would mean nothing in the message.
  void expect_same_code(const char* what, std::uint64_t code);

  /// Returns the sum of all ranks' counts. Throws on all ranks if one has failed or a term differs.
  std::int64_t agree(std::int64_t count = 0);

  /// In a handler: throws, here and in the others' next agreement, the lowest rank's exception.
  [[noreturn]] void share_failure();

  /// Replaces each number by its sum over the lower ranks.
  void sum_before(std::int64_t* numbers, int count);
  std::int64_t sum_before(std::int64_t number);

  /// Replace each number by its sum over all ranks, with the same bits on each. Integers wrap.
  void sum(std::uint32_t* numbers, int count);
  void sum(std::uint64_t* numbers, int count);
  void sum(double* numbers, int count);

  /// Replaces a record of whole 64-bit words by that of all ranks. `merge` must be commutative and
  /// associative, and gets its records from `merge_records`.
  void combine(void* record, std::size_t bytes, MPI_User_function* merge);

 private:
  struct Term {
    const char* what = "";
    std::int64_t number = 0;
    bool is_code = true;
  };
  struct Ballot;
  struct Failure;

  Ballot vote(std::int64_t count, bool has_failed);
  [[noreturn]] void throw_failure_of(int rank, Failure failure);
  void check(int status);

  const char* call_;
  MPI_Comm comm_;
  int rank_ = 0;
  std::array<Term, most_terms> terms_;
  int term_count_ = 0;
  bool has_ended_ = false;  ///< by an exception after which no rank is waiting
};

/// The MPI operation that calls `Merge(from, into, n)` for records of n Ts.
template <class T, void (*Merge)(const T*, T*, std::int64_t)>
void merge_records(void* from, void* into, int* records, MPI_Datatype* record) {
  int bytes = 0;
  MPI_Type_size(*record, &bytes);
  const auto n = static_cast<std::int64_t>(bytes / sizeof(T));
  for (int at = 0; at < *records; ++at) {
    Merge(static_cast<const T*>(from) + at * n, static_cast<T*>(into) + at * n, n);
  }
}

}  // namespace winnow::detail
