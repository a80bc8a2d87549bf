// One bit per item, which kernels can test and set.
#pragma once

#include <winnow/detail/base/errors.hpp>
#include <winnow/detail/memory/allocate.hpp>
#include <winnow/detail/memory/fill.hpp>
#include <winnow/detail/source/mask_words.hpp>

#include <string>

namespace winnow {

/// A mask of up to 2^42 bits. Like a View, a copy shares the bits of its original.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class BitMask {
 public:
  using memory_space = typename MemorySpace::memory_space;
  using value_type = bool;
  using Words = Kokkos::View<std::uint32_t*, memory_space>;

  BitMask() = default;

  /// Allocates n bits and enqueues their clearing on `exec`.
  template <ExecutionSpace Exec>
  BitMask(const Exec& exec, const std::string& label, std::int64_t n)
      : BitMask(exec, label, n, detail::Uninitialized{}) {
    clear(exec);
  }

  template <ExecutionSpace Exec>
  BitMask(const Exec& exec, const std::string& label, std::int64_t n, detail::Uninitialized /*tag*/)
      : size_(n) {
    detail::require_in_range("winnow::BitMask", "n", n, detail::most_items);
    words_ = detail::allocate<Words>(exec, label, detail::word_count(n));
  }

  KOKKOS_FUNCTION std::int64_t size() const { return size_; }
  std::string label() const { return words_.label(); }

  /// Item i is bit i % 32 of word i / 32. The bits past `size()` are zero, and must stay so.
  KOKKOS_FUNCTION const Words& words() const { return words_; }

  /// Whether bit i is set; false for an i outside the mask.
  KOKKOS_FORCEINLINE_FUNCTION bool test(std::int64_t i) const {
    return detail::is_below(i, size_) && (words_(word_of(i)) & bit_of(i)) != 0;
  }

  /// Sets bit i, safely from any number of threads. For an i outside the mask it writes nothing
  /// and returns false.
  KOKKOS_FORCEINLINE_FUNCTION bool set(std::int64_t i) const {
    if (!detail::is_below(i, size_)) return false;
    detail::set_bits(&words_(word_of(i)), bit_of(i));
    return true;
  }

  /// Sets the bits of [first, last), safely from any number of threads. It sets the part that lies
  /// inside the mask, and returns false if that was not all.
  KOKKOS_FORCEINLINE_FUNCTION bool set_range(std::int64_t first, std::int64_t last) const {
    const std::int64_t from = detail::max(first, 0);
    const std::int64_t to = detail::min(last, size_);
    if (from < to) {
      std::uint32_t* word = &words_(word_of(from));
      std::uint32_t* const last_word = &words_(word_of(to - 1));
      std::uint32_t bits = 0U - bit_of(from);
      for (; word != last_word; ++word, bits = ~0U) detail::set_bits(word, bits);
      detail::set_bits(word, bits & (2U * bit_of(to - 1) - 1U));
    }
    return first >= last || (first == from && last == to);
  }

  /// Enqueues the clearing of all bits on `exec`.
  template <ExecutionSpace Exec>
  void clear(const Exec& exec) const {
    static_assert(Kokkos::SpaceAccessibility<Exec, memory_space>::accessible,
                  "winnow::BitMask: the execution space cannot reach the mask's memory space");
    detail::clear_words(exec, words_.data(), detail::word_count(size_));
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t word_of(std::int64_t i) {
    return static_cast<std::uint64_t>(i) / detail::word_bits;
  }
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t bit_of(std::int64_t i) {
    return 1U << (static_cast<std::uint64_t>(i) % detail::word_bits);
  }

  Words words_;
  std::int64_t size_ = 0;
};

}  // namespace winnow
