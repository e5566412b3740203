// All that training remembers, as plain data, and the arithmetic on it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "core/data/features.h"
#include "core/data/weight_table.h"
#include "core/train/settings.h"

namespace perceptron {

struct Clock {
  // Keeps a share of the rows, rounded to whole ones. Returns the share that this makes.
  double forget(double share) {
    const double kept = std::round(share * rows);
    share = kept / std::max(rows, 1.0);
    rows = kept;
    scale_sum = product(scale_sum, share);
    changed_at *= share;
    return share;
  }

  double rows = 0;  // Rows visited.
  // The L2 penalty shrinks every weight at every row. To make that one multiplication, the true
  // weights (but not the biases) are `scale` times the stored ones.
  double scale = 1;
  double scale_sum = 0;   // `scale` summed over the rows, since the weights were last rescaled.
  double updates = 0;     // Changes of the weights.
  double changed_at = 0;  // Rows visited before the latest change.
  double batch_rows = 0;  // Rows in the unfinished batch.
};

struct State {
  // Gives a state that has visited no rows the parts that it lacks, as zeros.
  void begin(const Settings& settings);

  std::size_t columns = 0;
  std::size_t units = 1;
  Clock clock;
  Coefficients weights;
  // Summing the weights after every row would be slow. If they had always been what they are now,
  // that sum would be `scale_sum` * `weights`. It is less by this correction: each change, times
  // how long training ran before it.
  Coefficients correction;
  Coefficients pending;  // The summed steps of the unfinished batch.
  Coefficients pocket;   // The best weights so far.
};

// The true weights, summed over every row visited, and how a state is given such sums.
Coefficients summed_weights(State state);
void set_sums(State& state, Coefficients sums);

// The weights as they stand, with any penalty that is due.
Coefficients last_weights(State state, const Settings& settings);

// The weights that the model predicts with: the last, the average or the best.
Coefficients combined_weights(State state, const Settings& settings);

// Iterative parameter mixing (McDonald, Hall and Mann, 2010). `a` and `b` both went on from
// `before`, on different rows. Their weights are averaged in proportion to those rows, and the
// result can be mixed with a third state in the same way.
State mix(State before, State a, State b);

// The same model, as a state for new columns or a new scaling of them. Old column j is now column
// positions[j], and the other columns start with a weight of 0.
State convert(State state, const Scaling& from, const Scaling& to,
              const std::vector<int>& positions, std::size_t columns);

// Makes the average count only a share of the rows visited so far.
State forget(State state, double share);

// Changes weights for standardised columns into weights for the data's own units, and back.
void unscale(Coefficients& coefficients, std::size_t columns, const Scaling& scaling);
void scale(Coefficients& coefficients, std::size_t columns, const Scaling& scaling);

}  // namespace perceptron
