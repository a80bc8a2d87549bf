// Checks a user's emitter, and compacts through it.
#pragma once

#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/compact/emitters.hpp>
#include <winnow/detail/compact/engine.hpp>

namespace winnow::detail {

template <class Exec, Source S, class Predicate, class Emit>
void emit_each(const Call<Exec>& call, const Exec& exec, const S& source,
               const Predicate& predicate, const Emit& emit, IndexArray total) {
  static_assert(is_functor_class<Emit>());
  static_assert(std::invocable<const Emit&, index_t, index_t>,
                "winnow::for_each_hit: the emitter must take a slot and an index");
  // Both a slot and an index can be as large as the index of the last item.
  require_coordinates_fit<Emit>(call.name(), Grid<2>{{size_of(source), size_of(source)}});
  with_marker(exec, source, predicate, [&](const auto& marker) {
    compact(exec, marker, EmitByFunctor<Emit>{{}, emit}, total);
  });
}

}  // namespace winnow::detail
