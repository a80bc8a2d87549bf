// Finds the place in an image that a patch matches best, and the ten best, with no lock and no
// array of costs.
#include "example.hpp"

#include <winnow/select.hpp>

constexpr int side = 512;  // of the square of places
constexpr int patch_side = 32;
constexpr int k = 10;

/// The squared difference between the image at a place, and at the place that the patch is from.
/// Pixels are whole numbers, so every back end gets the same costs.
template <class Image>
struct Cost {
  Image image;

  KOKKOS_FUNCTION int operator()(Index place) const {
    int sum = 0;
    for (int y = 0; y < patch_side; ++y) {
      for (int x = 0; x < patch_side; ++x) {
        const int apart = image(place / side + y, place % side + x) - image(300 + y, 200 + x);
        sum += apart * apart;
      }
    }
    return sum;
  }
};

using Image = Kokkos::View<int**, Kokkos::LayoutRight>;

/// By hand: a thread per place, and one reduction to the ten least of cost * 2^32 + place.
struct TenLeast {
  struct Keys {
    Index keys[k];
  };
  using value_type = Keys;

  Cost<Image> cost;

  KOKKOS_FUNCTION static void insert(value_type& least, Index key) {
    if (key >= least.keys[k - 1]) return;
    for (Index& held : least.keys) {
      const Index greater = held < key ? key : held;
      held = held < key ? held : key;
      key = greater;
    }
  }

  KOKKOS_FUNCTION void operator()(Index place, value_type& least) const {
    insert(least, (Index{cost(place)} << 32U) + place);
  }
  KOKKOS_FUNCTION void init(
      value_type& least) const {  // NOLINT(*-to-static): Kokkos needs a member
    for (Index& key : least.keys) key = INT64_MAX;
  }
#if KOKKOS_VERSION < 30700
  KOKKOS_FUNCTION void join(volatile value_type& least, const volatile value_type& other) const {
    for (const Index key : other.keys) insert(const_cast<value_type&>(least), key);
  }
#else
  KOKKOS_FUNCTION void join(value_type& least, const value_type& other) const {
    for (const Index key : other.keys) insert(least, key);
  }
#endif
};

int cheapest_costs(const Arguments& /*arguments*/) {
  constexpr Index n = Index{side} * side;
  const Exec exec;
  const Image image("image", side + patch_side, side + patch_side);
  Kokkos::parallel_for(
      Range(0, std::ssize(image)),
      KOKKOS_LAMBDA(Index i) { image.data()[i] = static_cast<int>(256 * noise(i)); });
  const auto costs = winnow::computed(n, Cost<Image>{image});

  const auto cheapest = winnow::argmin(exec, costs);
  const Kokkos::View<int*> values("values", k);
  const Kokkos::View<Index*> places("places", k);
  const double winnow_ms = milliseconds([&] { winnow::smallest_k(exec, costs, values, places); });
  TenLeast::value_type by_hand{};
  const double usual_ms =
      milliseconds([&] { Kokkos::parallel_reduce(Range(0, n), TenLeast{{image}}, by_hand); });

  const Cost<decltype(on_host(image))> cost{on_host(image)};
  std::vector<std::pair<int, Index>> expected(n);
  for (Index place = 0; place < n; ++place) expected[place] = {cost(place), place};
  std::partial_sort(expected.begin(), expected.begin() + k, expected.end());
  const auto found_values = on_host(values);
  const auto found_places = on_host(places);
  bool right = expected[0] == std::pair(cheapest.value, cheapest.index);
  for (int j = 0; j < k; ++j) {
    right = right && expected[j] == std::pair(found_values(j), found_places(j)) &&
            by_hand.keys[j] % (Index{1} << 32U) == found_places(j);
  }
  std::printf("The least of %td costs is %d, at place %td; the tenth is %d\n", n, cheapest.value,
              cheapest.index, found_values(k - 1));
  return report(winnow_ms, "one reduction to the ten least", usual_ms, right);
}

int main(int argc, char** argv) { return run_example(argc, argv, cheapest_costs); }
