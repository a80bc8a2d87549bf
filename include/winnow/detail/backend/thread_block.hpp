// What the threads of a CUDA or HIP thread block do together.
#pragma once

#include <winnow/detail/backend/groups.hpp>

namespace winnow::detail {

template <int Size, class BlockWarp>
class ThreadBlock {
 public:
  using Warp = BlockWarp;
  static constexpr int size = Size;

  static constexpr bool is_serial = false;
  static constexpr bool has_warps = true;

  WINNOW_GPU_FUNCTION static int index() { return static_cast<int>(blockIdx.x); }
  WINNOW_GPU_FUNCTION static int count() { return static_cast<int>(gridDim.x); }
  WINNOW_GPU_FUNCTION static int rank() {
    const unsigned own = threadIdx.y;
    __builtin_assume(own < Size);
    return static_cast<int>(own);
  }
  WINNOW_GPU_FUNCTION static void barrier() { __syncthreads(); }
  WINNOW_GPU_FUNCTION static int votes(bool flag) { return __syncthreads_count(flag); }

  template <class T>
  WINNOW_GPU_FUNCTION static Prefix<T> scan(T value) {
    constexpr int most_added_in_turn = 8;
    const int warp = rank() / Warp::lanes;
    const Prefix<T> in_warp = Warp::scan(value);
    if constexpr (warps > most_added_in_turn) {
      const Prefix<T> of_warps = Warp::scan(from_each_warp(in_warp.total, T{0}));
      return {in_warp.before + Warp::shuffle(of_warps.before, warp), of_warps.total};
    } else {
      T* warp_totals = ptx::shared_array<T, warps, WarpTotals>();
      if (Warp::lane() == 0) warp_totals[warp] = in_warp.total;
      barrier();
      Prefix<T> in_team{in_warp.before, 0};
      WINNOW_UNROLL
      for (int other = 0; other < warps; ++other) {
        if (other < warp) in_team.before += warp_totals[other];
        in_team.total += warp_totals[other];
      }
      barrier();
      return in_team;
    }
  }

  WINNOW_GPU_FUNCTION static int sum(int value) {
    return Warp::sum(from_each_warp(Warp::sum(value), 0));
  }

  template <class T>
  WINNOW_GPU_FUNCTION static T least(T value) {
    return Warp::least(from_each_warp(Warp::least(value), highest<T>));
  }

  template <class T>
  WINNOW_GPU_FUNCTION static T fetch_add(T* address, T value) {
    return shared_fetch_add(address, value);
  }

 private:
  static constexpr int warps = Size / Warp::lanes;

  struct WarpTotals;
  struct WarpValues;

  /// Gives lane w the value of warp w, and the lanes past the last warp `padding`.
  template <class T>
  WINNOW_GPU_FUNCTION static T from_each_warp(T value, T padding) {
    T* values = ptx::shared_array<T, warps, WarpValues>();
    if (Warp::lane() == 0) values[rank() / Warp::lanes] = value;
    barrier();
    const T taken = Warp::lane() < warps ? values[Warp::lane()] : padding;
    barrier();
    return taken;
  }
};

}  // namespace winnow::detail
