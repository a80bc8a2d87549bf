#include "support.hpp"

namespace test {

void copy_bytes(void* to, bool to_host, const void* from, bool from_host, std::size_t bytes) {
  Kokkos::fence();
  if (bytes == 0) return;
  const auto copy = [&]<class To, class From>(To /*to_space*/, From /*from_space*/) {
    Kokkos::deep_copy(Vector<char, To>(static_cast<char*>(to), bytes),
                      Vector<const char, From>(static_cast<const char*>(from), bytes));
  };
  if (to_host && from_host) {
    std::memcpy(to, from, bytes);
  } else if (to_host) {  // NOLINT(bugprone-branch-clone): the spaces differ beside a GPU
    copy(Host(), Device());
  } else {
    copy(Device(), Host());
  }
}

}  // namespace test
