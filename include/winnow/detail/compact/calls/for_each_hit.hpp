// Checks a user's emitter, and compacts through it.
#pragma once

#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/compact/emitters.hpp>
#include <winnow/detail/compact/engine.hpp>

namespace winnow::detail {

template <class Emit>
struct EmitListedHit {
  Emit emit;
  const std::uint32_t* indices;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(index_t slot) const {
    emit(slot, static_cast<index_t>(indices[slot]));
  }
};

struct CopyCount {
  const index_t* from;
  IndexArray to;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const { to.store(0, *from); }
};

/// An emitter that may be costly gets a thread for each hit, from a list of them. It has effects,
/// so it is never probed.
template <class Exec, class Marker, class Emit>
void emit_hits(const Exec& exec, const Marker& marker, const Emit& emit, IndexArray total) {
  const index_t n = marker.size();
  const CostVerdict verdict = cost_of<Emit>(exec, n * index_t{sizeof(std::uint32_t)});
  const bool lists = verdict.evaluation == Evaluation::apart && n <= highest<std::uint32_t>;
  const SpareScratch<std::uint32_t, Exec> indices(exec, lists ? n : 0);
  if (indices.is_empty()) return compact(exec, marker, EmitByFunctor<Emit>{{}, emit}, total);
  const Scratch<index_t, Exec> count(exec, 1);
  compact(exec, marker, EmitIndices<std::uint32_t>{{}, {indices.data(), 1, n}},
          IndexArray(count.data()));
  launch_timed(exec, "winnow::compact::emit_listed", {n, count.data()}, verdict.timings,
               EmitListedHit<Emit>{emit, indices.data()});
  launch_range(exec, "winnow::compact::copy_count", total.is_empty() ? 0 : 1,
               CopyCount{count.data(), total});
}

template <class Emit, class Exec, Source S>
void check_emitter(const Call<Exec>& call, const S& source) {
  static_assert(is_functor_class<Emit>());
  static_assert(std::invocable<const Emit&, index_t, index_t>,
                "winnow: the emitter must take a slot and an index");
  // Both a slot and an index can be as large as the index of the last item.
  require_coordinates_fit<Emit>(call.name(), Grid<2>{{size_of(source), size_of(source)}});
}

template <class Exec, Source S, class Predicate, class Emit>
void emit_each(const Call<Exec>& call, const Exec& exec, const S& source,
               const Predicate& predicate, const Emit& emit, IndexArray total) {
  check_emitter<Emit>(call, source);
  with_marker(exec, source, predicate,
              [&](const auto& marker) { emit_hits(exec, marker, emit, total); });
}

}  // namespace winnow::detail
