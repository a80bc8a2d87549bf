// find_indices and find_coordinates: where the hits are, in ascending row-major order.
// Without a predicate, the nonzero items are the hits.
#pragma once

#include <winnow/core/growing.hpp>
#include <winnow/detail/compact/emitters.hpp>
#include <winnow/detail/compact/engine.hpp>
#include <winnow/detail/primitives/growing.hpp>

namespace winnow {

/// Returns the indices of the hits. Waits for `exec`.
template <ExecutionSpace Exec, Source S, Functor Predicate = detail::Nonzero>
detail::vector_t<std::int64_t, Exec> find_indices(const Exec& exec, const S& source,
                                                  const Predicate& predicate = {}) {
  const detail::Call<Exec> call("winnow::find_indices");
  call.check_source(source);
  return detail::making_room([&] {
    detail::vector_t<std::int64_t, Exec> indices;
    detail::with_marker(exec, source, predicate, [&](const auto& marker) {
      detail::compact_to_size(exec, marker, [&](std::int64_t count) {
        indices = detail::allocate<decltype(indices)>(exec, call.label("indices"), count);
        return detail::EmitIndices<std::int64_t>{{}, detail::array_of(indices)};
      });
    });
    return indices;
  });
}

/// Enqueues the filling of `out` with the first hits' indices, as far as it reaches, and of the
/// rank-0 View `count` with the full number of hits. Later slots of `out` are left as they are.
/// Throws `std::invalid_argument` if an output's type is too narrow or arguments overlap.
template <ExecutionSpace Exec, Source S, Functor Predicate, AnyView Out, AnyView Count>
void find_indices(const Exec& exec, const S& source, const Predicate& predicate, const Out& out,
                  const Count& count) {
  const detail::Call<Exec> call("winnow::find_indices");
  const std::int64_t n = call.check_source(source);
  call.template check_index_output<1>(out, n - 1, source);
  call.template check_index_output<0>(count, n, source, out);
  const detail::EmitIndices<item_t<Out>> emitter{{}, detail::array_of(out)};
  detail::with_marker(exec, source, predicate, [&](const auto& marker) {
    detail::compact(exec, marker, emitter, detail::IndexArray(count));
  });
}

template <ExecutionSpace Exec, Source S, AnyView Out, AnyView Count>
void find_indices(const Exec& exec, const S& source, const Out& out, const Count& count) {
  winnow::find_indices(exec, source, detail::Nonzero{}, out, count);
}

/// Returns a View whose entry (h, d) is coordinate d of hit h. Waits for `exec`.
template <ExecutionSpace Exec, Source S, Functor Predicate = detail::Nonzero>
detail::matrix_t<std::int64_t, Exec> find_coordinates(const Exec& exec, const S& source,
                                                      const Predicate& predicate = {}) {
  const detail::Call<Exec> call("winnow::find_coordinates");
  call.check_source(source);
  return detail::making_room([&] {
    detail::matrix_t<std::int64_t, Exec> coordinates;
    detail::with_marker(exec, source, predicate, [&](const auto& marker) {
      detail::compact_to_size(exec, marker, [&](std::int64_t count) {
        coordinates = detail::allocate<decltype(coordinates)>(exec, call.label("coordinates"),
                                                              count, detail::rank_of<S>);
        return detail::emit_coordinates(detail::grid_of(source), coordinates);
      });
    });
    return coordinates;
  });
}

/// As the output form of `find_indices`; `out` has one column per dimension of the source.
template <ExecutionSpace Exec, Source S, Functor Predicate, AnyView Out, AnyView Count>
void find_coordinates(const Exec& exec, const S& source, const Predicate& predicate, const Out& out,
                      const Count& count) {
  const detail::Call<Exec> call("winnow::find_coordinates");
  const std::int64_t n = call.check_source(source);
  const auto grid = detail::grid_of(source);
  call.template check_index_output<2>(out, 0, source);
  for (int d = 0; d < grid.rank && n > 0; ++d) {
    call.check_fits(out, grid.origin[d]);
    call.check_fits(out, grid.origin[d] + grid.extents[d] - 1);
  }
  call.check_extent(out, 1, grid.rank, [&] { return "the rank of " + detail::describe(source); });
  call.template check_index_output<0>(count, n, source, out);
  detail::with_marker(exec, source, predicate, [&](const auto& marker) {
    detail::compact(exec, marker, detail::emit_coordinates(grid, out), detail::IndexArray(count));
  });
}

template <ExecutionSpace Exec, Source S, AnyView Out, AnyView Count>
void find_coordinates(const Exec& exec, const S& source, const Out& out, const Count& count) {
  winnow::find_coordinates(exec, source, detail::Nonzero{}, out, count);
}

/// Returns the number of hits, all of which are then in `out`. Waits for `exec`.
template <ExecutionSpace Exec, Source S, Functor Predicate, AnyView Out>
std::int64_t find_indices(const Exec& exec, const S& source, const Predicate& predicate,
                          Growing<Out> out) {
  const detail::Call<Exec> call("winnow::find_indices");
  const auto enqueue = [&](const auto& count) {
    winnow::find_indices(exec, source, predicate, out.view, count);
  };
  return detail::fill_growing(call, exec, enqueue, out.view);
}

template <ExecutionSpace Exec, Source S, AnyView Out>
std::int64_t find_indices(const Exec& exec, const S& source, Growing<Out> out) {
  return winnow::find_indices(exec, source, detail::Nonzero{}, out);
}

/// Returns the number of hits, all of which are then in `out`. Waits for `exec`.
template <ExecutionSpace Exec, Source S, Functor Predicate, AnyView Out>
std::int64_t find_coordinates(const Exec& exec, const S& source, const Predicate& predicate,
                              Growing<Out> out) {
  const detail::Call<Exec> call("winnow::find_coordinates");
  detail::make_room(call, exec, out.view, 0, detail::rank_of<S>);
  const auto enqueue = [&](const auto& count) {
    winnow::find_coordinates(exec, source, predicate, out.view, count);
  };
  return detail::fill_growing(call, exec, enqueue, out.view);
}

template <ExecutionSpace Exec, Source S, AnyView Out>
std::int64_t find_coordinates(const Exec& exec, const S& source, Growing<Out> out) {
  return winnow::find_coordinates(exec, source, detail::Nonzero{}, out);
}

}  // namespace winnow
