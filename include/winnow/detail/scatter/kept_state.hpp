// The state that the copies of an Accumulator share on the host.
#pragma once

#include <winnow/detail/scatter/engine.hpp>

#include <exception>

namespace winnow::detail {

struct CarryErrors {
  ScatterErrors* from;
  ScatterErrors* to;

  KOKKOS_FUNCTION void operator()(index_t /*i*/) const {
    *to = *from;
    to->has_carried = from->count() != 0 ? 1 : 0;
    *from = {};
  }
};

template <class Exec, AnyTarget Target, class Op>
class KeptState {
 public:
  KeptState(const Call<Exec>& call, const Exec& exec, const Target& target, Op op)
      : op_(op),
        stream_(stream_of(exec).id),
        holders_(plain_view(target).use_count()),
        state_(call, exec, target, op, Adders{std::nullopt, 1, Lifetime::object}),
        holds_target_(plain_view(target).use_count() > holders_) {}

  KeptState(const KeptState&) = delete;
  KeptState& operator=(const KeptState&) = delete;

  /// Its memory goes back to the stream that it came from, which must not use it before all is
  /// done.
  ~KeptState() {
    if (!is_settled_ || std::uncaught_exceptions() > 0) Kokkos::fence();
  }

  const ScatterState<Exec, Target, Op>& state() const { return state_; }
  Op op() const { return op_; }

  template <class Rejected>
  void finish(const Call<Exec>& call, const Exec& exec, const Rejected& rejected) {
    if (holds_target_ && state_.view().use_count() == 1) {
      call.refuse("no one else holds the target, " + describe(state_.view()) +
                  "; after resizing or replacing it, call rebind");
    }
    check_rejected(call, rejected, state_.view());
    fold(exec);
    report_scatter_errors(call, exec, rejected, state_);
  }

  void fold(const Exec& exec) {
    state_.fold(exec);
    is_settled_ = stream_of(exec).id == stream_;
  }

 private:
  Op op_;
  std::uint64_t stream_;
  int holders_;
  ScatterState<Exec, Target, Op> state_;
  bool
      holds_target_;  ///< an unmanaged View may tell the holders of its memory, but is none of them
  bool is_settled_ = false;  ///< it has been finished, and last on its own stream
};

}  // namespace winnow::detail
