// GPUs that tests plan for, or imitate, without having them.
#pragma once

#include <cstddef>
#include <string_view>

namespace test {

/// The limits of a GPU, from the CUDA C++ Programming Guide and NVIDIA's data sheets.
struct Gpu {
  std::string_view name;
  int multiprocessors;
  int threads;  ///< of a multiprocessor, as are the next two
  int blocks;
  std::size_t shared_kib;
  std::size_t block_kib;  ///< the most shared memory of one block
  int l2_mib;
};

inline constexpr Gpu gpus[] = {{"V100", 80, 2048, 32, 96, 96, 6},
                               {"T4", 40, 1024, 16, 64, 64, 4},
                               {"A100", 108, 2048, 32, 164, 163, 40},
                               {"L40", 142, 1536, 24, 100, 99, 96}};

}  // namespace test
