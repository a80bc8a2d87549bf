// Whatever `parallel_reduce` takes as its result, as a reducer.
#pragma once

#include <winnow/detail/arguments/call.hpp>
#include <winnow/detail/memory/scratch.hpp>

#include <new>

namespace winnow::detail {

/// Stands for the result of a body that reduces nothing.
struct NoReduction {};

template <class T>
concept AnyReducer = std::same_as<typename T::reducer, T> && requires(const T& reducer) {
  reducer.view();
};

/// Sums, as Kokkos does for a scalar or a View, unless the functor has an `init` or a `join`.
template <class Value, class Space, class Functor, class... Tag>
class FunctorReducer {
  static constexpr bool has_init = requires(const Functor& f, Value& value) { f.init(value); };
  static constexpr bool has_join = requires(const Functor& f, Value& value) {
    f.join(value, value);
  };
  static constexpr bool has_tagged_init = requires(const Functor& f, Value& value) {
    f.init(Tag{}..., value);
  };
  static constexpr bool has_tagged_join = requires(const Functor& f, Value& value) {
    f.join(Tag{}..., value, value);
  };
  static_assert(
      !requires(const Functor& f, Value& value) { f.final(value); } &&
          !requires(const Functor& f, Value& value) { f.final(Tag{}..., value); },
      "winnow::scatter_and_reduce: the body must not have a function named final");

  struct Unused {
    explicit Unused(const Functor& /*functor*/) {}
  };

 public:
  using reducer = FunctorReducer;
  using value_type = Value;
  using result_view_type = Kokkos::View<Value, Space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

  FunctorReducer(const Functor& functor, Value* result, bool is_scalar)
      : functor_(functor), result_(result), is_scalar_(is_scalar) {}

  KOKKOS_FUNCTION void init(Value& value) const {
    value = Value();
    if constexpr (has_tagged_init) {
      functor_.init(Tag{}..., value);
    } else if constexpr (has_init) {
      functor_.init(value);
    }
  }

  KOKKOS_FUNCTION void join(Value& into, const Value& from) const {
    if constexpr (has_tagged_join) {
      functor_.join(Tag{}..., into, from);
    } else if constexpr (has_join) {
      functor_.join(into, from);
    } else {
      into += from;
    }
  }

  /// Kokkos 3 joins through volatile references, though only after a barrier.
  template <std::same_as<Value> Same>
  requires joins_volatile KOKKOS_FUNCTION void join(volatile Same& into,
                                                    const volatile Same& from) const {
    join(const_cast<Same&>(into), const_cast<const Same&>(from));
  }

  KOKKOS_FUNCTION Value& reference() const { return *result_; }
  KOKKOS_FUNCTION result_view_type view() const { return result_view_type(result_); }
  KOKKOS_FUNCTION bool references_scalar() const { return is_scalar_; }

 private:
  std::conditional_t<has_init || has_join || has_tagged_init || has_tagged_join, Functor, Unused>
      functor_;
  Value* result_;
  bool is_scalar_;
};

template <class Tag, class Value, class Space, class Functor>
using functor_reducer_t =
    std::conditional_t<std::is_void_v<Tag>, FunctorReducer<Value, Space, Functor>,
                       FunctorReducer<Value, Space, Functor, Tag>>;

template <class Tag, class Exec, class Functor, class Result>
auto reducer_for([[maybe_unused]] const Call<Exec>& call, [[maybe_unused]] const Functor& functor,
                 Result&& result) {
  using Plain = std::remove_cvref_t<Result>;
  if constexpr (AnyReducer<Plain>) {
    return result;
  } else if constexpr (AnyView<Plain>) {
    static_assert(view_rank<Plain> == 0,
                  "winnow::scatter_and_reduce: a View for the result needs rank 0");
    if (result.data() == nullptr) call.refuse("the View for the result is not allocated");
    return functor_reducer_t<Tag, typename Plain::value_type, typename Plain::memory_space,
                             Functor>(functor, result.data(), false);
  } else {
    static_assert(
        std::is_same_v<Result, Plain&> && !std::is_array_v<Plain> && !std::is_pointer_v<Plain>,
        "winnow::scatter_and_reduce: the result must be a variable, a View of rank 0 or a reducer");
    return functor_reducer_t<Tag, Plain, Kokkos::HostSpace, Functor>(functor, &result, true);
  }
}

/// The partial results of the groups of threads of one launch.
template <class Reducer>
struct PartialResults {
  using Value = typename Reducer::value_type;

  Reducer reducer;
  Value* values;

  KOKKOS_FORCEINLINE_FUNCTION void init(Value& partial) const { reducer.init(partial); }

  /// Stores the join of the warp's partials. All threads call this together.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Team& team, Value& partial) const {
    using Warp = typename Team::Warp;
    Warp::barrier();
    WINNOW_DO_NOT_UNROLL
    for (int distance = Warp::lanes / 2; distance > 0; distance /= 2) {
      const Value later = Warp::from_lane(partial, Warp::lane() ^ distance);
      if (Warp::lane() < distance) reducer.join(partial, later);
    }
    if (Warp::lane() == 0)
      new (values + (index_t{team.index()} * Team::size + team.rank()) / Warp::lanes)
          Value(partial);
  }

  /// The body of the reduction that joins them.
  KOKKOS_FUNCTION void operator()(index_t at, Value& all) const { reducer.join(all, values[at]); }
};

template <>
struct PartialResults<NoReduction> {
  using Value = NoReduction;

  KOKKOS_FORCEINLINE_FUNCTION static void init(Value& /*partial*/) {}
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION static void store(const Team& /*team*/, Value& /*partial*/) {}
};

/// Calls `launch(partials)` for a launch of so many teams, and enqueues their joining.
template <AnyTeam Team, class Exec, class Reducer, class Launch>
void with_partial_results([[maybe_unused]] const Exec& exec,
                          [[maybe_unused]] const Reducer& reducer, [[maybe_unused]] int teams,
                          const Launch& launch) {
  if constexpr (std::same_as<Reducer, NoReduction>) {
    launch(PartialResults<NoReduction>{});
  } else {
    const index_t count = index_t{teams} * Team::size / Team::Warp::lanes;
    const Scratch<typename Reducer::value_type, Exec> values(exec, count);
    const PartialResults<Reducer> partials{reducer, values.data()};
    launch(partials);
    enqueue_by_value("winnow::scatter::join", range_policy_t<Exec>(exec, 0, count), partials,
                     reducer);
  }
}

}  // namespace winnow::detail
