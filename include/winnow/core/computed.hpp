// Sources whose values are computed when they are read, and never stored.
#pragma once

#include <winnow/detail/source/functions.hpp>
#include <winnow/detail/source/grid_source.hpp>

namespace winnow {

/// The source that `computed` returns.
template <int Rank, class Function, bool AnyOrder = false>
class Computed {
  static_assert(detail::is_functor_class<Function>());
  static_assert(detail::CallableAt<Function, Rank>,
                "winnow::computed: the function must take one integer per dimension");
  using Items = detail::ComputedItems<Rank, Function>;

 public:
  using value_type = typename Items::value_type;
  static constexpr int rank = Rank;

  Computed(const detail::Grid<Rank>& grid, const Function& function)
      : items_{grid, {grid.origin, function}} {
    detail::require_coordinates_fit<Function>("winnow::computed", grid);
  }

  std::int64_t size() const { return items_.size(); }
  std::int64_t extent(int dimension) const { return items_.grid.extents[dimension]; }

  const auto& impl_items() const { return items_; }

 private:
  detail::GridSource<value_type, Rank, Items, AnyOrder> items_;
};

/// The values `function(i)` for i in [0, n). The function must be pure: a call may evaluate an item
/// more than once. Throws `std::invalid_argument` for a negative n or one above 2^42.
template <class Function>
Computed<1, Function> computed(std::int64_t n, const Function& function) {
  return {detail::checked_grid("winnow::computed", detail::Grid<1>{{n}}), function};
}

/// The values `function(row, column)`, numbered and evaluated row by row.
template <class Function>
Computed<2, Function> computed(std::int64_t rows, std::int64_t columns, const Function& function) {
  return {detail::checked_grid("winnow::computed", detail::Grid<2>{{rows, columns}}), function};
}

/// The values of `function` over a policy's range, evaluated in the policy's direction. Items are
/// numbered from 0 whatever the lower bounds, as in a subview; `find_coordinates` gives the
/// coordinates that `function` saw.
template <IndexRange Policy, class Function>
auto computed(const Policy& policy, const Function& function) {
  static_assert(std::is_void_v<typename Policy::work_tag>,
                "winnow::computed: the policy must not have a work tag");
  const auto grid = detail::grid_of_policy("winnow::computed", policy);
  return Computed<decltype(grid)::rank, Function, true>(grid, function);
}

}  // namespace winnow
