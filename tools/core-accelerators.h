// The part of core-driver.cpp that checks that each accelerator runs, and changes no result.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core-fits.h"

namespace perceptron {

using Workload = std::function<std::uint64_t(const Engine&)>;

inline Workload fitting(const Problem& problem, const char* variant, double epochs,
                        bool is_sparse = false) {
  return [=](const Engine& engine) {
    return fingerprint({problem.examples(is_sparse), problem.units, variants().at(variant), epochs},
                       engine, 3);
  };
}

inline void check_accelerators() {
  // Values in tenths make ties, which test the error bounds.
  const std::map<std::string, Workload> workloads{
      {"window_scan", fitting({300, 7, 2, 10}, "original", 4)},
      {"row_skipper", fitting({3000, 40, 2, 10, 1, 0}, "original", 200)},
      {"margin_cache", fitting({70, 12, 2, 10}, "original", 600)},
      {"float_filter", fitting({300, 11, 17, 10}, "original", 4)},
      {"lookahead", fitting({26'000, 161, 2}, "original", 1)},
      {"product_table", fitting({301, 200, 2, 10, 1, 100}, "voted", 6)},
      {"lazy_votes", fitting({90, 4, 40, 10, 1, 100}, "voted", 4)}};
  for (AcceleratorSwitch& accelerator : accelerator_switches) {
    const std::string name = accelerator.name;
    expect(workloads.count(name) == 1, name + " has no workload");
    accelerator.is_on = false;
    const std::uint64_t plain = workloads.at(name)(portable_engine());
    accelerator.is_on = true;
    for (const Engine& engine : available_engines()) {
      accelerator.has_run = false;
      expect(workloads.at(name)(engine) == plain, name + " changes the result");
      expect(accelerator.has_run, name + " did not run");
    }
  }
}

}  // namespace perceptron
