// Compiles as it is. With one of the macros defined, it must fail with that misuse's sentence.
#include <winnow/winnow.hpp>

#if defined(DUAL_VIEW)
#include <Kokkos_DualView.hpp>
#endif

void misuse(const Kokkos::DefaultExecutionSpace& exec, const Kokkos::View<float*>& values,
            const Kokkos::View<int*>& indices, const Kokkos::View<int>& count) {
#if defined(CONST_OUTPUT)
  winnow::find_indices(exec, values, Kokkos::View<const int*>(indices), count);
#elif defined(REAL_INDICES)
  winnow::smallest_k(exec, indices, indices, values);
#elif defined(REAL_BINS)
  winnow::scatter_add(exec, values, indices, indices, count);
#elif defined(LOSSY_TARGET)
  winnow::scatter_add(exec, indices, values, indices, count);
#elif defined(WRONG_RANK)
  winnow::smallest_k_per_row(exec, values, 3);
#elif defined(WRONG_VALUE)
  winnow::kth_smallest(exec, values, 3, count);
#elif defined(WRONG_ARITY)
  winnow::computed(3, 3, [](int i) { return i; });
#elif defined(WRONG_SINK)
  winnow::scatter(
      exec, 3, values, winnow::Max{},
      KOKKOS_LAMBDA(int i, winnow::Sink<float>& sink) { sink.add(i, 1); });
#elif defined(ROW_AS_VALUE)
  winnow::Accumulator(exec, values).add(0, Kokkos::Array<float, 3>{});
#elif defined(FIXED_INTEGERS)
  winnow::scatter(exec, 3, indices, winnow::fixed_point(1),
                  KOKKOS_LAMBDA(int, winnow::Sink<int, winnow::FixedPoint>&){});
#elif defined(MISSING_INDEX)
  winnow::Accumulator(exec, Kokkos::View<float***>()).add(0, 0, 1);
#elif defined(UNSIGNED_SKIP)
  winnow::bucket_by(exec, Kokkos::View<unsigned*>(), 3, winnow::skip_no_index);
#elif defined(DUAL_VIEW)
  Kokkos::DualView<int*> dual;
  winnow::bincount(exec, winnow::find_indices(exec, dual), dual);
  winnow::copy_if(exec, indices, winnow::growing(dual));
  winnow::smallest_k(exec, values, values, dual);
  winnow::make_lists<int>(exec, 3, KOKKOS_LAMBDA(int, winnow::ListWriter<int>&){}, dual, indices,
                          count);
#elif defined(HOST_SOURCE)
  winnow::argmin(exec, Kokkos::View<float*, Kokkos::HostSpace>());
#elif defined(HOST_OUTPUT)
  winnow::count_if(exec, values, Kokkos::View<int, Kokkos::HostSpace>());
#endif
  winnow::count_if(exec, indices, count);
  winnow::count_if(exec, values, count);
}
