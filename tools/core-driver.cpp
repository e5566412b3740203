// Runs the core without R, for other platforms and for the thread sanitizer.
//
//   core-driver STEM ROWS    Checks the core, with ROWS rows in most fits.
//   core-driver STEM         Times the reading of a stream's cache.
//
// It writes files whose names begin with STEM. The check fails if the original rule departs from
// plain loops, or if threads, vector width, an accelerator or the cache change a result. It prints
// a fingerprint of each kind of fit, to compare between platforms.
#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <exception>
#include <functional>
#include <set>
#include <string>

#include "core-accelerators.h"
#include "core-cache.h"
#include "core-text.h"

using namespace perceptron;

namespace {

void check_original_rule(const Engine& engine) {
  Workers workers(1, [](double) {});
  const Settings settings = variants().at("original");
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const std::size_t rows = 2 + seed % 37 + (seed % 20 == 0 ? 300 : 0);
    const Problem problem(rows, 1 + seed % 41, 2, 10, seed);
    const double epochs = seed % 10 == 1 ? 200 : 20;  // Some accelerators start late.
    const Coefficients weights = Fit{problem.examples(seed % 3 == 0), 1, settings, epochs}
                                     .run(engine, workers)
                                     .state.weights;
    expect(
        std::vector<double>(weights.begin(), weights.end()) == problem.plain_weights(0.1, epochs),
        "the original rule departs from plain loops on problem " + std::to_string(seed));
  }
}

// Windows aligns the stack to 16 bytes, so a vector on it may lie at any of four offsets from a
// multiple of 64. This runs the check at each of them.
__attribute__((noinline)) std::uintptr_t call_below(std::size_t bytes,
                                                    const std::function<void()>& check) {
  void* gap = __builtin_alloca(bytes);
  __asm__ volatile("" : "+r"(gap) : : "memory");
  check();
  return reinterpret_cast<std::uintptr_t>(gap);
}

void at_each_stack_alignment(const std::function<void()>& check) {
  std::set<std::uintptr_t> offsets;
  for (volatile std::size_t bytes = 16; bytes <= 64; bytes = bytes + 16) {
    offsets.insert(call_below(bytes, check) % 64);
  }
  expect(offsets.size() == 4, "the stack did not take every alignment");
}

void check_variants(std::size_t rows, std::size_t columns, int classes, bool is_sparse) {
  const Problem whole(rows, columns, classes);
  const Problem part(std::min<std::size_t>(rows, 2000), columns, classes);
  const Problem small(150, columns, classes);
  const std::vector<Engine> engines = available_engines();
  for (const auto& variant : variants()) {
    const std::string& name = variant.first;
    const Settings& settings = variant.second;
    const Fit small_fit{small.examples(is_sparse), small.units, settings};
    const std::uint64_t small_result = fingerprint(small_fit, engines.front(), 1);
    at_each_stack_alignment([&] {
      for (const Engine& engine : engines) {
        expect(fingerprint(small_fit, engine, 1) == small_result, "vector width changes " + name);
      }
    });

    const bool stores_rows = !settings.is_linear() || settings.combine == Combine::kVote;
    Fit fit{(stores_rows ? part : whole).examples(is_sparse), whole.units, settings};
    const std::uint64_t result = fingerprint(fit, engines.front(), 1);
    expect(fingerprint(fit, engines[engines.size() / 2], 3) == result, "3 threads change " + name);
    expect(fingerprint(fit, engines.back(), 8) == result, "8 threads change " + name);
    fit.copies = 2;
    expect(fingerprint(fit, engines.back(), 8) == result, "sharing the rows changes " + name);
    std::printf("%s, %d %s columns, %d classes: %016" PRIx64 "\n", name.c_str(),
                static_cast<int>(columns), is_sparse ? "sparse" : "dense", classes, result);
  }
}

// A large fit learns its rows in parts, which the threads share out.
void check_parts(bool is_sparse) {
  const Problem problem(52'000, 9, 3);
  const Fit fit{problem.examples(is_sparse), problem.units, variants().at("large"), 2};
  const std::uint64_t result = fingerprint(fit, available_engines().front(), 1);
  expect(fingerprint(fit, available_engines().back(), 8) == result, "threads change the parts");
  std::printf("parts: %016" PRIx64 "\n", result);
}

template <class Error>
void expect_thrown(Fit fit, const Engine& engine, std::size_t threads, const Workers::Poll& poll) {
  Workers workers(threads, poll);
  try {
    fit.run(engine, workers);
  } catch (const Error&) {
    return;
  }
  expect(false, "an exception was lost");
}

// Errors, and the poll by which R interrupts, must unwind through vector code and busy threads.
void check_exceptions(std::size_t rows, const Engine& engine) {
  struct Interrupt {};
  const Problem problem(rows, 40, 5, 10);
  const Fit endless{problem.examples(false), problem.units, variants().at("averaged"), 1e9, 2};
  expect_thrown<Interrupt>(endless, engine, 8, [](double) { throw Interrupt(); });
  for (const int classes : {2, 5}) {
    Problem huge(300, 20, classes);
    for (double& cell : huge.cells) cell *= 1e300;
    const Fit overflowing{huge.examples(false), huge.units, variants().at("original")};
    at_each_stack_alignment(
        [&] { expect_thrown<Overflow>(overflowing, engine, 1, [](double) {}); });
  }
}

void check_core(const std::string& stem, std::size_t rows) {
  for (const Engine& engine : available_engines()) {
    std::fprintf(stderr, "Checking vectors of %d bits.\n", engine.vector_bits);
    check_original_rule(engine);
    check_exceptions(rows, engine);
  }
  for (const bool is_sparse : {false, true}) {
    check_variants(rows, 3, 2, is_sparse);
    check_variants(rows, 70, 2, is_sparse);
    check_variants(rows, 21, 5, is_sparse);
    check_parts(is_sparse);
  }
  check_accelerators();
  check_cache(stem);
  const std::uint64_t text = text_fingerprint(rows, 1);
  expect(text == text_fingerprint(rows, 3) && text == text_fingerprint(rows, 8),
         "threads change the rows of text");
  std::printf("text: %016" PRIx64 "\n", text);
}

}  // namespace

int main(int count, char** arguments) {
  try {
    expect(count == 2 || count == 3, "usage: core-driver STEM [ROWS]");
    if (count == 2) std::printf("The cache reads at %.0f MB/s.\n", cache_speed(arguments[1]));
    if (count == 3) check_core(arguments[1], std::stoul(arguments[2]));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "Failed: %s\n", error.what());
    return 1;
  }
}
