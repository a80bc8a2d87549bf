// Draws four million overlapping triangles into one monochrome frame buffer of 384 KiB.
// Usage: rasterise [picture.pbm]
#include "example.hpp"

#include <winnow/compact.hpp>

#include <Kokkos_Bitset.hpp>

#include <filesystem>
#include <fstream>

constexpr int width = 2048;
constexpr int height = 1536;

struct Corner {
  int x;
  int y;
};

/// Corner `number` of a triangle near a Sierpinski gasket. The corners are numbered downwards.
KOKKOS_INLINE_FUNCTION Corner corner_of(Index triangle, int number) {
  constexpr int size = 32;
  const auto across = static_cast<int>(noise(5 * triangle) * 32);
  const auto down = static_cast<int>(noise(5 * triangle + 1) * 32) | across;
  const auto jitter = static_cast<int>(noise(5 * triangle + 2 + number) * size * size);
  return {1008 + 62 * across - 31 * down + jitter % size,
          16 + 46 * down + number * size / 2 + jitter / size / 2};
}

struct Pixels {
  int first;
  int last;
};

struct Triangle {
  Corner top;
  Corner middle;
  Corner bottom;

  KOKKOS_FUNCTION explicit Triangle(Index number)
      : top(corner_of(number, 0)), middle(corner_of(number, 1)), bottom(corner_of(number, 2)) {}

  /// The pixels of scan line y, for y in [top.y, bottom.y).
  KOKKOS_FUNCTION Pixels line(int y) const {
    const auto crossing = [y](Corner from, Corner to) {
      return y * width + from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
    };
    const int one = crossing(top, bottom);
    const int other = y < middle.y ? crossing(top, middle) : crossing(middle, bottom);
    return one < other ? Pixels{one, other} : Pixels{other, one};
  }
};

void write_picture(const std::string& path, const std::vector<bool>& pixels) {
  std::string rows(pixels.size() / 8, '\0');
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    if (pixels[i]) rows[i / 8] = static_cast<char>(rows[i / 8] | 0x80 >> i % 8);
  }
  std::ofstream file(path, std::ios::binary);
  file << "P4\n" << width << ' ' << height << '\n' << rows << std::flush;
  if (!file) throw std::runtime_error("cannot write " + path);
}

int rasterise(const Arguments& arguments) {
  constexpr Index triangles = 4'000'000;
  constexpr int pixels = width * height;
  const Exec exec;

  const winnow::BitMask<> frame(exec, "frame", pixels);
  const auto draw = KOKKOS_LAMBDA(Index i) {
    const Triangle triangle(i);
    for (int y = triangle.top.y; y < triangle.bottom.y; ++y) {
      const Pixels line = triangle.line(y);
      frame.set_range(line.first, line.last);
    }
  };
  const double winnow_ms = milliseconds([&] {
    frame.clear(exec);
    Kokkos::parallel_for(Range(exec, 0, triangles), draw);
  });

  Kokkos::Bitset<Exec> bitset(pixels);
  const auto draw_by_hand = KOKKOS_LAMBDA(Index i) {
    const Triangle triangle(i);
    for (int y = triangle.top.y; y < triangle.bottom.y; ++y) {
      const Pixels line = triangle.line(y);
      for (int pixel = line.first; pixel < line.last; ++pixel) {
        if (!bitset.test(pixel)) bitset.set(pixel);
      }
    }
  };
  const double usual_ms = milliseconds([&] {
    bitset.clear();
    Kokkos::parallel_for(Range(exec, 0, triangles), draw_by_hand);
  });

  std::vector<bool> expected(pixels);
  for (Index i = 0; i < triangles; ++i) {
    const Triangle triangle(i);
    for (int y = triangle.top.y; y < triangle.bottom.y; ++y) {
      const Pixels line = triangle.line(y);
      std::fill(expected.begin() + line.first, expected.begin() + line.last, true);
    }
  }
  const auto words = on_host(frame.words());
  std::vector<bool> drawn(pixels);
  for (int pixel = 0; pixel < pixels; ++pixel)
    drawn[pixel] = (words(pixel / 32) >> pixel % 32 & 1U) != 0;

  const std::string path = arguments.empty() ? "triangles.pbm" : arguments[0];
  write_picture(path, drawn);
  std::printf("4000000 triangles cover %td pixels of %s\n", winnow::count_if(exec, frame),
              std::filesystem::absolute(path).c_str());
  return report(winnow_ms, "a Bitset", usual_ms, drawn == expected);
}

int main(int argc, char** argv) { return run_example(argc, argv, rasterise); }
