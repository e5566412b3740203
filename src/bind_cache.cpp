// The bindings for a stream's cache. R/stream-cache.R and R/stream-loads.R build their arguments.
#include "core/data/row_cache.h"
#include "from_r.h"
#include "to_r.h"

using from_r::field;
using from_r::size_of;
using namespace perceptron;

// [[Rcpp::export(rng = false)]]
void core_append_bytes(const std::string& path, SEXP bytes) {
  append_bytes(path, RAW(bytes), size_of(bytes));
}

// `rows` has the `starts`, `columns` and `values` of a matrix stored by row, and the rows'
// `labels`, `ranks`, `weights` and `groups`.
// [[Rcpp::export(rng = false)]]
void core_append_rows(const std::string& stem, SEXP rows, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  const std::size_t count = size_of(field(rows, "labels"));
  const int* starts = from_r::integers(field(rows, "starts"), count + 1);
  const int* labels = from_r::integers(field(rows, "labels"), count);
  const double* ranks = from_r::reals(field(rows, "ranks"), count);
  const double* weights = from_r::reals(field(rows, "weights"), count);
  const double* groups = from_r::reals(field(rows, "groups"), count);
  std::vector<CachedRow> records(count);
  for (std::size_t i = 0; i < count; ++i) {
    records[i] = {starts[i], starts[i + 1] - starts[i], labels[i], ranks[i], weights[i], groups[i]};
  }
  SEXP values = field(rows, "values");
  SEXP columns = field(rows, "columns");
  append_rows(stem, std::move(records), from_r::reals(values, size_of(values)),
              Rf_isNull(columns) ? nullptr : from_r::integers(columns, size_of(columns)), workers);
}

// Memory for loads, which other bindings take as features: see from_r::features().
// [[Rcpp::export(rng = false)]]
SEXP core_new_load() { return Rcpp::XPtr<Load>(new Load()); }

// [[Rcpp::export(rng = false)]]
void core_free_load(SEXP load) { Rcpp::XPtr<Load>(load).release(); }

// Reads runs of rows into the load. Each has its shard's `stem`, whether it is `sparse`, its
// `first` row, from 0, and its `count` of rows. Returns the rows' `labels`, and whichever of their
// `weights`, `groups` and `ranks` the `layout` has: see new_layout() in R.
// [[Rcpp::export(rng = false)]]
SEXP core_read_load(SEXP r_load, SEXP r_runs, SEXP layout, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  SEXP stems = field(r_runs, "stem");
  std::vector<RowRun> runs(size_of(stems));
  const int* is_sparse = from_r::integers(field(r_runs, "sparse"), runs.size());
  const double* firsts = from_r::reals(field(r_runs, "first"), runs.size());
  const double* counts = from_r::reals(field(r_runs, "count"), runs.size());
  for (std::size_t r = 0; r < runs.size(); ++r) {
    runs[r] = {Rf_translateChar(STRING_ELT(stems, static_cast<R_xlen_t>(r))), is_sparse[r] != 0,
               static_cast<std::int64_t>(firsts[r]), static_cast<std::size_t>(counts[r])};
  }
  Load& load = *Rcpp::XPtr<Load>(r_load);
  load.read(runs, static_cast<std::size_t>(from_r::number(layout, "width")), workers);

  to_r::ListBuilder result;
  result.add("labels", load.rows(), &CachedRow::label);
  if (from_r::flag(layout, "has_weights")) result.add("weights", load.rows(), &CachedRow::weight);
  if (from_r::flag(layout, "has_groups")) result.add("groups", load.rows(), &CachedRow::group);
  if (from_r::flag(layout, "has_ranks")) result.add("ranks", load.rows(), &CachedRow::rank);
  return result.list();
}
