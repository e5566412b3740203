// Code in the namespace MYPERCEPTRON_WIDTH is vectorised, and is compiled once for each vector
// width. An Engine is one such build, and the only way to call into it.
#pragma once

#include <cstddef>
#include <vector>

#include "core/data/column_summary.h"
#include "core/model/scoring.h"
#include "core/train/learner.h"

namespace perceptron {

struct Engine {
  int vector_bits;
  // `is_shared` if other runs, with plans of their own, will read the rows too.
  TrainingRows (*training_rows)(const RunContext&, bool is_shared);
  SummariseColumn* summarise_column;
  void (*exponentiate)(double* values, std::size_t count);  // None may be above 0.
  SumDenseBlock* sum_dense_block;
  void (*score_expansion)(const Features&, const Scaling&, const ExpansionModel&,
                          const Predictions&, Workers&);
};

Engine portable_engine();
Engine avx2_engine();
Engine avx512_engine();

// The engines that this processor can run, narrowest first. All give the same results.
std::vector<Engine> available_engines();

}  // namespace perceptron
