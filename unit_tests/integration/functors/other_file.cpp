#include "heavy.hpp"

#include <winnow/accumulate/scatter.hpp>

namespace test {

#if defined(KOKKOS_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE)
KOKKOS_FUNCTION int called_zero(Index i, int rounds) { return crowded_zero(i, rounds); }
#endif

#if defined(KOKKOS_ENABLE_CUDA)
/// No GPU has an atomic of this size.
struct Triple {
  Index words[3];

  KOKKOS_FUNCTION friend Triple operator+(const Triple& left, const Triple& right) {
    return {{left.words[0] + right.words[0]}};
  }
};

struct CountTwice {
  Triple* total;

  KOKKOS_FUNCTION void operator()(Index /*i*/, winnow::Sink<int>& sink) const {
    sink.add(0, 1);
    Kokkos::atomic_add(total, Triple{{1}});
  }
};

void count_twice(Index n, const Vector<int, Device>& by_sink,
                 const Vector<Index, Device>& by_locks) {
  winnow::scatter(Device(), Range<Device>(0, n), by_sink, winnow::Sum{},
                  CountTwice{reinterpret_cast<Triple*>(by_locks.data())});
}
#endif

}  // namespace test
