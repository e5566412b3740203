// Questions about every column of a table. In R they would cost more than training on a wide one.
#include "from_r.h"
#include "to_r.h"

using from_r::size_of;
using namespace perceptron;

namespace {

SEXP element(SEXP list, std::size_t j) { return VECTOR_ELT(list, static_cast<R_xlen_t>(j)); }

bool is_plain(SEXP x) {
  const int type = TYPEOF(x);
  return (type == REALSXP || type == INTSXP || type == LGLSXP) && Rf_isObject(x) == 0 &&
         Rf_isArray(x) == 0;
}

template <class Test>
SEXP test_columns(SEXP columns, Test test) {
  from_r::require(TYPEOF(columns) == VECSXP);
  const Rcpp::Shield<SEXP> result(to_r::allocate(LGLSXP, size_of(columns)));
  int* answers = LOGICAL(result);
  for (std::size_t j = 0; j < size_of(columns); ++j) answers[j] = test(element(columns, j));
  return result;
}

}  // namespace

// Which columns the core can read in place.
// [[Rcpp::export(rng = false)]]
SEXP are_plain_numbers(SEXP columns) { return test_columns(columns, is_plain); }

// [[Rcpp::export(rng = false)]]
SEXP are_logical_vectors(SEXP columns) {
  return test_columns(columns, [](SEXP x) { return TYPEOF(x) == LGLSXP && Rf_isMatrix(x) == 0; });
}

// Which columns have a missing value, or NA for those that are not plain numbers.
// [[Rcpp::export(rng = false)]]
SEXP core_incomplete_columns(SEXP columns, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  std::vector<Column> views;
  std::vector<std::size_t> sizes;
  const Rcpp::Shield<SEXP> result(test_columns(columns, [&](SEXP x) {
    const bool is_read = is_plain(x);
    views.push_back(is_read ? from_r::column(x, size_of(x), 0) : Column());
    sizes.push_back(is_read ? size_of(x) : 0);
    return is_read ? 0 : NA_LOGICAL;
  }));
  if (views.empty()) return result;
  int* answers = LOGICAL(result);
  const Engine engine = from_r::engine(runtime);
  const std::size_t grain = grain_for(*std::max_element(sizes.begin(), sizes.end()));
  workers.run_ranges(views.size(), grain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t j = begin; j < end; ++j) {
      if (engine.has_missing(views[j], sizes[j])) answers[j] = 1;
    }
  });
  return result;
}
