#pragma once

#include "core/data/features.h"

namespace perceptron {

// A hash of each row. It is the sum of two, of its even and of its odd columns, which `by_halves`
// gives instead. They depend on about eight digits of the values, and not on their storage.
void hash_rows(const Features& x, bool by_halves, Workers& workers, double* keys);

}  // namespace perceptron
