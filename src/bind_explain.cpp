// The bindings that explain rows. See explanation() in R.
#include "core/model/contributions.h"
#include "from_r.h"
#include "to_r.h"

using from_r::field;
using from_r::size_of;
using to_r::allocate;
using namespace perceptron;

namespace {

Explanation read_explanation(SEXP r_explanation, SEXP units, const Features& x) {
  Explanation result;
  result.model = from_r::linear_model(field(r_explanation, "coefficients"), x);
  result.unit_of_row = from_r::indices(units, x.rows, 0, result.model.units);
  result.terms = static_cast<std::size_t>(from_r::number(r_explanation, "n_terms"));
  result.term_of_column = from_r::indices(field(r_explanation, "term"), x.columns, 0, result.terms);
  const std::size_t count = size_of(field(r_explanation, "centred"));
  const int* centred = from_r::indices(field(r_explanation, "centred"), count, 0, result.terms);
  result.centred_terms.assign(centred, centred + count);
  result.offsets = from_r::reals(field(r_explanation, "offsets"), count * result.model.units);
  return result;
}

double value_for_r(Contribution own) { return std::isnan(own.value) ? NA_REAL : own.value; }

}  // namespace

// The cells of a matrix with a column for each term.
// [[Rcpp::export(rng = false)]]
SEXP core_term_values(SEXP r_x, SEXP r_explanation, SEXP units, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  const Features x = from_r::features(r_x, workers);
  const Explanation explanation = read_explanation(r_explanation, units, x);
  const Rcpp::Shield<SEXP> result(allocate(REALSXP, x.rows * explanation.terms));
  double* cells = REAL(result);
  std::fill_n(cells, size_of(result), 0.0);
  for_each_row_contributions(x, explanation, workers, [&](std::size_t row, const auto& listed) {
    for (const Contribution own : listed) cells[own.term * x.rows + row] = value_for_r(own);
  });
  return result;
}

// The `row`, `term` and `value` of the `top` largest contributions in each row. These count from 1.
// [[Rcpp::export(rng = false)]]
SEXP core_contributions(SEXP r_x, SEXP r_explanation, SEXP units, int top, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  const Features x = from_r::features(r_x, workers);
  std::vector<std::vector<Contribution>> kept(x.rows);
  const auto keep = [&](std::size_t row, std::vector<Contribution>& listed) {
    keep_largest(listed, top);
    kept[row] = listed;
  };
  for_each_row_contributions(x, read_explanation(r_explanation, units, x), workers, keep);
  std::vector<int> rows;
  std::vector<Contribution> all;
  for (std::size_t row = 0; row < x.rows; ++row) {
    rows.insert(rows.end(), kept[row].size(), static_cast<int>(row + 1));
    all.insert(all.end(), kept[row].begin(), kept[row].end());
  }
  return to_r::ListBuilder()
      .add("row", rows)
      .add("term", all, [](Contribution own) { return own.term + 1; })
      .add("value", all, value_for_r)
      .list();
}
