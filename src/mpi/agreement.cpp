// How the ranks of a call learn that one has failed, or that their arguments differ.
#include <winnow/detail/base/errors.hpp>
#include <winnow/detail/mpi/ranks.hpp>

#include <algorithm>
#include <limits>
#include <memory>
#include <new>
#include <stdexcept>
#include <string_view>
#include <tuple>

namespace winnow::detail {
namespace {

constexpr std::int64_t no_rank = std::numeric_limits<std::int64_t>::max();

/// A term's number, and the lowest rank that has it.
struct Held {
  std::int64_t number;
  std::int64_t rank;
};

/// A `std::bad_alloc` that can name a rank.
class OutOfMemory : public std::bad_alloc {
 public:
  explicit OutOfMemory(const std::string& message)
      : message_(std::make_shared<std::string>(message)) {}
  const char* what() const noexcept override { return message_->c_str(); }

 private:
  std::shared_ptr<std::string> message_;  ///< so that copying never throws
};

std::uint64_t code_of(std::string_view text) {
  std::uint64_t code = 0;
  for (const char letter : text) code = fold_code(code, static_cast<unsigned char>(letter));
  return code;
}

bool is_running() {
  int has_started = 0;
  int has_ended = 0;
  MPI_Initialized(&has_started);
  MPI_Finalized(&has_ended);
  return has_started != 0 && has_ended == 0;
}

}  // namespace

struct Ranks::Ballot {
  std::int64_t count;
  std::int64_t first_failed;
  Held least[most_terms];
  Held most[most_terms];

  static void merge(const Ballot* from, Ballot* into, std::int64_t /*one*/) {
    into->count += from->count;
    into->first_failed = std::min(into->first_failed, from->first_failed);
    for (int term = 0; term < most_terms; ++term) {
      const Held low = from->least[term];
      const Held high = from->most[term];
      Held& least = into->least[term];
      Held& most = into->most[term];
      if (std::tie(low.number, low.rank) < std::tie(least.number, least.rank)) least = low;
      if (std::tie(most.number, high.rank) < std::tie(high.number, most.rank)) most = high;
    }
  }
};

/// An exception as it travels. It needs no allocation, which may be what failed.
struct Ranks::Failure {
  enum class Kind {
    invalid_argument,
    out_of_range,
    length_error,
    overflow_error,
    bad_alloc,
    other
  };

  Kind kind = Kind::other;
  char message[1020] = {};

  /// In a handler.
  static Failure caught() {
    try {
      throw;
    } catch (const std::invalid_argument& error) {
      return of(Kind::invalid_argument, error.what());
    } catch (const std::out_of_range& error) {
      return of(Kind::out_of_range, error.what());
    } catch (const std::length_error& error) {
      return of(Kind::length_error, error.what());
    } catch (const std::overflow_error& error) {
      return of(Kind::overflow_error, error.what());
    } catch (const std::bad_alloc& error) {
      return of(Kind::bad_alloc, error.what());
    } catch (const std::exception& error) {
      return of(Kind::other, error.what());
    } catch (...) {
      return of(Kind::other, "an exception that is no std::exception");
    }
  }

  static Failure of(Kind kind, std::string_view what) {
    Failure failure{kind};
    what.copy(failure.message, sizeof(failure.message) - 1);
    return failure;
  }
};

Ranks::Ranks(const char* call, MPI_Comm comm) : call_(call), comm_(comm) {
  if (!is_running()) {
    throw std::logic_error(std::string(call) + ": call it between MPI_Init and MPI_Finalize");
  }
  if (comm == MPI_COMM_NULL) throw_invalid_argument(call, "the communicator is MPI_COMM_NULL");
  int is_inter = 0;
  check(MPI_Comm_test_inter(comm, &is_inter));
  if (is_inter != 0) throw_invalid_argument(call, "the communicator is an intercommunicator");
  check(MPI_Comm_rank(comm, &rank_));
  expect_same_code("the function called", code_of(call));
}

void Ranks::expect_same(const char* what, std::int64_t number) {
  terms_.at(term_count_++) = {what, number, false};
}

void Ranks::expect_same_code(const char* what, std::uint64_t code) {
  terms_.at(term_count_++) = {what, static_cast<std::int64_t>(code), true};
}

std::int64_t Ranks::agree(std::int64_t count) {
  const Ballot all = vote(count, false);
  if (all.first_failed != no_rank) throw_failure_of(static_cast<int>(all.first_failed), {});
  for (int term = 0; term < term_count_; ++term) {
    if (all.least[term].number == all.most[term].number) continue;
    has_ended_ = true;
    const auto [lower, higher] =
        std::minmax(all.least[term], all.most[term],
                    [](const Held& left, const Held& right) { return left.rank < right.rank; });
    const auto describe = [&](const Held& held) {
      const std::string rank = "rank " + std::to_string(held.rank);
      return terms_[term].is_code ? rank : std::to_string(held.number) + " on " + rank;
    };
    throw_invalid_argument(call_, std::string(terms_[term].what) + " differs between " +
                                      describe(lower) + " and " + describe(higher));
  }
  return all.count;
}

void Ranks::share_failure() {
  if (has_ended_) throw;
  const Failure own = Failure::caught();
  throw_failure_of(static_cast<int>(vote(0, true).first_failed), own);
}

Ranks::Ballot Ranks::vote(std::int64_t count, bool has_failed) {
  Ballot ballot{count, has_failed ? rank_ : no_rank, {}, {}};
  for (int term = 0; term < most_terms; ++term) {
    ballot.least[term] = ballot.most[term] = {terms_[term].number, rank_};
  }
  combine(&ballot, sizeof(ballot), merge_records<Ballot, Ballot::merge>);
  return ballot;
}

void Ranks::throw_failure_of(int rank, Failure failure) {
  check(MPI_Bcast(&failure, sizeof(failure), MPI_BYTE, rank, comm_));
  has_ended_ = true;
  std::string problem = failure.message;
  const std::string own_name = std::string(call_) + ": ";
  if (problem.starts_with(own_name)) problem.erase(0, own_name.size());
  const std::string message =
      std::string(call_) + " on rank " + std::to_string(rank) + ": " + problem;
  if (failure.kind == Failure::Kind::invalid_argument) throw std::invalid_argument(message);
  if (failure.kind == Failure::Kind::out_of_range) throw std::out_of_range(message);
  if (failure.kind == Failure::Kind::length_error) throw std::length_error(message);
  if (failure.kind == Failure::Kind::overflow_error) throw std::overflow_error(message);
  if (failure.kind == Failure::Kind::bad_alloc) throw OutOfMemory(message);
  throw std::runtime_error(message);
}

}  // namespace winnow::detail
