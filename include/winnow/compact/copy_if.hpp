// copy_if: the values of the hits, in row-major order. Items are any trivially copyable type.
// Without a predicate, the nonzero items are the hits.
#pragma once

#include <winnow/core/growing.hpp>
#include <winnow/detail/compact/calls/copy_if.hpp>
#include <winnow/detail/compact/tile_as_values.hpp>
#include <winnow/detail/primitives/growing.hpp>

namespace winnow {

/// Returns the values of the hits. Waits for `exec`.
template <ExecutionSpace Exec, Source S, Functor Predicate = detail::Nonzero>
detail::vector_t<item_t<S>, Exec> copy_if(const Exec& exec, const S& source,
                                          const Predicate& predicate = {}) {
  const detail::Call<Exec> call("winnow::copy_if");
  call.check_source(source);
  return detail::making_room([&] {
    detail::vector_t<item_t<S>, Exec> values;
    detail::with_items_and_marker(
        exec, source, predicate, [&]<class Items>(const Items& items, const auto& marker) {
          detail::compact_to_size(exec, marker, [&](std::int64_t count) {
            values = detail::allocate<decltype(values)>(exec, call.label("values"), count);
            return detail::EmitValues<Items>{items, detail::array_of(values)};
          });
        });
    return values;
  });
}

/// Enqueues the filling of `out` with the first hits' values, as far as it reaches, and of the
/// rank-0 View `count` with the full number of hits. Later slots of `out` are left as they are.
/// Throws `std::invalid_argument` if the type of `count` is too narrow or arguments overlap.
template <ExecutionSpace Exec, Source S, Functor Predicate, AnyView Out, AnyView Count>
void copy_if(const Exec& exec, const S& source, const Predicate& predicate, const Out& out,
             const Count& count) {
  static_assert(std::same_as<item_t<Out>, item_t<S>>,
                "winnow::copy_if: the output View needs the item type of the source");
  const detail::Call<Exec> call("winnow::copy_if");
  call.template check_output<1>(out, source);
  call.template check_index_output<0>(count, call.check_source(source), source, out);
  detail::with_items_and_marker(
      exec, source, predicate, [&]<class Items>(const Items& items, const auto& marker) {
        detail::copy_hits(exec, marker, detail::EmitValues<Items>{items, detail::array_of(out)},
                          detail::IndexArray(count));
      });
}

template <ExecutionSpace Exec, Source S, AnyView Out, AnyView Count>
void copy_if(const Exec& exec, const S& source, const Out& out, const Count& count) {
  winnow::copy_if(exec, source, detail::Nonzero{}, out, count);
}

/// Returns the number of hits, all of which are then in `out`. Waits for `exec`.
template <ExecutionSpace Exec, Source S, Functor Predicate, AnyView Out>
std::int64_t copy_if(const Exec& exec, const S& source, const Predicate& predicate,
                     Growing<Out> out) {
  const detail::Call<Exec> call("winnow::copy_if");
  const auto enqueue = [&](const auto& count) {
    winnow::copy_if(exec, source, predicate, out.view, count);
  };
  return detail::fill_growing(call, exec, enqueue, out.view);
}

template <ExecutionSpace Exec, Source S, AnyView Out>
std::int64_t copy_if(const Exec& exec, const S& source, Growing<Out> out) {
  return winnow::copy_if(exec, source, detail::Nonzero{}, out);
}

}  // namespace winnow
