// Compaction and selection over all ranks give the serial result for the concatenated input.
#include "mpi_support.hpp"
#include "quantiles_support.hpp"
#include "sums_support.hpp"

#include <winnow/mpi.hpp>

#include <bit>
#include <thread>

namespace test {

namespace mpi = winnow::mpi;

/// Many ties, both zeros, both infinities, and NaNs that differ in sign and payload.
std::vector<double> awkward_items(Index n) {
  auto items = random_items<double>(n, -20, 24);
  for (Index i = 0; i < n; ++i) {
    const double sign = i % 3 == 0 ? -1 : 1;
    if (items[i] == 24) items[i] = sign * std::bit_cast<double>(0x7FF8000000000000 + i);
    if (items[i] == 23) items[i] = sign * inf;
    if (items[i] == 0 || items[i] == 22) items[i] = sign * 0.0;
    if (items[i] < -10) items[i] /= static_cast<double>(i + 1);
  }
  return items;
}

template <class T, class Best>
void check_selection(const Best& best, const std::vector<T>& all, Index k, bool largest = false) {
  const Indices expected = serial_best(all, k, largest);
  CHECK(identical(to_vector(best.indices), expected));
  CHECK(identical(to_vector(best.values), gather(all, expected)));
}

SPACE_TEST("Global indices pass 2^32") {
  if (ranks_in() != 2) SKIP("other numbers of ranks would only take as long again");
  constexpr Index before = (Index{1} << 32) + 1;
  const auto own =
      winnow::computed(rank_in() == 0 ? before : 1, Constant<std::uint8_t>{rank_in() == 1});
  CHECK(mpi::count_if(world, TestType(), own, winnow::at_least(0)) == before + 1);
  CHECK(mpi::argmax(world, TestType(), own).index == before);
}

SPACE_TEST("Hits have global indices, and each rank its offset among them") {
  const TestType exec;
  for (const Index n : {0, 2, 70001}) {
    const auto all = awkward_items(n);
    const Indices hits = serial_find(all, [](double item) { return item > 3; });
    for (const Split split : splits) {
      const Share share(n, split);
      const auto own = own_view<TestType>(all, split);
      CHECK(mpi::count_if(world, exec, own, winnow::greater_than(3)) == std::ssize(hits));
      const auto found = mpi::find_indices(world, exec, own, winnow::greater_than(3));
      const auto first = std::lower_bound(hits.begin(), hits.end(), share.first);
      const auto last = std::lower_bound(hits.begin(), hits.end(), share.last);
      CHECK(identical(to_vector(found.indices), Indices(first, last)));
      CHECK(found.offset == first - hits.begin());
      CHECK(found.total == std::ssize(hits));
    }
  }
}

SPACE_TEST("argmin and argmax take the first of equals, and a NaN only among NaNs") {
  const TestType exec;
  const std::vector<double> inputs[] = {
      awkward_items(3001), {inf, inf, inf}, {-nan, nan, nan}, {nan, -0.0, 0.0, -0.0}};
  for (const auto& all : inputs) {
    for (const Split split : splits) {
      const auto own = own_view<TestType>(all, split);
      const auto least = mpi::argmin(world, exec, own);
      const auto most = mpi::argmax(world, exec, own);
      CHECK(least.index == serial_best(all, 1)[0]);
      CHECK(most.index == serial_best(all, 1, true)[0]);
      CHECK(same_bits(least.value, all[serial_best(all, 1)[0]]));
      CHECK(same_bits(most.value, all[serial_best(all, 1, true)[0]]));
    }
  }
  const auto none = mpi::argmax(world, exec, Vector<double, TestType>());
  CHECK(none.index == winnow::no_index);
  CHECK(none.value == -inf);
}

SPACE_TEST("The k best are those of a stable sort, for any k") {
  const TestType exec;
  for (const Index n : {0, 3, 5003}) {
    const auto all = awkward_items(n);
    for (const Split split : splits) {
      const auto own = own_view<TestType>(all, split);
      for (const Index k : {Index{0}, Index{2}, Index{300}, n / 2, n + 1}) {
        CAPTURE(n, split, k);
        check_selection(mpi::smallest_k(world, exec, own, k), all, k);
      }
      check_selection(mpi::largest_k(world, exec, own, n - n / 100), all, n - n / 100, true);
    }
  }
}

SPACE_TEST("The k-th best keeps the sign of a zero and the payload of a NaN") {
  const TestType exec;
  const Index n = 4001;
  const auto all = awkward_items(n);
  const auto sorted = gather(all, serial_best(all, n));
  const Index zero = std::find(sorted.begin(), sorted.end(), 0.0) - sorted.begin();
  for (const Split split : splits) {
    const auto own = own_view<TestType>(all, split);
    for (const Index k : {Index{0}, zero - 1, zero, zero + 100, zero + 101, n - 40, n - 1}) {
      CAPTURE(split, k);
      CHECK(same_bits(mpi::kth_smallest(world, exec, own, k), sorted[k]));
    }
  }
}

SPACE_TEST("kth_largest reads narrow integers in a column-major matrix") {
  const Index rows = 301;
  const Index columns = 40;
  const auto all = random_items<std::int16_t>(rows * columns, -32768, 32767);
  const auto sorted = gather(all, serial_best(all, rows * columns, true));
  const Share share(rows, Split::uneven);
  const auto own = to_matrix<TestType, Kokkos::LayoutLeft>(share.of(all, columns),
                                                           share.last - share.first, columns);
  for (const Index k : {Index{0}, Index{5000}, rows * columns - 1}) {
    CHECK(mpi::kth_largest(world, TestType(), own, k) == sorted[k]);
  }
}

SPACE_TEST("Quantiles are those of all items, whichever way they are found") {
  const TestType exec;
  auto ascending = random_items<double>(60'001, -1'000'000, 1'000'000);
  std::sort(ascending.begin(), ascending.end());
  const Doubles fractions = even_fractions(19);
  for (const auto& all : {Doubles{}, Doubles{nan, nan}, awkward_items(60'001), ascending}) {
    const Doubles expected = serial_quantiles(all, fractions);
    for (const Split split : splits) {
      const auto own = own_view<TestType>(all, split);
      for (const Way way : ways) {
        CAPTURE(all.size(), split, way);
        const winnow::detail::ScopedTuning forced(going(way, default_tuning<TestType>()));
        CHECK(identical(mpi::quantiles(world, exec, own, fractions), expected));
      }
    }
  }
}

SPACE_TEST("Fractions that are bad on one rank, or differ, are refused on all") {
  const TestType exec;
  const auto all = awkward_items(100);
  const auto own = own_view<TestType>(all, Split::uneven);
  const bool is_last = rank_in() == last_rank();
  CHECK(message_of([&] { mpi::quantiles(world, exec, own, {is_last ? 1.5 : 0.5}); }) ==
        failed_on(last_rank(), "quantiles") + "fraction 0 is 1.5, but must be from 0 to 1");
  if (ranks_in() > 1) {
    CHECK(message_of([&] {
            mpi::quantiles(world, exec, own, {is_last ? 0.25 : 0.5});
          }).starts_with("winnow::mpi::quantiles: the list of fractions differs"));
    CHECK(message_of([&] {
            mpi::quantiles(world, exec, own, Doubles(is_last ? 0 : 1));
          }).starts_with("winnow::mpi::quantiles: the number of fractions differs"));
  }
  CHECK(identical(mpi::quantiles(world, exec, own, {0.5}), serial_quantiles(all, {0.5})));
}

SPACE_TEST("The traffic of quantiles is that of their rounds") {
  const TestType exec;
  constexpr Index round_bytes = 67'584;
  const auto own = own_view<TestType>(Doubles(200'000, 1.5), Split::uneven);
  const auto traffic_going = [&](Way way) {
    const winnow::detail::ScopedTuning forced(going(way, default_tuning<TestType>()));
    return traffic_of([&] { mpi::quantiles(world, exec, own, {0.05, 0.5, 0.95}); });
  };
  CHECK(traffic_going(Way::searched) == stated(1 + 5, 5, 5 * round_bytes));
  // The sample shows the ties, so they are only counted, and no survivors are left to search.
  CHECK(traffic_going(Way::bracketed) == stated(1 + 5 + 1, 5 + 1, 5 * round_bytes + 528));
}

SPACE_TEST("A sub-communicator has its own order, and the user's messages stay apart") {
  const TestType exec;
  int received = 0;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(world, rank_in() % 2, -rank_in(), &half);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &request);

  const auto all = awkward_items(1000 + rank_in() % 2);
  const Index k = 50 + rank_in() % 2;
  check_selection(mpi::smallest_k(half, exec, own_view<TestType>(all, Split::uneven, half), k), all,
                  k);
  check_selection(mpi::smallest_k(MPI_COMM_SELF, exec, to_view<TestType>(all), k), all, k);

  const int sent = 77;
  MPI_Send(&sent, 1, MPI_INT, rank_in(half), 0, half);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(received == sent);
  MPI_Comm_free(&half);
}

#if KOKKOS_VERSION >= 40000  // Kokkos 3 refuses kernels from other host threads
SPACE_TEST("Another host thread may select on the same instance meanwhile") {
  constexpr int rounds = 20;
  const auto all = awkward_items(20'000);
  const auto own = own_view<TestType>(all, Split::uneven);
  const auto whole = to_view<TestType>(all);
  std::vector<winnow::Selection<double, typename TestType::memory_space>> alone(rounds);
  std::thread other([&] {
    for (auto& best : alone) best = winnow::smallest_k(TestType(), whole, 50);
  });
  for (int round = 0; round < rounds; ++round)
    check_selection(mpi::smallest_k(world, TestType(), own, 50), all, 50);
  other.join();
  for (const auto& best : alone) check_selection(best, all, 50);
}
#endif

SPACE_TEST("A bad k on one rank is refused on all, and the next call works") {
  const TestType exec;
  const auto all = awkward_items(100);
  const auto own = own_view<TestType>(all, Split::uneven);
  const bool is_last = rank_in() == last_rank();
  CHECK(message_of([&] { mpi::smallest_k(world, exec, own, is_last ? -1 : 3); }) ==
        failed_on(last_rank(), "smallest_k") + "k is -1, but must not be negative");
  for (const Index k : {-1, 100}) {
    CHECK(message_of([&] { mpi::kth_smallest(world, exec, own, k); }) ==
          failed_on(0, "kth_smallest") + "k is " + std::to_string(k) +
              ", but must be a position among the 100 items of all ranks");
  }
  // The call must refuse before it reads anything, so this View needs no memory of that size.
  const auto one = to_view<TestType>(all);
  const Vector<double, TestType> vast(one.data(), (Index{1} << 26) + 1);
  CHECK(message_of([&] { mpi::smallest_k(world, exec, vast, (Index{1} << 26) + 1); }) ==
        failed_on(0, "smallest_k") +
            "the number of winners is 67108865, but must be at most 67108864");
  if (ranks_in() > 1) {
    const std::string differs =
        ": k differs between 3 on rank 0 and 2 on rank " + std::to_string(last_rank());
    CHECK(message_of([&] { mpi::smallest_k(world, exec, own, is_last ? 2 : 3); }) ==
          "winnow::mpi::smallest_k" + differs);
    CHECK(message_of([&] { mpi::kth_smallest(world, exec, own, is_last ? 2 : 3); }) ==
          "winnow::mpi::kth_smallest" + differs);
  }
  check_selection(mpi::smallest_k(world, exec, own, 3), all, 3);
}

SPACE_TEST("A selection's traffic grows with k, and not with the items or the ranks") {
  const TestType exec;
  const auto test = winnow::greater_than(3);
  for (const Index n : {1000, 200'000}) {
    const auto own = own_view<TestType>(random_items<double>(n, 1, 1000), Split::uneven);
    CHECK(traffic_of([&] { mpi::count_if(world, exec, own, test); }) == stated(1, 0, 0));
    CHECK(traffic_of([&] { mpi::find_indices(world, exec, own, test); }) == stated(2, 1, 16));
    CHECK(traffic_of([&] { mpi::argmin(world, exec, own); }) == stated(1, 2, 8 + 16));
    for (const Index k : {10, 900}) {
      CHECK(traffic_of([&] { mpi::smallest_k(world, exec, own, k); }) == stated(3, 2, 8 + 16 * k));
    }
    CHECK(traffic_of([&] { mpi::kth_smallest(world, exec, own, n / 2); }) ==
          stated(7, 6, 8 * (5 * 2048 + 512)));
  }
}

}  // namespace test
