// Fits for core-driver.cpp, and fingerprints of their results.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core-problems.h"
#include "core/model/gradient.h"
#include "core/train/shuffle.h"
#include "core/train/train.h"

namespace perceptron {

inline Rule rule_named(const std::string& name) {
  const std::map<std::string, double> numbers{
      {"rate", 0.1}, {"margin", 0}, {"size", HUGE_VAL}, {"cost", 1}, {"type", 1}};
  return make_rule(name, {[&](const char* key) { return numbers.at(key); },
                          [](const char*) { return "predict"; }});
}

// The settings of each kind of fit. All but the original rule shuffle.
inline std::map<std::string, Settings> variants() {
  std::map<std::string, Settings> all;
  all["original"].rule = rule_named("online");
  const auto add = [&](const char* name) -> Settings& {
    return all[name] = {rule_named("online"), Combine::kAverage, {}, true};
  };
  add("averaged");
  add("pocket").combine = Combine::kBest;
  add("voted").combine = Combine::kVote;
  add("batch").rule = rule_named("batch");
  add("passive-aggressive").rule = rule_named("passive_aggressive");
  Settings& cross_validated = add("default");
  cross_validated.rule = rule_named("passive_aggressive");
  cross_validated.path = {0.25, 0.5};
  Settings& large = all["large"] = cross_validated;
  large.path.is_in_floats = true;
  add("l1").l1 = 1e-4;
  add("l2").l2 = 1e-4;
  add("rbf").kernel.kind = Kernel::Kind::kRbf;
  return all;
}

inline std::uint64_t hash_of(const std::vector<double>& values) {
  std::uint64_t hash = 0;
  for (const double value : values) hash = scramble(hash + to_bits(value + 0.0) + 1);
  return hash;
}

// What to fit. The engine and the threads are left out, because they may change no result.
struct Fit {
  Examples examples;
  std::size_t units;
  Settings settings;
  double epochs = 3;
  std::size_t copies = 1;  // Equal runs that share the rows.

  Run run(const Engine& engine, Workers& workers) {
    std::vector<Run> runs(copies);
    std::vector<std::vector<int>> folds(4);
    for (std::size_t row = 0; row < examples.x.rows; ++row) {
      folds[row % folds.size()].push_back(static_cast<int>(row));
    }
    if (settings.path.is_in_floats) folds = {{}, folds[0]};  // The model, and its twin.
    for (Run& one : runs) {
      one.plan.has_held_out = settings.path.first_pace < 1;
      for (std::size_t k = 0; one.plan.has_held_out && k < folds.size(); ++k) {
        one.plan.folds.push_back({folds[k].data(), folds[k].size()});
      }
      one.settings = settings;
      one.plan.epochs = epochs;
      one.plan.training.size = examples.x.rows;
      one.state.columns = examples.x.columns;
      one.state.units = units;
      one.state.begin(settings);
      one.allocate_support = [this](const Support& support) {
        support_values.resize(support.entries());
        support_indices.resize(support.entries());
        return SupportMemory{support_values.data(), support_indices.data()};
      };
    }
    train(runs, examples, engine, workers);
    return std::move(runs.back());
  }

  std::vector<double> support_values{};
  std::vector<int> support_indices{};
};

// Sums up the updates made, the weights, the predicted classes and the gradient. Shuffled fits on
// dense rows are standardised.
inline std::uint64_t fingerprint(Fit fit, const Engine& engine, std::size_t threads) {
  Workers workers(threads, [](double) {});
  const Features& x = fit.examples.x;
  std::vector<double> centres, multipliers;
  if (fit.settings.shuffle && !x.is_sparse()) {
    for (const ColumnSummary& column : summarise_columns(x, engine.summarise_column, workers)) {
      centres.push_back(column.mean);
      multipliers.push_back(1 / column.spread);
    }
    fit.examples.scaling = {centres.data(), multipliers.data()};
  }
  const Run run = fit.run(engine, workers);
  const Coefficients weights = combined_weights(run.state, fit.settings);
  std::vector<double> results(weights.begin(), weights.end());
  results.push_back(run.state.clock.updates);

  std::vector<int> labels(x.rows);
  const Predictions predictions{x.rows, fit.units, nullptr, labels.data()};
  const bool is_voted = fit.settings.combine == Combine::kVote;
  if (is_voted || !fit.settings.is_linear()) {
    const std::vector<double> biases(fit.units);
    const ExpansionModel model{run.expansion, fit.settings.kernel, fit.units, 1, biases,
                               is_voted,      run.state.clock.rows};
    engine.score_expansion(x, fit.examples.scaling, model, predictions, workers);
  } else {
    const LinearModel model{weights.data(), x.columns, fit.units};
    score_linear(x, model, false, predictions, engine.sum_dense_block, workers);
    if (fit.units == 1) {
      const std::vector<double> signs(x.rows, 1);
      const auto gradient = hinge_gradient(x, signs.data(), model, engine.sum_dense_block, workers);
      results.push_back(hash_of(gradient) >> 16U);
    }
  }
  results.insert(results.end(), labels.begin(), labels.end());
  return hash_of(results);
}

}  // namespace perceptron
