// Every public call at each power of ten, in each of its forms, on the data of a particle code.
#pragma once

#include "../cub_peers.hpp"
#include "../data.hpp"

#include <winnow/core/computed.hpp>
#include <winnow/detail/base/scratch_pool.hpp>

namespace perf::scaling {

inline constexpr Index columns = 777;
inline constexpr std::size_t most_costly_items = on_gpu ? 200'000'000 : 200'000;

/// Seven waves with noise, between 0 and 1, so that hits and winners come in clusters.
Vector<float> make_field(Index n);

/// The cells of particles that were sorted, and have since drifted by up to 50 cells.
Vector<int> make_cells(Index n, Index n_cells);

/// The offsets of segments whose lengths vary from 0 to 80.
Vector<int> make_offsets(Index n);

/// The items as rows of `columns`, in the back end's default layout.
inline Kokkos::View<float**> as_matrix(const Vector<float>& items) {
  return Kokkos::View<float**>(items.data(), items.size() / columns, columns);
}

template <class T>
auto loaded(const Vector<T>& items) {
  return winnow::computed(std::ssize(items), Load<T>{items.data()});
}

inline auto policy_of(const Kokkos::View<float**>& matrix) {
  using Policy = Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>, Kokkos::IndexType<Index>>;
  return Policy({0, 0}, {matrix.extent_int(0), matrix.extent_int(1)});
}

inline auto loaded(const Kokkos::View<float**>& matrix) {
  return winnow::computed(policy_of(matrix), matrix);
}

/// Gives a View's items, each after 240 sines.
template <class View>
struct AfterWork {
  View items;

  template <class... Coordinates>
  KOKKOS_FUNCTION auto operator()(Coordinates... coordinates) const {
    return after_work(items(coordinates...));
  }

  template <class T>
  KOKKOS_FUNCTION static T after_work(T item) {
    double state = item;
    for (int step = 0; step < 240; ++step) state = sin(state + step);
    return state > 2 ? T{} : item;
  }
};

template <class T>
auto costly(const Vector<T>& items) {
  return winnow::computed(std::ssize(items), AfterWork<Vector<T>>{items});
}

inline auto costly(const Kokkos::View<float**>& matrix) {
  return winnow::computed(policy_of(matrix), AfterWork<Kokkos::View<float**>>{matrix});
}

/// Does the same work with a thread per item, and stores each item where it was.
template <class View>
const View& stored_by_hand(const View& items) {
  auto* data = items.data();
  Kokkos::parallel_for(
      Range(0, static_cast<Index>(items.size())),
      KOKKOS_LAMBDA(Index i) { data[i] = AfterWork<View>::after_work(data[i]); });
  return items;
}

/// A number that depends on the values in a contiguous View, and on their places.
template <class View>
double fingerprint(const View& view) {
  const auto* data = view.data();
  double sum = 0;
  Kokkos::parallel_reduce(
      Range(0, static_cast<Index>(view.size())),
      KOKKOS_LAMBDA(Index i, double& own) { own += static_cast<double>(data[i]) * uniform(i); },
      sum);
  return sum;
}

/// Times the forms of one call, which must all leave the same result.
class Forms {
 public:
  /// `call(sources...)` is the output form, and writes to `out`.
  template <class Out, class Call, class... Sources>
  Forms(Contest& contest, const Out& out, const Call& call, const Sources&... sources)
      : contest_(contest) {
    contest.reset_with([out] { Kokkos::deep_copy(out, 0); });
    contest.time(
        "winnow", [&] { call(sources...); }, [&] { return (expected_ = fingerprint(out)) != 0; });
    contest.record_scratch();
    if (sizeof...(sources) == 0) return;
    time("winnow computed", out, [&] { call(loaded(sources)...); });
    if (((sources.size() > most_costly_items) || ...)) return;
    time("winnow costly", out, [&] { call(costly(sources)...); });
    time("winnow stored by hand", out, [&] { call(stored_by_hand(sources)...); });
  }

  template <class Out>
  void time(const std::string& name, const Out& out, const Contest::Run& run) const {
    constexpr double tolerance = 1e-5;
    if (!run) return;
    contest_.time(name, run,
                  [&] { return std::abs(fingerprint(out) / expected_ - 1) < tolerance; });
  }

  /// `call()` returns what the output form writes to `out`.
  template <class Call>
  void time_returning(const Call& call) const {
    if constexpr (Kokkos::is_view<decltype(call())>::value) {
      decltype(call()) result;
      time("winnow returning", result, [&] { result = call(); });
    } else {
      contest_.time(
          "winnow returning", [&] { call(); },
          [&] { return static_cast<double>(call()) * uniform(0) == expected_; });
    }
  }

  /// For a peer whose result has another form. The rows of winnow_perf check it.
  void time_unlike(const std::string& name, const Contest::Run& run) const {
    if (run) contest_.time(name, run, [] { return true; });
  }

 private:
  Contest& contest_;
  double expected_ = 0;
};

/// Registers `row(contest, n)` for each size.
void add_sizes(const std::string& call, void (*row)(Contest&, Index));

void add_compact_sizes();
void add_select_sizes();
void add_accumulate_sizes();
void add_particle_sizes();

}  // namespace perf::scaling
