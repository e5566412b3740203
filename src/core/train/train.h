// Training on rows in memory.
#pragma once

#include <vector>

#include "core/engine.h"

namespace perceptron {

// Trains every run to its end. The runs share one working copy of the rows, and the threads.
// They may differ in any setting, but must all have a kernel or all have none.
void train(std::vector<Run>& runs, const Examples& examples, const Engine& engine,
           Workers& workers);

}  // namespace perceptron
