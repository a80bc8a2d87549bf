// No moment is safe for `Kokkos::push_finalize_hook` alone. Before `main`, Kokkos's stack of hooks
// may not be constructed yet. At the first use of the library Kokkos may be running a hook, which
// it would then run twice. Its list of back ends is made for use before `main`, so the clean-up
// joins that list, and pushes its hook when Kokkos starts.
#include "at_finalize.hpp"

#include <Kokkos_Core.hpp>
#if KOKKOS_VERSION >= 30700
#define KOKKOS_IMPL_PUBLIC_INCLUDE
#include <impl/Kokkos_ExecSpaceManager.hpp>
#undef KOKKOS_IMPL_PUBLIC_INCLUDE
#endif

#include <memory>

namespace winnow::detail {
namespace {

#if KOKKOS_VERSION >= 30700
using BackEnd = Kokkos::Impl::ExecSpaceBase;
using Settings = Kokkos::InitializationSettings;
#else
using BackEnd = Kokkos::Impl::ExecSpaceInitializerBase;
using Settings = Kokkos::InitArguments;
#endif

/// The hook runs while tools still watch. `finalize` covers hooks that were pushed before Kokkos
/// started, and a library that was loaded after.
class CleanUp final : public BackEnd {
 public:
  explicit CleanUp(void (*clean_up)()) : clean_up_(clean_up) {}

  void initialize(const Settings& /*settings*/) override { Kokkos::push_finalize_hook(clean_up_); }
  void print_configuration(std::ostream& /*out*/, bool /*verbose*/) override {}

#if KOKKOS_VERSION >= 30700
  void finalize() override { clean_up_(); }
  void static_fence(const std::string& /*label*/) override {}
#else
  void finalize(bool /*all_spaces*/) override { clean_up_(); }
  void fence() override {}
#if KOKKOS_VERSION >= 30500
  void fence(const std::string& /*label*/) override {}
#endif
#endif

 private:
  void (*clean_up_)();
};

}  // namespace

bool run_at_finalize(void (*clean_up)()) {
  // Back ends end in the order of their names, and memory must go before its back end does. The
  // address keeps apart the copies of the library that several shared objects may hold.
  const std::string name =
      "000_winnow_" + std::to_string(reinterpret_cast<std::uintptr_t>(clean_up));
  Kokkos::Impl::ExecSpaceManager::get_instance().register_space_factory(
      name, std::make_unique<CleanUp>(clean_up));
  return true;
}

}  // namespace winnow::detail
