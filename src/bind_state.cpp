// The bindings for the state's arithmetic, which R/fit-state.R calls.
#include "bind_state.h"

#include "to_r.h"

using namespace perceptron;

namespace {

Coefficients read_coefficients(SEXP x) {
  const double* values = from_r::reals(x, from_r::size_of(x));
  Coefficients result(from_r::size_of(x));
  copy_onto_zeros(values, result.data(), result.size());
  return result;
}

}  // namespace

Settings from_r::settings(SEXP x) {
  SEXP rule = field(x, "rule");
  const RuleParameters parameters{[rule](const char* name) { return number(rule, name); },
                                  [rule](const char* name) { return text(rule, name); }};
  Settings result{make_rule(text(rule, "name"), parameters),
                  choice<Combine>(x, "combine", {"last", "average", "best", "vote"}),
                  kernel(field(x, "kernel")),
                  flag(x, "shuffle"),
                  flag(x, "intercept"),
                  number(x, "l1"),
                  number(x, "l2")};
  SEXP path = field(x, "path");
  if (!Rf_isNull(path)) {
    result.path = {number(path, "first_pace"), number(path, "kept_share"), flag(path, "in_floats"),
                   number(path, "slack")};
  }
  require(!result.path.is_in_floats || result.combine == Combine::kAverage);
  require(result.path.first_pace > 0 && result.path.kept_share >= 0);
  require(result.rule.rate > 0 && result.rule.criterion.margin >= 0 && result.rule.batch_size >= 1);
  require(result.l1 >= 0 && result.l2 >= 0 && result.l2 * result.rule.rate < 1);
  return result;
}

State from_r::state(SEXP x, const Settings& settings) {
  const auto count = [x](const char* name) {
    const double value = number(x, name);
    require(value >= 0 && value <= 0x1p53 && value == std::floor(value));
    return value;
  };
  const auto part = [x](const char* name) {
    return Rf_isNull(field(x, name)) ? Coefficients() : read_coefficients(field(x, name));
  };
  State result{static_cast<std::size_t>(count("columns")),
               static_cast<std::size_t>(count("units")),
               {count("rows"), number(x, "scale"), number(x, "scale_sum"), count("updates"),
                number(x, "changed_at"), count("batch_rows")},
               part("weights"),
               part("correction"),
               part("pending"),
               part("pocket")};
  const Clock& clock = result.clock;
  require(to_double(result.columns) * to_double(result.units) < 0x1p40);
  if (clock.rows == 0) result.begin(settings);
  const std::size_t size = result.weights.size();
  require(clock.batch_rows < settings.rule.batch_size && clock.scale > 0 && clock.scale <= 1);
  require(result.units > 0 && size % result.units == 0 &&
          size / result.units == result.columns + 1);
  require(result.correction.size() == (settings.keeps_average() ? size : 0) &&
          result.pending.size() == (settings.rule.is_batch ? size : 0) &&
          result.pocket.size() == (settings.combine == Combine::kBest ? size : 0));
  return result;
}

// Each part is freed as soon as it is copied, since a model can be very large.
SEXP to_r::state(State state) {
  ListBuilder list;
  list.add("columns", to_double(state.columns)).add("units", to_double(state.units));
  list.add("rows", state.clock.rows).add("scale", state.clock.scale);
  list.add("scale_sum", state.clock.scale_sum).add("updates", state.clock.updates);
  list.add("changed_at", state.clock.changed_at).add("batch_rows", state.clock.batch_rows);
  list.add("weights", std::exchange(state.weights, {}));
  list.add("correction", std::exchange(state.correction, {}));
  return list.add("pending", state.pending).add("pocket", state.pocket).list();
}

// The weights that a linear model predicts with, in the data's units.
// [[Rcpp::export(rng = false)]]
SEXP core_coefficients(SEXP r_state, SEXP r_settings, SEXP scaling) {
  const Settings settings = from_r::settings(r_settings);
  State state = from_r::state(r_state, settings);
  const std::size_t columns = state.columns;
  Coefficients coefficients = combined_weights(std::move(state), settings);
  unscale(coefficients, columns, from_r::scaling(scaling, columns));
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (!std::all_of(coefficients.begin(), coefficients.end(), is_finite)) throw Overflow();
  return to_r::vector(coefficients);
}

// Takes any number of weight vectors into the data's units, or out of them.
// [[Rcpp::export(rng = false)]]
SEXP core_convert_weights(SEXP r_weights, int columns, SEXP scaling, bool to_data_units) {
  Coefficients weights = read_coefficients(r_weights);
  (to_data_units ? unscale : scale)(weights, columns, from_r::scaling(scaling, columns));
  return to_r::vector(weights);
}

// [[Rcpp::export(rng = false)]]
SEXP core_mix_states(SEXP before, SEXP a, SEXP b, SEXP r_settings) {
  const Settings settings = from_r::settings(r_settings);
  return to_r::state(
      mix(from_r::state(before, settings), from_r::state(a, settings), from_r::state(b, settings)));
}

// `positions` count from 0.
// [[Rcpp::export(rng = false)]]
SEXP core_convert_state(SEXP r_state, SEXP settings, SEXP from, SEXP to, SEXP r_positions,
                        int columns) {
  State state = from_r::state(r_state, from_r::settings(settings));
  const int* first = from_r::indices(r_positions, state.columns, 0, columns);
  const std::vector<int> positions(first, first + state.columns);
  return to_r::state(convert(std::move(state), from_r::scaling(from, positions.size()),
                             from_r::scaling(to, columns), positions, columns));
}

// [[Rcpp::export(rng = false)]]
SEXP core_forget(SEXP state, SEXP settings, double share) {
  return to_r::state(forget(from_r::state(state, from_r::settings(settings)), share));
}
