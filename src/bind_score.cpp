// The bindings that score, and those that describe the machine.
#include <cfloat>
#include <cmath>
#include "core/model/gradient.h"
#include "core/model/grid.h"
#include "from_r.h"
#include "to_r.h"

using from_r::field;
using from_r::number;
using from_r::require;
using from_r::size_of;
using to_r::allocate;
using namespace perceptron;

namespace {

Support read_support(SEXP x, std::size_t columns) {
  Support support;
  support.columns = columns;
  support.is_sparse = from_r::flag(x, "sparse");
  support.squared_norms = from_r::real_vector(field(x, "squared_norms"));
  const std::size_t rows = support.squared_norms.size();
  const std::size_t values = size_of(field(x, "values"));
  const double* starts = from_r::reals(field(x, "starts"), rows + 1);
  for (std::size_t row = 1; row <= rows; ++row) {
    require(starts[row] >= static_cast<double>(support.starts.back()) &&
            starts[row] <= static_cast<double>(values));
    support.starts.push_back(static_cast<std::size_t>(starts[row]));
  }
  require(support.is_sparse || values == rows * columns);
  const std::size_t listed = support.is_sparse ? values : 0;
  support.values = from_r::reals(field(x, "values"), values);
  support.indices = from_r::indices(field(x, "indices"), listed, 0, columns);
  return support;
}

ExpansionModel read_expansion(SEXP x, std::size_t columns) {
  ExpansionModel model;
  model.expansion.support = read_support(field(x, "support"), columns);
  model.kernel = from_r::kernel(field(x, "kernel"));
  model.biases = from_r::real_vector(field(x, "biases"));
  model.units = model.biases.size();
  model.constant = number(x, "constant");
  model.is_voted = from_r::flag(x, "voted");
  model.rows = number(x, "rows");
  require(model.units > 0 && number(x, "columns") == static_cast<double>(columns));

  SEXP moves = field(x, "moves");
  const std::size_t count = size_of(field(moves, "row"));
  const int* rows = from_r::indices(field(moves, "row"), count, 0, model.expansion.support.size());
  const int* ups = from_r::indices(field(moves, "up"), count, 0, model.units);
  const int* downs = from_r::indices(field(moves, "down"), count, Move::kNoUnit, model.units);
  const double* steps = from_r::reals(field(moves, "step"), count);
  const double* times = from_r::reals(field(moves, "time"), count);
  model.expansion.moves.reserve(count);
  for (std::size_t m = 0; m < count; ++m) {
    model.expansion.moves.push_back({rows[m], ups[m], downs[m], steps[m], times[m]});
  }
  return model;
}

// An infinite score is missing, unless the request `keeps_infinite`, as R's arithmetic does.
// Labels if the request names a `positive` label (ignored for many classes); otherwise scores.
template <class Score>
SEXP predict(SEXP request, std::size_t rows, std::size_t units, Score score) {
  const bool wants_labels = !Rf_isNull(field(request, "positive"));
  const Rcpp::Shield<SEXP> result(wants_labels ? allocate(INTSXP, rows)
                                               : allocate(REALSXP, rows * units));
  score(Predictions{rows, units, wants_labels ? nullptr : REAL(result),
                    wants_labels ? INTEGER(result) : nullptr,
                    wants_labels && number(request, "positive") == 2 ? 2 : 1, NA_REAL,
                    Rf_isNull(field(request, "keeps_infinite")) ? DBL_MAX : HUGE_VAL});
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_score_linear(SEXP x, SEXP coefficients, SEXP request, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  const Features features = from_r::features(x, workers);
  const LinearModel model = from_r::linear_model(coefficients, features);
  return predict(request, features.rows, model.units, [&](const Predictions& predictions) {
    score_linear(features, model, !Rf_isNull(field(request, "exact")), predictions,
                 from_r::engine(runtime).sum_dense_block, workers);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_score_expansion(SEXP x, SEXP expansion, SEXP scaling, SEXP request, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  const Features features = from_r::features(x, workers);
  const ExpansionModel model = read_expansion(expansion, features.columns);
  return predict(request, features.rows, model.units, [&](const Predictions& predictions) {
    from_r::engine(runtime).score_expansion(features, from_r::scaling(scaling, features.columns),
                                            model, predictions, workers);
  });
}

// The finite score of one plain point, or NULL to leave the call to R's checks.
// [[Rcpp::export(rng = false)]]
SEXP core_score_point(SEXP x, SEXP w) {
  const std::size_t columns = size_of(x);
  const bool is_plain = (TYPEOF(x) == REALSXP || TYPEOF(x) == INTSXP) && TYPEOF(w) == REALSXP &&
                        columns > 0 && size_of(w) == columns + 1 && Rf_isObject(x) == 0 &&
                        Rf_isObject(w) == 0 && (Rf_isArray(x) == 0 || Rf_nrows(x) == 1);
  if (!is_plain) return R_NilValue;
  const Column point = from_r::column(x, columns, 0);
  const double* weights = REAL_RO(w);
  ExactDot dot;
  for (std::size_t j = 0; j < columns; ++j) dot.add(weights[j + 1], point[j]);
  const double score = dot.value() + weights[0];
  return std::isfinite(score) ? Rf_ScalarReal(score) : R_NilValue;
}

// [[Rcpp::export(rng = false)]]
SEXP core_grid(SEXP w, SEXP tx, SEXP ty, SEXP shape, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  const Rcpp::Shield<SEXP> classes(allocate(REALSXP, size_of(tx) * size_of(ty)));
  Rf_setAttrib(classes, R_DimSymbol, shape);  // In R this would copy the grid.
  classify_grid(from_r::reals(w, 3), from_r::real_vector(tx), from_r::real_vector(ty),
                REAL(classes), workers);
  return classes;
}

// [[Rcpp::export(rng = false)]]
SEXP core_gradient(SEXP x, SEXP signs, SEXP w, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  const Features features = from_r::features(x, workers);
  const LinearModel model = from_r::linear_model(w, features);
  require(model.units == 1);
  return to_r::vector(hinge_gradient(features, from_r::reals(signs, features.rows), model,
                                     from_r::engine(runtime).sum_dense_block, workers));
}

// [[Rcpp::export(rng = false)]]
int core_vector_bits(SEXP runtime) { return from_r::engine(runtime).vector_bits; }

// For tests and benchmarks: switches `off` the named accelerators, and all others on. Returns which
// have run since the last call.
// [[Rcpp::export(rng = false)]]
SEXP core_accelerators(const std::vector<std::string>& off) {
  to_r::ListBuilder result;
  for (AcceleratorSwitch& own : accelerator_switches) {
    own.is_on = std::find(off.begin(), off.end(), own.name) == off.end();
    result.add(own.name, Rf_ScalarLogical(static_cast<int>(own.has_run.exchange(false))));
  }
  return result.list();
}
