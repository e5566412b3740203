#pragma once

#include "core/data/features.h"

namespace perceptron {

// A hash of each row's even columns, and then one of each row's odd columns. The two add up
// exactly. They depend on about eight digits of the values, and not on their storage.
void hash_rows(const Features& x, Workers& workers, double* keys);

}  // namespace perceptron
