#include "core/train/calibration.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "core/runtime/errors.h"

namespace perceptron {
namespace {

using Numbers = std::vector<double>;

double dot(const Numbers& a, const Numbers& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// The loss is a sum of log-sum-exps, less the parameters times these totals of the rows: their own
// classes' scores, and then each class's weight. At its minimum, the model predicts those totals.
struct Totals {
  Totals(const ScoredRows& rows, const CalibrationOptions& options, bool has_past)
      : observed(rows.classes + 1), means(rows.classes) {
    const std::size_t count = rows.labels.size();
    Numbers cases(rows.classes);
    for (std::size_t i = 0; i < count; ++i) {
      const double own = rows.weights[i];
      weight += own;
      observed[0] += own * rows.scores[(rows.labels[i] - 1) * count + i];
      observed[rows.labels[i]] += own;
      ++cases[rows.labels[i] - 1];
    }
    double by_chance = 0;
    for (std::size_t k = 0; k < rows.classes; ++k) {
      const double* scores = &rows.scores[k * count];
      means[k] = std::inner_product(scores, scores + count, rows.weights.begin(), 0.0) / weight;
      for (std::size_t i = 0; i < count; ++i) {
        spread += rows.weights[i] * (scores[i] - means[k]) * (scores[i] - means[k]) / weight;
      }
      by_chance += means[k] * (options.has_offsets ? observed[k + 1] : weight / rows.classes);
    }
    spread = spread > 0 ? std::sqrt(spread) : 1;

    // A few rows must not give certainty. As with Platt's targets, the scores are taken to be a
    // little nearer to chance than they were. A class without rows gets half of one.
    const double rarer = count - *std::max_element(cases.begin(), cases.end());
    wanted = observed;
    wanted[0] -= (observed[0] - by_chance) * 2 / (rarer + options.past_cases + 2);
    for (std::size_t k = 1; !has_past && k <= rows.classes; ++k) {
      if (wanted[k] == 0) wanted[k] = weight / count / 2;
    }
    const double all = std::accumulate(wanted.begin() + 1, wanted.end(), 0.0);
    for (double& total : wanted) total *= weight / all;
  }

  double weight = 0;
  Numbers observed;
  Numbers wanted;
  Numbers means;  // Of each class's scores.
  double spread = 0;
};

// A function of the parameters at one point. Its curvature has the form of Calibration's.
struct Quadratic {
  double value = 0;
  Numbers gradient;
  Numbers curvature;
};

// The weighted sum of the rows' log-sum-exps.
Quadratic log_partition(const ScoredRows& rows, const Numbers& parameters) {
  constexpr double kNegligibleLogit = -40;
  const std::size_t classes = rows.classes;
  const std::size_t count = rows.labels.size();
  Quadratic sum{0, Numbers(1 + classes), Numbers(1 + 2 * classes)};
  Numbers odds(classes);
  for (std::size_t i = 0; i < count; ++i) {
    const auto score = [&](std::size_t k) { return rows.scores[k * count + i]; };
    if (rows.weights[i] == 0) continue;
    for (std::size_t k = 0; k < classes; ++k)
      odds[k] = parameters[0] * score(k) + parameters[k + 1];
    const double top = *std::max_element(odds.begin(), odds.end());
    double total = 0;
    double mean = 0;
    for (std::size_t k = 0; k < classes; ++k) {
      odds[k] = odds[k] == top ? 1 : std::exp(std::max(odds[k] - top, kNegligibleLogit));
      total += odds[k];
      mean += odds[k] * score(k);
    }
    const double per_odds = 1 / total;
    mean *= per_odds;
    sum.value += rows.weights[i] * (top + std::log(total));
    sum.gradient[0] += rows.weights[i] * mean;
    for (std::size_t k = 0; k < classes; ++k) {
      const double share = rows.weights[i] * odds[k] * per_odds;
      sum.gradient[1 + k] += share;
      sum.curvature[0] += share * (score(k) - mean) * (score(k) - mean);
      sum.curvature[1 + k] += share * (score(k) - mean);
      sum.curvature[1 + classes + k] += share * (1 - odds[k] * per_odds);
    }
  }
  // The derivatives between two offsets would grow with the square of the classes. They are left
  // out, and each offset's own is doubled. That is exact for two classes, and cautious for more.
  for (std::size_t k = 0; k < classes; ++k) sum.curvature[1 + classes + k] *= 2;
  return sum;
}

void add_past(Quadratic& loss, const Numbers& parameters, const Calibration& past) {
  const std::size_t classes = parameters.size() - 1;
  Numbers move(classes + 1);
  for (std::size_t k = 0; k <= classes; ++k) move[k] = parameters[k] - past.parameters[k];
  Numbers pull{std::inner_product(move.begin(), move.end(), past.curvature.begin(), 0.0)};
  for (std::size_t k = 1; k <= classes; ++k) {
    pull.push_back(past.curvature[k] * move[0] + past.curvature[classes + k] * move[k]);
  }
  loss.value += dot(pull, move) / 2;
  for (std::size_t k = 0; k <= classes; ++k) loss.gradient[k] += pull[k];
  for (std::size_t k = 0; k <= 2 * classes; ++k) loss.curvature[k] += past.curvature[k];
}

// Newton's step. The offsets are eliminated first, which leaves one equation for the slope.
Numbers newton_step(const Quadratic& loss, double lowest_change, bool has_offsets) {
  // Far from the minimum a class can have no curvature, and its step would have no end.
  constexpr double kLongestOffsetStep = 8;
  const std::size_t classes = loss.gradient.size() - 1;
  Numbers inverses(classes + 1);
  double gradient = loss.gradient[0];
  double curvature = loss.curvature[0];
  for (std::size_t k = 1; has_offsets && k <= classes; ++k) {
    const double least = std::abs(loss.gradient[k]) / kLongestOffsetStep + DBL_MIN;
    inverses[k] = 1 / std::max(loss.curvature[classes + k], least);
    gradient -= loss.curvature[k] * inverses[k] * loss.gradient[k];
    curvature -= loss.curvature[k] * inverses[k] * loss.curvature[k];
  }
  // Scores that do not vary leave only rounding errors here, and say nothing about the slope.
  const bool is_known = curvature > 1e-10 * loss.curvature[0];
  Numbers step{is_known ? std::max(-gradient / curvature, lowest_change) : 0};
  for (std::size_t k = 1; k <= classes; ++k) {
    step.push_back(-(loss.gradient[k] + loss.curvature[k] * step[0]) * inverses[k]);
  }
  return step;
}

Numbers first_guess(const Totals& totals, Numbers standard, bool has_offsets) {
  if (standard.empty()) {
    for (const double total : totals.wanted)
      standard.push_back(std::log(total / totals.weight + DBL_MIN));
    standard[0] = 1;
  }
  Numbers parameters{standard[0] / totals.spread};
  for (std::size_t k = 0; k < totals.means.size(); ++k) {
    parameters.push_back(has_offsets ? standard[k + 1] - parameters[0] * totals.means[k] : 0);
  }
  return parameters;
}

}  // namespace

Calibration calibrate(const ScoredRows& rows, const Calibration& start,
                      const CalibrationOptions& options) {
  constexpr int kMostSteps = 100;
  const bool has_past = !start.curvature.empty();
  const Totals totals(rows, options, has_past);
  if (!std::isfinite(totals.spread + totals.wanted[0])) throw Overflow();
  Numbers trial =
      has_past ? start.parameters : first_guess(totals, start.standard, options.has_offsets);
  // The slope stays above 0, so that the probabilities keep the order of the scores.
  const double lowest_slope = std::min(trial[0], 0.01 / totals.spread);

  Calibration best{trial, {}, HUGE_VAL};
  double least = HUGE_VAL;
  for (int steps = 0; steps < kMostSteps; ++steps) {
    Quadratic loss = log_partition(rows, trial);
    const double log_loss = (loss.value - dot(trial, totals.observed)) / totals.weight;
    loss.value -= dot(trial, totals.wanted);
    for (std::size_t k = 0; k < trial.size(); ++k) loss.gradient[k] -= totals.wanted[k];
    if (has_past) add_past(loss, trial, start);
    if (!(loss.value <= least)) {  // The step was too long.
      for (std::size_t k = 0; k < trial.size(); ++k) trial[k] = (trial[k] + best.parameters[k]) / 2;
      continue;
    }
    least = loss.value;
    best = {trial, loss.curvature, log_loss};
    const Numbers step = newton_step(loss, lowest_slope - trial[0], options.has_offsets);
    if (-dot(step, loss.gradient) / 2 <= options.tolerance * totals.weight) break;
    for (std::size_t k = 0; k < trial.size(); ++k) trial[k] += step[k];
  }
  if (best.curvature.empty()) throw Overflow();
  best.standard = {best.parameters[0] * totals.spread};
  for (std::size_t k = 0; k < rows.classes; ++k) {
    best.standard.push_back(best.parameters[k + 1] + best.parameters[0] * totals.means[k]);
  }
  return best;
}

}  // namespace perceptron
