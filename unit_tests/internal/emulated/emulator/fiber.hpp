// A function with a stack of its own, which can stop and go on later.
#pragma once

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <memory>
#include <utility>
#include <vector>

namespace emulator {

/// Stacks that end in a guard page. They are kept, since mapping one takes longer than most threads
/// run.
class KeptStacks {
 public:
  static boost::context::stack_context allocate() {
    if (idle().empty()) return make();
    const boost::context::stack_context stack = idle().back();
    idle().pop_back();
    return stack;
  }

  static void deallocate(const boost::context::stack_context& stack) { idle().push_back(stack); }

 private:
  static std::vector<boost::context::stack_context>& idle() {
    static std::vector<boost::context::stack_context> stacks;
    return stacks;
  }

  /// Stacks start at different places in a page, or they would all want the same sets of a cache.
  static boost::context::stack_context make() {
    static std::size_t made = 0;
    const std::size_t unused = made++ % 16 * 256;
    auto stack = boost::context::protected_fixedsize_stack(128 << 10).allocate();
    stack.sp = static_cast<char*>(stack.sp) - unused;
    stack.size -= unused;
    return stack;
  }
};

/// Destroying one that has not ended unwinds its stack.
class Fiber {
 public:
  template <class Body>
  void start(Body body) {
    own_ = {std::allocator_arg, KeptStacks(), [this, body](boost::context::fiber&& caller) {
              caller_ = std::move(caller);
              body();
              return std::move(caller_);
            }};
  }

  /// Runs the body until it suspends or ends.
  void resume() { own_ = std::move(own_).resume(); }

  /// For the body to call.
  void suspend() { caller_ = std::move(caller_).resume(); }

  bool has_ended() const { return !own_; }

 private:
  boost::context::fiber caller_;
  boost::context::fiber own_;
};

}  // namespace emulator
