// Runs a body under a policy of Kokkos, where its threads have no team's cells.
#pragma once

#include <winnow/detail/base/pack.hpp>
#include <winnow/detail/scatter/gpu_route.hpp>
#include <winnow/detail/scatter/reduction.hpp>
#include <winnow/detail/scatter/state.hpp>

namespace winnow::detail {

template <class Taking>
using totals_of_t = totals_t<real_t<typename Taking::Entry>, typename Taking::Operator>;

/// Lets a body take temporaries by reference.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T& as_lvalue(T&& temporary) {
  return temporary;
}

/// Calls `body(first, sinks..., partial)`, or without a partial that stands for none.
template <class... Taking>
struct WithSinks {
  template <class Body, class First, class Partial, class... Intakes>
  KOKKOS_FORCEINLINE_FUNCTION static void call(const Body& body, const First& first,
                                               [[maybe_unused]] Partial& partial,
                                               Intakes&... intakes) {
    if constexpr (std::same_as<Partial, NoReduction>) {
      body(first, as_lvalue(Taking::sink(intakes))...);
    } else {
      body(first, as_lvalue(Taking::sink(intakes))..., partial);
    }
  }
};

template <class Policy, class Body, class... Taking>
struct BodyWithSinks {
  using Exec = typename Policy::execution_space;
  using Member = typename Policy::member_type;

  Body body;
  Pack<kernel_target_t<Exec, totals_of_t<Taking>>...> targets;

  template <class Partial = NoReduction>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Member& member, Partial&& partial = {}) const {
    start(member, partial, std::index_sequence_for<Taking...>{});
  }

  template <class Partial, std::size_t... At>
  KOKKOS_FORCEINLINE_FUNCTION void start(const Member& member, Partial& partial,
                                         std::index_sequence<At...> /*targets*/) const {
    run(member, partial,
        Taking::intake(item_of<At>(targets), as_lvalue(route_to(item_of<At>(targets))))...);
  }

  template <class Totals>
  KOKKOS_FORCEINLINE_FUNCTION static CpuRoute<Totals> route_to(const CpuTarget<Totals>& target) {
    target.pages.join();
    return CpuRoute<Totals>(target);
  }

  template <class Totals>
  KOKKOS_FORCEINLINE_FUNCTION static GpuRoute<Totals> route_to(const GpuTarget<Totals>& target) {
    return {target, is_team_policy<Policy>};
  }

  template <class Partial, class... Intakes>
  KOKKOS_FORCEINLINE_FUNCTION void run(const Member& member, Partial& partial,
                                       Intakes&&... intakes) const {
    WithSinks<Taking...>::call(body, member, partial, intakes...);
    (intakes.close(), ...);
  }
};

template <class... Partial>
struct NamesValueType {};
template <class Partial>
struct NamesValueType<Partial> {
  using value_type = Partial;
};

/// Takes the policy's work tag, which the body already has, and any partial result by its type.
template <class Policy, class Run, class... Partial>
struct PolicyFunctor : NamesValueType<Partial...> {
  Run run;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const typename Policy::member_type& member,
                                              Partial&... partial) const {
    run(member, partial...);
  }

  template <std::same_as<typename Policy::work_tag> Tag>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Tag /*tag*/,
                                              const typename Policy::member_type& member,
                                              Partial&... partial) const {
    run(member, partial...);
  }
};

/// The same teams and scratch, on `exec`.
template <class Policy>
Policy on_instance(const typename Policy::execution_space& exec, const Policy& policy) {
  const int lanes = policy.impl_auto_vector_length() ? 1 : policy.impl_vector_length();
  Policy moved = policy.impl_auto_team_size()
                     ? Policy(exec, policy.league_size(), Kokkos::AUTO, lanes)
                     : Policy(exec, policy.league_size(), policy.team_size(), lanes);
  if (policy.chunk_size() > 0) moved.set_chunk_size(policy.chunk_size());
  for (int level = 0; level < 2; ++level) {
    const std::size_t per_team = policy.scratch_size(level, 0);
    const std::size_t per_thread = policy.scratch_size(level, 1) - per_team;
    moved.set_scratch_size(level, Kokkos::PerTeam(per_team), Kokkos::PerThread(per_thread));
  }
  return moved;
}

template <class Policy, class Run, class Reducer>
void enqueue_under(const char* label, const Policy& policy, const Run& run,
                   [[maybe_unused]] const Reducer& reducer) {
  if constexpr (std::same_as<Reducer, NoReduction>) {
    enqueue_by_value(label, policy, PolicyFunctor<Policy, Run>{{}, run});
  } else {
    enqueue_by_value(label, policy,
                     PolicyFunctor<Policy, Run, typename Reducer::value_type>{{}, run}, reducer);
  }
}

/// Enqueues `body(member, sinks..., partial)` for each member of the policy.
template <class... Taking, class Policy, class Body, class Reducer, class... Targets>
void run_under_policy(const char* label, const Policy& policy, const Body& body,
                      const Reducer& reducer, const Targets&... targets) {
  const BodyWithSinks<Policy, Body, Taking...> run{body, {{targets}...}};
  with_parameters(policy.space(), run,
                  [&](const auto& passed) { enqueue_under(label, policy, passed, reducer); });
}

}  // namespace winnow::detail
