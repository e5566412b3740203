#pragma once

#include "core/data/features.h"

namespace perceptron {

// Two hashes of each row, below 2^52: first those of its even columns, then those of its odd ones.
// They depend on about eight digits of the values, and not on how the matrix is stored.
void hash_rows(const Features& x, Workers& workers, double* keys);

}  // namespace perceptron
