// Draws the cases of the differential tests. A case depends on its number alone, so every back end
// and every build meets the same ones. WINNOW_FIRST_CASE and WINNOW_CASES say which to run.
#pragma once

#include "support.hpp"

#include <bit>
#include <cmath>
#include <cstdlib>

namespace test {

class Draw {
 public:
  explicit Draw(Index number) : generator_(number) {}

  Index below(Index count) { return static_cast<Index>(generator_() % count); }

  /// From 0 to `most`, with each number of digits as likely, and often beside a power of two.
  Index size(Index most) {
    const auto drawn = static_cast<Index>(std::pow(most + 2.0, unit())) - 1;
    const Index power = Index{1} << static_cast<int>(std::log2(drawn + 1.0));
    return std::min(below(4) == 0 ? power - 1 + below(3) : drawn, most);
  }

  /// n numbers in [0, count), in one of several patterns.
  Indices numbers(Index n, Index count) {
    enum Pattern { even, skewed, runs, nearly_equal, periodic, ascending, descending, patterns };
    const Index pattern = below(patterns);
    const Index period = 1 + size(5000);
    const Index usual = below(count);
    Indices drawn(n);
    for (Index i = 0; i < n; ++i) {
      drawn[i] = below(count);
      if (pattern == skewed) drawn[i] >>= below(std::bit_width(static_cast<std::uint64_t>(count)));
      if (pattern == runs && i % period != 0) drawn[i] = drawn[i - 1];
      if (pattern == nearly_equal && below(1000) != 0) drawn[i] = usual;
      if (pattern == periodic && i >= period) drawn[i] = drawn[i - period];
    }
    if (pattern == ascending) std::sort(drawn.begin(), drawn.end());
    if (pattern == descending) std::sort(drawn.rbegin(), drawn.rend());
    return drawn;
  }

  /// Whole numbers, among which the type's extremes may be strewn.
  template <class T>
  std::vector<T> items(Index n, bool with_extremes = true) {
    using Limits = std::numeric_limits<T>;
    const Index count = 1 + size(sizeof(T) == 1 ? 255 : 1 << 20);
    std::vector<T> drawn;
    drawn.reserve(n);
    for (const Index number : numbers(n, count))
      drawn.push_back(static_cast<T>(number - (Limits::is_signed ? count / 2 : 0)));
    const T extremes[] = {Limits::max(),       Limits::lowest(),
                          Limits::infinity(),  static_cast<T>(-Limits::infinity()),
                          Limits::quiet_NaN(), static_cast<T>(-Limits::quiet_NaN()),
                          static_cast<T>(-0.0)};
    for (Index left = with_extremes && below(2) == 0 ? size(n) : 0; left > 0; --left) {
      const Index at = below(n);
      drawn[at] = extremes[below(std::size(extremes))];
    }
    return drawn;
  }

  /// Offsets that cut n items into segments.
  Indices offsets(Index n) {
    Indices drawn = numbers(size(n + 3), n + 1);
    drawn.insert(drawn.end(), {0, n});
    std::sort(drawn.begin(), drawn.end());
    return drawn;
  }

 private:
  double unit() { return static_cast<double>(generator_() >> 11U) * 0x1p-53; }

  std::mt19937_64 generator_;
};

struct Shape {
  Index rows;
  Index columns;

  /// Mostly small, and now and then large enough for the strategies that sample.
  explicit Shape(Draw& draw) {
    const Index n = draw.below(256) == 0 ? (2 << 20) + draw.below(1 << 20) : draw.size(100'000);
    columns = 1 + draw.size(std::max<Index>(n - 1, 0));
    rows = n / columns;
  }

  Index size() const { return rows * columns; }
};

/// Consecutive items that start at any alignment.
template <class Item>
struct Flat {
  using T = Item;

  template <class Exec, class U>
  static Vector<U, Exec> place(Draw& draw, const Shape& /*shape*/, std::vector<U> items) {
    const Index skipped = draw.below(2) * draw.below(16);
    return to_subview<Exec>(std::move(items), skipped);
  }
};

/// A matrix in either order, perhaps with gaps.
template <class Item>
struct Strided {
  using T = Item;

  template <class Exec, class U>
  static auto place(Draw& draw, const Shape& shape, const std::vector<U>& items) {
    const bool by_columns = draw.below(2) == 0;
    const Index near = 1 + draw.below(4) / 3;
    const Index far =
        near * std::max<Index>(by_columns ? shape.rows : shape.columns, 1) + draw.below(3);
    Kokkos::View<U**, Kokkos::LayoutStride, typename Exec::memory_space> matrix(
        "matrix", Kokkos::LayoutStride(shape.rows, by_columns ? near : far, shape.columns,
                                       by_columns ? far : near));
    upload(matrix, [&](Index i, Index j) { return items[i * shape.columns + j]; });
    return matrix;
  }
};

inline Index setting(const char* name, Index usual) {
  const char* text = std::getenv(name);
  return text == nullptr ? usual : std::stoll(text);
}

/// Each case is `Check<Exec, Kind>::run(draw)`, for one of the Kinds. Of cases that take long, only
/// one in `thinning` runs.
template <class Exec, template <class, class> class Check, class... Kinds>
void run_cases(Index thinning = 1) {
  const Index first = setting("WINNOW_FIRST_CASE", 0);
  for (Index number = first; number < first + setting("WINNOW_CASES", 600); number += thinning) {
    CAPTURE(number);
    Draw draw(number);
    using Run = void (*)(Draw&);
    const Run runs[] = {Check<Exec, Kinds>::run...};
    runs[draw.below(sizeof...(Kinds))](draw);
  }
}

}  // namespace test
