// Finds the 8 nearest of 50000 sites for each of 2000 queries, with no matrix of distances.
#include "example.hpp"

#include <winnow/select.hpp>

/// Points on a lattice, so that every back end computes the same squared distances.
struct alignas(16) Site {
  float x;
  float y;
  float z;
};

using Sites = Kokkos::View<Site*>;

Sites make_sites(const std::string& label, Index count, Index seed) {
  Sites sites(label, count);
  Kokkos::parallel_for(
      Range(0, count), KOKKOS_LAMBDA(Index i) {
        const auto coordinate = [=](int axis) {
          return static_cast<float>(static_cast<int>(2048 * noise(seed + 3 * i + axis)));
        };
        sites(i) = {coordinate(0), coordinate(1), coordinate(2)};
      });
  return sites;
}

KOKKOS_INLINE_FUNCTION float squared_distance(const Site& from, const Site& to) {
  const float x = from.x - to.x;
  const float y = from.y - to.y;
  const float z = from.z - to.z;
  return x * x + y * y + z * z;
}

constexpr int k = 8;

/// By hand: a thread per query, with a sorted list.
void nearest_by_insertion(const Sites& queries, const Sites& sites,
                          const Kokkos::View<int**>& nearest) {
  Kokkos::parallel_for(
      Range(0, static_cast<Index>(queries.size())), KOKKOS_LAMBDA(Index query) {
        float least[k];
        for (float& distance : least) distance = 1e30F;
        for (int site = 0; site < static_cast<int>(sites.size()); ++site) {
          const float distance = squared_distance(queries(query), sites(site));
          if (distance >= least[k - 1]) continue;
          int place = k - 1;
          for (; place > 0 && distance < least[place - 1]; --place) {
            least[place] = least[place - 1];
            nearest(query, place) = nearest(query, place - 1);
          }
          least[place] = distance;
          nearest(query, place) = site;
        }
      });
}

int nearest_neighbours(const Arguments& /*arguments*/) {
  constexpr Index n_queries = 2000;
  constexpr Index n_sites = 50'000;
  const Sites queries = make_sites("queries", n_queries, 3 * n_sites);
  const Sites sites = make_sites("sites", n_sites, 0);
  const auto distances = winnow::computed(
      n_queries, n_sites, KOKKOS_LAMBDA(Index query, Index site) {
        return squared_distance(queries(query), sites(site));
      });

  winnow::RowSelection<float, Exec::memory_space> nearest;
  const double winnow_ms =
      milliseconds([&] { nearest = winnow::smallest_k_per_row(Exec(), distances, k); });
  const Kokkos::View<int**> by_hand("by_hand", n_queries, k);
  const double usual_ms = milliseconds([&] { nearest_by_insertion(queries, sites, by_hand); });

  const auto found = on_host(nearest.indices);
  const auto expected = on_host(by_hand);
  bool right = true;
  for (Index query = 0; query < n_queries; ++query) {
    for (int place = 0; place < k; ++place)
      right = right && found(query, place) == expected(query, place);
  }
  std::printf("The nearest site to query 0 is site %td, at a squared distance of %g\n", found(0, 0),
              on_host(nearest.values)(0, 0));
  return report(winnow_ms, "a thread per query", usual_ms, right);
}

int main(int argc, char** argv) { return run_example(argc, argv, nearest_neighbours); }
