// Accumulator: accumulation inside kernels that the user launches.
#pragma once

#include <winnow/detail/base/host_owner.hpp>
#include <winnow/detail/scatter/kept_state.hpp>

namespace winnow {

/// Takes the place of a `ScatterView` over a target of rank 1 to 4. Capture it by value, call `add`
/// in any number of kernels on Exec, and then `finish`. Copies share their state. The target must
/// be left alone from the first `add` until `finish` has run.
template <AnyTarget Target, Operator Op = Sum,
          ExecutionSpace Exec = typename Target::execution_space>
class Accumulator {
  using T = detail::entry_t<Target>;
  using Totals = detail::totals_t<detail::real_t<T>, Op>;
  using Route = detail::route_t<Exec, Totals>;
  using State = detail::KeptState<Exec, Target, Op>;

 public:
  /// A placeholder, to be assigned or rebound before any other use.
  Accumulator() = default;

  /// Enqueues the initialisation on `exec`. Its memory comes from the library's scratch, so making
  /// one in each time step allocates only the first time.
  Accumulator(const Exec& exec, const Target& target, Op op = {}) {
    const detail::Call<Exec> call("winnow::Accumulator");
    detail::check_targets<Op>(call, target);
    bind(call, exec, target, op);
  }

  /// Turns to another target, or to the same one after it has been resized, and reuses its memory.
  /// Values that wait for `finish` first go to the old target, and their errors to the next
  /// `finish`. Copies that were made before stay with the old target.
  void rebind(const Exec& exec, const Target& target) {
    rebind(exec, target, state_.is_empty() ? Op{} : state_->op());
  }

  void rebind(const Exec& exec, const Target& target, Op op) {
    const detail::Call<Exec> call("winnow::Accumulator::rebind");
    detail::check_targets<Op>(call, target);
    // What `bind` would refuse must not cost the old state.
    detail::resolution_of(call.name(), op);
    detail::lay_out(call.name(), detail::geometry_of(target), detail::SlotOrder::in_place);
    if (state_.is_empty()) return bind(call, exec, target, op);
    const detail::Scratch<detail::ScatterErrors, Exec> errors(exec, 1);
    state_->fold(exec);
    detail::launch_range(exec, "winnow::scatter::carry_errors", 1,
                         detail::CarryErrors{target_.errors, errors.data()});
    *this = Accumulator();
    bind(call, exec, target, op);
    detail::launch_range(exec, "winnow::scatter::carry_errors", 1,
                         detail::CarryErrors{errors.data(), target_.errors});
  }

  /// As for a Sink. An add whose entry does not exist is counted, and `finish` reports it.
  template <class... IndicesAndValue>
  KOKKOS_FORCEINLINE_FUNCTION void add(const IndicesAndValue&... arguments) const {
    static_assert(
        sizeof...(arguments) == rank + 1 || (rank == 1 && sizeof...(arguments) == 3),
        "winnow::Accumulator: add takes one index per dimension of the target, and then a value");
    with_intake([&](auto& intake) { intake.add(arguments...); });
  }

  template <class... IndicesAndRow>
  KOKKOS_FORCEINLINE_FUNCTION void add_row(const IndicesAndRow&... arguments) const {
    static_assert(
        sizeof...(arguments) == rank,
        "winnow::Accumulator: add_row takes all indices but the last, and then a Kokkos::Array");
    with_intake([&](auto& intake) { intake.add_row(arguments...); });
  }

  /// Completes the target, and is then ready for more. It waits, throws and takes `rejected` as
  /// `scatter` does. Throws `std::invalid_argument` if there is no target, or if no one else holds
  /// it, as after `Kokkos::resize`.
  template <AnyView... Rejected>
  requires(sizeof...(Rejected) <= 1) void finish(const Exec& exec,
                                                 const Rejected&... rejected) const {
    const detail::Call<Exec> call("winnow::Accumulator::finish");
    if (state_.is_empty())
      call.refuse("the Accumulator was default-constructed, and has no target");
    state_->finish(call, exec, detail::rejected_or_throw(rejected...));
  }

 private:
  static constexpr std::size_t rank = detail::target_rank<Target>;

  void bind(const detail::Call<Exec>& call, const Exec& exec, const Target& target, Op op) {
    state_ = detail::HostOwner<State>::make(call, exec, target, op);
    target_ = state_->state().kernel_target();
  }

  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void with_intake(const Use& use) const {
    if (target_.errors == nullptr) [[unlikely]]
      Kokkos::abort("winnow::Accumulator: it was default-constructed, and has no target");
    Route route(target_);
    detail::ScatterIntake<T, Op, Route> intake(detail::with_constants<Target>(target_.indices),
                                               target_.errors, route);
    use(intake);
    intake.close();
  }

  // Keep these small. Kokkos passes a lambda of over 512 bytes through constant memory, which waits
  // for earlier kernels and cannot be captured in a graph.
  detail::kernel_target_t<Exec, Totals> target_;
  detail::HostOwner<State> state_;
};

}  // namespace winnow
