// The learning rules. CONTRIBUTING.md says how to add one.
#include "core/train/rules.h"

#include <algorithm>
#include <map>

namespace perceptron {
namespace {

// Rosenblatt's rule: w += rate * y * x at each row whose margin is too small.
Rule online(const RuleParameters& parameters) {
  Rule rule;
  rule.rate = parameters.number("rate");
  rule.criterion = {parameters.number("margin"), Ties::kUpdate};
  if (parameters.text("ties") == "predict") rule.criterion.ties = Ties::kPredict;
  if (parameters.text("ties") == "positive") rule.criterion.ties = Ties::kPositive;
  return rule;
}

// The same steps, summed over `size` rows before they change the weights.
Rule batch(const RuleParameters& parameters) {
  Rule rule = online(parameters);
  rule.is_batch = true;
  rule.batch_size = std::floor(parameters.number("size"));
  return rule;
}

// Crammer et al. (2006): the shortest step that restores a margin of 1, capped at the cost (type 1)
// or damped by it (type 2). A row's weight multiplies its cost.
Rule passive_aggressive(const RuleParameters& parameters) {
  Rule rule;
  rule.criterion = {1, Ties::kPass};
  // The rate is used only for the L1 penalty, which an infinite cost cannot have.
  if (std::isfinite(parameters.number("cost"))) rule.rate = parameters.number("cost");
  rule.step = [cost = parameters.number("cost"),
               is_capped = parameters.number("type") == 1](const MistakenRow& row) {
    if (!std::isfinite(row.squared_length)) throw Overflow();
    if (row.squared_length == 0) return 0.0;
    const double loss = std::max(0.0, 1 - row.margin);
    if (is_capped) return std::min(cost * row.row_weight, loss / row.squared_length);
    return loss / (row.squared_length + 0.5 / (cost * row.row_weight));
  };
  return rule;
}

}  // namespace

Rule make_rule(const std::string& name, const RuleParameters& parameters) {
  static const std::map<std::string, Rule (*)(const RuleParameters&)> rules{
      {"online", online}, {"batch", batch}, {"passive_aggressive", passive_aggressive}};
  if (rules.count(name) == 0) throw DamagedModel("no rule is named " + name);
  return rules.at(name)(parameters);
}

}  // namespace perceptron
