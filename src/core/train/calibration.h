// Turns scores into probabilities, as softmax(slope * scores + offsets), after Platt (1999).
#pragma once

#include <cstddef>
#include <vector>

namespace perceptron {

struct ScoredRows {
  std::size_t classes = 2;
  std::vector<double> scores;  // A column for each class. Of two, the negative one scores 0.
  std::vector<int> labels;     // From 1.
  std::vector<double> weights;
};

struct Calibration {
  std::vector<double> parameters;  // The slope, and then each class's offset.
  // The loss's second derivatives: for the slope, for the slope with each offset, and for each
  // offset. Near its minimum the loss is a quadratic with these, so they can stand for the rows.
  std::vector<double> curvature;
  double log_loss = 0;
  // The parameters for scores with a mean of 0 and a spread of 1. Similar scores have similar ones.
  std::vector<double> standard{};
};

struct CalibrationOptions {
  bool has_offsets = true;
  double tolerance = 1e-9;  // How far above its least the mean loss may stay.
  double past_cases = 0;    // How many of the earlier rows were outside their largest class.
};

// The parameters with the least log loss. A `start` with a curvature stands for earlier rows, which
// count beside these. Without one, its standard parameters are a first guess.
Calibration calibrate(const ScoredRows& rows, const Calibration& start,
                      const CalibrationOptions& options);

}  // namespace perceptron
