// The choices that make a model linear, a kernel model or a vote.
#pragma once

#include <cstdint>

namespace perceptron {

struct Kernel {
  enum class Kind : std::uint8_t { kNone, kRbf, kPolynomial };

  Kind kind = Kind::kNone;  // kNone is the plain dot product.
  double gamma = 1;
  double offset = 0;
  int degree = 1;
};

// How the weights that training passes through are combined into one model.
enum class Combine : std::uint8_t { kLast, kAverage, kBest, kVote };

}  // namespace perceptron
