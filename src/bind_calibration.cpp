// The bindings for probabilities, and for judging scores. Scores have a column for each class.
#include <algorithm>
#include <utility>
#include <vector>

#include "core/runtime/matrix.h"
#include "core/train/calibration.h"
#include "from_r.h"
#include "to_r.h"

using from_r::field;
using from_r::size_of;
using namespace perceptron;

namespace {

// Armadillo works on R's memory in place.
arma::mat view(SEXP matrix) {
  return {REAL(matrix), static_cast<arma::uword>(Rf_nrows(matrix)),
          static_cast<arma::uword>(Rf_ncols(matrix)), false, true};
}

// See new_scored() in R.
ScoredRows read_scored(SEXP x) {
  const std::size_t count = size_of(field(x, "codes"));
  const auto classes = static_cast<std::size_t>(Rf_ncols(field(x, "scores")));
  const int* labels = from_r::indices(field(x, "codes"), count, 1, classes + 1);
  const double* scores = from_r::reals(field(x, "scores"), count * classes);
  const double* weights = from_r::reals(field(x, "weights"), count);
  return {classes,
          {scores, scores + count * classes},
          {labels, labels + count},
          {weights, weights + count}};
}

// The area under the ROC curve of one class against the rest, or NaN if either side has no weight.
double area_under_curve(const ScoredRows& rows, std::size_t k) {
  const std::size_t count = rows.labels.size();
  std::vector<std::pair<double, std::size_t>> ranked(count);
  for (std::size_t i = 0; i < count; ++i) ranked[i] = {rows.scores[k * count + i], i};
  std::sort(ranked.begin(), ranked.end());
  double right_pairs = 0;
  double inside = 0;
  double outside = 0;
  for (std::size_t first = 0, i = 0; first < count; first = i) {
    double tied_inside = 0;
    double tied_outside = 0;
    for (; i < count && !(ranked[i].first > ranked[first].first); ++i) {
      const std::size_t row = ranked[i].second;
      const bool is_inside = rows.labels[row] == static_cast<int>(k + 1);
      (is_inside ? tied_inside : tied_outside) += rows.weights[row];
    }
    right_pairs += tied_inside * (outside + tied_outside / 2);  // A tie counts as half.
    inside += tied_inside;
    outside += tied_outside;
  }
  return right_pairs / inside / outside;
}

}  // namespace

// softmax(slope * scores + offsets), where the parameters are the slope and then the offsets.
// [[Rcpp::export(rng = false)]]
SEXP core_probabilities(SEXP r_scores, SEXP r_parameters, SEXP runtime) {
  const Rcpp::Shield<SEXP> result(Rf_allocMatrix(REALSXP, Rf_nrows(r_scores), Rf_ncols(r_scores)));
  const arma::mat scores = view(r_scores);
  arma::mat probabilities = view(result);
  const double* parameters = from_r::reals(r_parameters, scores.n_cols + 1);
  const Engine engine = from_r::engine(runtime);
  const std::size_t rows_in_cache = 16 + 16384 / (scores.n_cols + 1);
  from_r::workers(runtime).run_ranges(
      scores.n_rows, rows_in_cache, [&](auto begin, auto end, auto) {
        arma::mat odds = parameters[0] * scores.rows(begin, end - 1);
        odds.each_row() += arma::rowvec(parameters + 1, scores.n_cols);
        arma::vec largest = odds.col(0);
        for (arma::uword k = 1; k < scores.n_cols; ++k) largest = arma::max(largest, odds.col(k));
        odds.each_col() -= largest;
        engine.exponentiate(odds.memptr(), odds.n_elem);
        odds.each_col() /= arma::sum(odds, 1);
        probabilities.rows(begin, end - 1) = odds;
      });
  return result;
}

// `past` may hold the `parameters` and the `curvature` of earlier rows.
// [[Rcpp::export(rng = false)]]
SEXP core_calibrate(SEXP scored, SEXP past, double past_cases, bool has_offsets) {
  const ScoredRows rows = read_scored(scored);
  const auto part = [&](const char* name, std::size_t size) {
    if (Rf_isNull(field(past, name))) return std::vector<double>();
    const double* values = from_r::reals(field(past, name), size);
    return std::vector<double>(values, values + size);
  };
  const Calibration start{part("parameters", 1 + rows.classes),
                          part("curvature", 1 + 2 * rows.classes)};
  from_r::require(start.curvature.empty() || !start.parameters.empty());
  CalibrationOptions options;
  options.has_offsets = has_offsets;
  options.past_cases = past_cases;
  const Calibration best = calibrate(rows, start, options);
  to_r::ListBuilder result;
  result.add("parameters", best.parameters).add("curvature", best.curvature);
  return result.add("log_loss", best.log_loss).list();
}

// The area under the ROC curve for each of some `classes`, which count from 1.
// [[Rcpp::export(rng = false)]]
SEXP core_areas_under_curve(SEXP scored, SEXP classes, SEXP runtime) {
  const ScoredRows rows = read_scored(scored);
  const int* wanted = from_r::indices(classes, size_of(classes), 1, rows.classes + 1);
  std::vector<double> areas(size_of(classes));
  constexpr std::size_t kCostToSortARow = 64;
  const std::size_t grain = grain_for(kCostToSortARow * rows.labels.size());
  from_r::workers(runtime).run_ranges(areas.size(), grain, [&](auto begin, auto end, auto) {
    for (std::size_t k = begin; k < end; ++k) areas[k] = area_under_curve(rows, wanted[k] - 1);
  });
  return to_r::vector(areas);
}
