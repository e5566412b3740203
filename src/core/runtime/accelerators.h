// The optional fast paths. None may change a result: CONTRIBUTING.md lists what each one gains.
// Tests and benchmarks switch them off, and check that they ran, with core_accelerators().
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace perceptron {

enum class Accelerator : std::uint8_t {
  kWindowScan,
  kRowSkipper,
  kMarginCache,
  kFloatFilter,
  kLookahead,
  kProductTable,
  kLazyVotes
};

struct AcceleratorSwitch {
  const char* name;
  std::atomic<bool> is_on{true};
  std::atomic<bool> has_run{false};
};

// In the order of the enum.
inline std::array<AcceleratorSwitch, 7> accelerator_switches{{{"window_scan"},
                                                              {"row_skipper"},
                                                              {"margin_cache"},
                                                              {"float_filter"},
                                                              {"lookahead"},
                                                              {"product_table"},
                                                              {"lazy_votes"}}};

// Whether the accelerator may run. Ask only when it is about to, because this notes that it ran.
inline bool use(Accelerator accelerator) {
  AcceleratorSwitch& own = accelerator_switches[static_cast<std::size_t>(accelerator)];
  if (own.is_on && !own.has_run) own.has_run = true;
  return own.is_on;
}

}  // namespace perceptron
