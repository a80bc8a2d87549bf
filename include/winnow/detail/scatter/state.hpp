// The memory of one target while values accumulate into it, and the kernels that complete it.
#pragma once

#include <winnow/detail/accumulate/target.hpp>
#include <winnow/detail/scatter/cpu_route.hpp>
#include <winnow/detail/scatter/direct_route.hpp>
#include <winnow/detail/scatter/scaled_cells.hpp>

#include <optional>

namespace winnow::detail {

/// How the threads that add come by their memory.
struct Adders {
  std::optional<index_t> items{};  ///< if Winnow hands them out
  int targets = 1;
  Lifetime lifetime = Lifetime::call;
};

template <class Exec, class Totals>
using kernel_target_t = std::conditional_t<is_cpu<Exec>, CpuTarget<Totals>, GpuTarget<Totals>>;

template <class Exec, class Totals>
using route_t = std::conditional_t<is_cpu<Exec>, CpuRoute<Totals>, DirectRoute<Totals>>;

/// Memory that is zero once `exec` gets to it. A call must leave it so, but an object need not.
template <class Exec>
class ZeroedBytes {
 public:
  ZeroedBytes(const Exec& exec, index_t bytes, Lifetime lifetime)
      : memory_(exec, bytes, lifetime == Lifetime::call ? Contents::zero : Contents::undefined,
                lifetime) {
    const auto dirty =
        lifetime == Lifetime::call ? static_cast<index_t>(memory_->bytes_to_clear()) : bytes;
    clear_words(exec, reinterpret_cast<std::uint32_t*>(data()),
                ceil_div(dirty, sizeof(std::uint32_t)));
  }

  std::byte* data() const { return memory_->data(); }

 private:
  ScratchBytes<Exec> memory_;
};

/// The totals of slots, whatever they stand for.
template <class Exec, class Real, class Op>
class ScatterTotals {
 public:
  using Totals = totals_t<Real, Op>;
  using KernelTarget = kernel_target_t<Exec, Totals>;

  static TargetPlan plan_target(const Exec& exec, index_t slots, index_t columns,
                                const Adders& adders) {
    using Rule = typename Totals::Rule;
    return plan_for(exec,
                    TargetProblem{slots, Totals::planes, columns, sizeof(typename Rule::Partial),
                                  sizeof(typename Totals::Value), table_cells_t<Totals>::cell_bytes,
                                  Totals::planes == 1, adders.targets, adders.items,
                                  cpu_threads(exec, adders)});
  }

  /// Enqueues their initialisation. `in_place` is the target's memory if that serves as the totals.
  ScatterTotals(const Call<Exec>& call, const Exec& exec, Op op, const ScatterLayout& layout,
                const TargetPlan& plan, const Adders& adders, [[maybe_unused]] Real* in_place)
      : is_in_place_(layout.is_in_place),
        empties_pages_(!adders.items),
        copies_{layout.slots,
                aligned(layout.slots,
                        is_cpu<Exec> ? Pages<Totals>::page_slots : ExactTotals::patch_slots),
                plan.copies},
        resolution_(resolution_of(call.name(), op)) {
    const TotalsMemory of_totals = is_in_place_ ? TotalsMemory{} : Totals::memory(copies_);
    TotalsMemory of_pages;
    if constexpr (is_cpu<Exec>) {
      target_.pages = {copies_, layout.has_gaps, cpu_threads(exec, adders), plan.pages,
                       !adders.items};
      of_pages = target_.pages.memory();
    } else {
      target_.cells = plan.cells;
      target_.copies = plan.copies;
      target_.copy_stride = copies_.stride;
      target_.has_short_slots = copies_.stride * plan.copies * Totals::planes < index_t{no_slot};
      target_.sends_rows = plan.exchanges_rows && target_.has_short_slots &&
                           layout.indices.dimensions[layout.indices.rank - 1].step == 1;
    }
    constexpr int group_bits = is_cpu<Exec> ? tuned::page_bits : tuned::gpu_group_bits;
    const index_t flags =
        plan.flags_groups && !is_in_place_ ? ceil_div(layout.slots, 1 << group_bits) : 0;
    const index_t totals_at = aligned(index_t{sizeof(ScatterErrors)} + flags, alignment);
    const index_t zeroed_pages_at = totals_at + aligned(of_totals.zeroed_bytes, alignment);
    const index_t other_pages_at = aligned(of_totals.other_bytes, alignment);
    std::byte* zeroed =
        zeroed_.emplace(exec, zeroed_pages_at + of_pages.zeroed_bytes, adders.lifetime).data();
    std::byte* other = nullptr;
    if (const index_t bytes = other_pages_at + of_pages.other_bytes; bytes > 0)
      other = other_.emplace(exec, bytes, Contents::undefined, adders.lifetime)->data();

    target_.indices = layout.indices;
    target_.errors = reinterpret_cast<ScatterErrors*>(zeroed);
    if (flags > 0) copies_.touched = {reinterpret_cast<bool*>(errors() + 1), group_bits};
    if (!is_in_place_)
      target_.totals = Totals::in(exec, op, copies_, zeroed + totals_at, other, errors());
    if constexpr (Totals::may_be_target) {
      if (is_in_place_) target_.totals = {in_place};
    }
    if constexpr (is_cpu<Exec>) {
      target_.pages.place_in(target_.totals, copies_.touched, zeroed + zeroed_pages_at,
                             other + other_pages_at);
    } else {
      target_.flags_groups = flags > 0;
    }
  }

  const KernelTarget& kernel_target() const { return target_; }
  ScatterErrors* errors() const { return target_.errors; }
  double resolution() const { return resolution_; }

  /// Enqueues the moving of all values into the entries. The totals are then ready for more.
  template <class Entries>
  void fold_into(const Exec& exec, const Entries& entries) const {
    if constexpr (is_cpu<Exec>) {
      if (empties_pages_)
        launch_range(exec, "winnow::scatter::empty_pages", target_.pages.threads(),
                     EmptyPages<Totals>{target_.pages});
    }
    if (!is_in_place_) target_.totals.fold(exec, copies_, entries, errors());
  }

 private:
  /// Of each part of the memory, which starts with the errors and the flags.
  static constexpr index_t alignment = 256;

  static index_t aligned(index_t number, index_t granule) {
    return ceil_div(number, granule) * granule;
  }

  /// Kernels on the default instance may add to an object too.
  static int cpu_threads(const Exec& exec, const Adders& adders) {
    if constexpr (is_cpu<Exec>) {
      if (adders.items) return static_cast<int>(clamp(*adders.items, 1, exec.concurrency()));
      return max(exec.concurrency(),
                 adders.lifetime == Lifetime::object ? Exec().concurrency() : 1);
    } else {
      return 0;
    }
  }

  bool is_in_place_;
  bool empties_pages_;  ///< since the threads do not know when they have made their last add
  SlotCopies copies_;
  double resolution_;
  std::optional<ZeroedBytes<Exec>> zeroed_;
  std::optional<ScratchBytes<Exec>> other_;
  KernelTarget target_;
};

/// The totals of a user's target, which has been checked.
template <class Exec, AnyTarget Target, class Op>
class ScatterState : public ScatterTotals<Exec, real_t<entry_t<Target>>, Op> {
  using Real = real_t<entry_t<Target>>;
  using Base = ScatterTotals<Exec, Real, Op>;

 public:
  using Entry = entry_t<Target>;

  ScatterState(const Call<Exec>& call, const Exec& exec, const Target& target, Op op,
               const Adders& adders)
      : ScatterState(call, exec, target, op, adders, plan_for_target(call, exec, target, adders)) {}

  const plain_view_t<Target>& view() const { return view_; }

  void fold(const Exec& exec) const { this->fold_into(exec, entries_); }

  void throw_if_any(const Call<Exec>& call, const ScatterErrors& errors) const {
    if (errors.count() != 0)
      throw_scatter_errors(call.name(), errors, geometry_, describe(view_), this->resolution());
  }

 private:
  struct Planned {
    TargetGeometry geometry;
    ScatterLayout layout;
    TargetPlan plan;
    Real* data;
  };

  static Planned plan_for_target(const Call<Exec>& call, const Exec& exec, const Target& target,
                                 const Adders& adders) {
    const TargetGeometry geometry = geometry_of(target);
    ScatterLayout layout =
        lay_out(call.name(), geometry,
                Base::Totals::may_be_target ? SlotOrder::in_place : SlotOrder::of_memory);
    const TargetPlan plan =
        Base::plan_target(exec, layout.slots, geometry.rank == 2 ? geometry.extents[1] : 0, adders);
    if (plan.copies > 1 && layout.is_in_place)
      layout = lay_out(call.name(), geometry, SlotOrder::of_memory);
    if (plan.exchanges_rows && plan.cells.kind == CellKind::none && plan.copies == 1 &&
        !layout.is_in_place && Base::Totals::planes == 1)
      layout = lay_out(call.name(), geometry, SlotOrder::padded);
    return {geometry, layout, plan, reinterpret_cast<Real*>(array_of(plain_view(target)).data)};
  }

  ScatterState(const Call<Exec>& call, const Exec& exec, const Target& target, Op op,
               const Adders& adders, const Planned& planned)
      : Base(call, exec, op, planned.layout, planned.plan, adders, planned.data),
        view_(plain_view(target)),
        geometry_(planned.geometry),
        entries_{planned.data, planned.layout.entries} {}

  plain_view_t<Target> view_;
  TargetGeometry geometry_;
  TargetEntries<Real> entries_;
};

}  // namespace winnow::detail
