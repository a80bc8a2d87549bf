// Checks the arguments of scatter, runs its body, and completes its targets.
#pragma once

#include <winnow/detail/scatter/over_range.hpp>
#include <winnow/detail/scatter/points.hpp>

#include <tuple>

namespace winnow::detail {

/// Of one target: its type of entries, its operator, and the sink that a body gets for it.
template <AnyTarget Target, class Op, template <class, class> class SinkOf>
struct TakingBy {
  using Entry = entry_t<Target>;
  using Operator = Op;

  template <class Intake>
  KOKKOS_FORCEINLINE_FUNCTION static SinkOf<Entry, Op> sink(Intake& intake) {
    return SinkOf<Entry, Op>(intake);
  }

  template <class Route, class KernelTarget>
  KOKKOS_FORCEINLINE_FUNCTION static ScatterIntake<Entry, Op, Route> intake(
      const KernelTarget& target, Route& route) {
    return {with_constants<Target>(target.indices), target.errors, route};
  }
};

template <AnyTarget Target>
std::tuple<const Target&> each_target(const Target& target) {
  return {target};
}

template <class... Each>
const std::tuple<Each...>& each_target(const Targets<Each...>& targets) {
  return targets.each;
}

template <class T>
concept OneOrMoreTargets = requires(const T& targets) {
  detail::each_target(targets);
};

/// Checks each target, and that it overlaps no later one.
template <class Op, class Exec, class First, class... Later>
void check_targets(const Call<Exec>& call, const First& first, const Later&... later) {
  check_target<Op>(call, plain_view(first), plain_view(later)...);
  if constexpr (sizeof...(Later) > 0) check_targets<Op>(call, later...);
}

template <class Exec, class... Each>
void check_rejected(const Call<Exec>& /*call*/, ThrowErrors /*rejected*/,
                    const Each&... /*targets*/) {}

template <class Exec, AnyView Rejected, class... Each>
void check_rejected(const Call<Exec>& call, const Rejected& rejected, const Each&... targets) {
  call.template check_index_output<0>(rejected, 0, plain_view(targets)...);
}

/// Whether a body takes what its policy gives, and then More.
template <class Policy, class Body, class... More>
constexpr bool suits_policy() {
  if constexpr (is_team_policy<Policy>) {
    return std::invocable<const Body&, const typename Policy::member_type&, More&...>;
  } else {
    return CallableAt<Body, decltype(grid_of_policy("", std::declval<Policy>()))::rank, More...>;
  }
}

/// `Partial` is the value type of the reducer, if there is one.
template <template <class, class> class SinkOf, class... Partial>
struct BodyRunner {
  template <class Exec, class Policy, class Op, class Functor, class Reducer, class Rejected,
            class... Each>
  static void run(const Call<Exec>& call, const Exec& exec, const char* label, const Policy& policy,
                  Op op, const Functor& functor, const Reducer& reducer, const Rejected& rejected,
                  const Each&... targets) {
    using Body = untagged_t<Policy, Functor>;
    constexpr bool suits = suits_policy<Policy, Body, SinkOf<entry_t<Each>, Op>..., Partial...>();
    static_assert(is_functor_class<Functor>());
    static_assert(suits,
                  "winnow::scatter: the body must take any work tag, one integer per dimension or "
                  "the team's member, "
                  "a winnow::Sink<T, Op>& for each target's type T and the operator Op, and in a "
                  "reduction the partial result");
    check_targets<Op>(call, targets...);
    check_rejected(call, rejected, targets...);
    if constexpr (sizeof...(Partial) != 0 && AnyView<Rejected>)
      call.check_apart(rejected, reducer.view());
    constexpr bool runs = suits && (Op::template accepts<entry_t<Each>> && ...);
    const auto complete = [&](const auto&... states) {
      (states.fold(exec), ...);
      report_scatter_errors(call, exec, rejected, states...);
    };
    if constexpr (runs && is_team_policy<Policy>) {
      static_assert(std::same_as<typename Policy::execution_space, Exec>,
                    "winnow::scatter: a TeamPolicy must be for the execution space of the call");
      static_assert(
          !requires { functor.team_shmem_size(1); },
          "winnow::scatter: ask for team scratch through the policy, not through team_shmem_size");
      [&](const auto&... states) {
        run_under_policy<TakingBy<Each, Op, SinkOf>...>(
            label, on_instance(exec, policy), Body{functor}, reducer, states.kernel_target()...);
        complete(states...);
      }(ScatterState<Exec, Each, Op>(call, exec, targets, op, {{}, sizeof...(Each)})...);
    } else if constexpr (runs) {
      const auto grid = grid_of_policy(call.name(), policy);
      require_coordinates_fit<Body, SinkOf<entry_t<Each>, Op>..., Partial...>(call.name(), grid);
      [&](const auto&... states) {
        run_over_range<TakingBy<Each, Op, SinkOf>...>(exec, label, points_of<Policy>(grid),
                                                      Body{functor}, reducer,
                                                      states.kernel_target()...);
        complete(states...);
      }(ScatterState<Exec, Each, Op>(call, exec, targets, op, {grid.size(), sizeof...(Each)})...);
    }
  }
};

template <template <class, class> class SinkOf, class Exec, class Policy, class All, class Op,
          class Body, class Rejected>
void scatter_body(const char* label, const Exec& exec, const Policy& policy, const All& targets,
                  Op op, const Body& body, const Rejected& rejected) {
  const Call<Exec> call("winnow::scatter");
  std::apply(
      [&](const auto&... each) {
        BodyRunner<SinkOf>::run(call, exec, label, policy, op, body, NoReduction{}, rejected,
                                each...);
      },
      each_target(targets));
}

template <template <class, class> class SinkOf, class Exec, class Policy, class All, class Op,
          class Body, class Result, class Rejected>
void reduce_body(const char* label, const Exec& exec, const Policy& policy, const All& targets,
                 Op op, const Body& body, Result&& result, const Rejected& rejected) {
  const Call<Exec> call("winnow::scatter_and_reduce");
  const auto reducer =
      reducer_for<typename TagOf<Policy>::type>(call, body, std::forward<Result>(result));
  using Runner = BodyRunner<SinkOf, typename decltype(reducer)::value_type>;
  std::apply(
      [&](const auto&... each) {
        (call.check_apart(reducer.view(), plain_view(each)), ...);
        Runner::run(call, exec, label, policy, op, body, reducer, rejected, each...);
      },
      each_target(targets));
}

}  // namespace winnow::detail
