// Image registration: each pixel adds four bilinear weights to an 8 x 8 joint histogram of its
// intensities in two 8192 x 8192 images.
#include "example.hpp"

#include <winnow/accumulate.hpp>

#include <Kokkos_ScatterView.hpp>

#include <cmath>

constexpr int levels = 8;

/// The four bins around a pair of intensities in [0, 1), and their bilinear weights.
class Corners {
 public:
  KOKKOS_FUNCTION Corners(float fixed, float moving)
      : x_(fixed * (levels - 1.0)), y_(moving * (levels - 1.0)) {}

  KOKKOS_FUNCTION int bin(int corner) const {
    return (static_cast<int>(y_) + corner / 2) * levels + static_cast<int>(x_) + corner % 2;
  }

  KOKKOS_FUNCTION double weight(int corner) const {
    const double right = x_ - static_cast<int>(x_);
    const double down = y_ - static_cast<int>(y_);
    return (corner % 2 == 0 ? 1 - right : right) * (corner / 2 == 0 ? 1 - down : down);
  }

 private:
  double x_;
  double y_;
};

int joint_histogram(const Arguments& /*arguments*/) {
  constexpr Index pixels = Index{8192} * 8192;
  const Kokkos::View<float*> fixed("fixed", pixels);
  const Kokkos::View<float*> moving("moving", pixels);
  Kokkos::parallel_for(
      Range(0, pixels), KOKKOS_LAMBDA(Index i) {
        fixed(i) = static_cast<float>(0.99 * noise(i));
        moving(i) = static_cast<float>(0.7 * fixed(i) + 0.3 * noise(pixels + i));
      });

  const Exec exec;
  const Kokkos::View<double*> histogram("histogram", levels * levels);
  const auto add_pixel = KOKKOS_LAMBDA(Index i, winnow::Sink<double> & sink) {
    const Corners corners(fixed(i), moving(i));
    for (int c = 0; c < 4; ++c) sink.add(corners.bin(c), corners.weight(c));
  };
  const double winnow_ms = milliseconds([&] {
    Kokkos::deep_copy(exec, histogram, 0.0);
    winnow::scatter(exec, Range(0, pixels), histogram, winnow::Sum{}, add_pixel);
  });

  Kokkos::View<double*> by_hand("by_hand", levels * levels);
  auto scatter_view = Kokkos::Experimental::create_scatter_view(by_hand);
  const auto add_pixel_by_hand = KOKKOS_LAMBDA(Index i) {
    auto access = scatter_view.access();
    const Corners corners(fixed(i), moving(i));
    for (int c = 0; c < 4; ++c) access(corners.bin(c)) += corners.weight(c);
  };
  const double usual_ms = milliseconds([&] {
    Kokkos::deep_copy(exec, by_hand, 0.0);
    scatter_view.reset_except(by_hand);
    Kokkos::parallel_for(Range(0, pixels), add_pixel_by_hand);
    Kokkos::Experimental::contribute(by_hand, scatter_view);
  });

  const auto host_fixed = on_host(fixed);
  const auto host_moving = on_host(moving);
  double expected[levels * levels]{};
  for (Index i = 0; i < pixels; ++i) {
    const Corners corners(host_fixed(i), host_moving(i));
    for (int c = 0; c < 4; ++c) expected[corners.bin(c)] += corners.weight(c);
  }
  const auto totals = on_host(histogram);
  bool right = true;
  double entropy = 0;
  for (int bin = 0; bin < levels * levels; ++bin) {
    right = right && std::abs(totals(bin) - expected[bin]) <= 1e-9 * expected[bin];
    if (totals(bin) > 0) entropy -= totals(bin) / pixels * std::log2(totals(bin) / pixels);
  }
  std::printf("The joint entropy of two 8192 x 8192 images is %.4f bits\n", entropy);
  return report(winnow_ms, "a ScatterView", usual_ms, right);
}

int main(int argc, char** argv) { return run_example(argc, argv, joint_histogram); }
