// The bindings that inspect or sample the input. In R these steps would cost more than training.
#include <climits>
#include <numeric>

#include "from_r.h"
#include "to_r.h"

using from_r::size_of;
using to_r::allocate;
using to_r::ListBuilder;
using namespace perceptron;

namespace {

bool is_plain(SEXP x) {
  const int type = TYPEOF(x);
  return (type == REALSXP || type == INTSXP || type == LGLSXP) && Rf_isObject(x) == 0 &&
         Rf_isArray(x) == 0;
}

SEXP dense_rows(const Features& x, const int* rows, std::size_t count, Workers& workers) {
  const Rcpp::Shield<SEXP> result(allocate(REALSXP, count * x.columns));
  double* cells = REAL(result);
  workers.run_ranges(x.columns, grain_for(count), [&](auto begin, auto end, auto) {
    for (std::size_t j = begin; j < end; ++j) {
      for (std::size_t i = 0; i < count; ++i) cells[j * count + i] = x.dense[j][rows[i] - 1];
    }
  });
  return result;
}

// The slots of a dgRMatrix, or NULL if it would be too large. `each_entry(add)` must call
// add(row, column, value), in column order within any one row.
template <class EachEntry>
SEXP sparse_slots(std::size_t rows, EachEntry each_entry) {
  std::vector<int> next(rows + 1);
  each_entry([&](std::size_t row, auto, auto) { ++next[row + 1]; });
  const std::size_t entries = std::accumulate(next.begin(), next.end(), std::size_t{0});
  if (entries > INT_MAX) return R_NilValue;
  std::partial_sum(next.begin(), next.end(), next.begin());
  ListBuilder slots;
  slots.add("p", next).add("j", allocate(INTSXP, entries)).add("x", allocate(REALSXP, entries));
  int* columns = INTEGER(from_r::field(slots.list(), "j"));
  double* values = REAL(from_r::field(slots.list(), "x"));
  each_entry([&](std::size_t row, auto column, double value) {
    columns[next[row]] = static_cast<int>(column);
    values[next[row]++] = value;
  });
  return slots.list();
}

SEXP sparse_rows(const Features& x, const int* rows, std::size_t count, Workers& workers) {
  if (x.sparse.by_row) {
    return sparse_slots(count, [&](auto add) {
      for (std::size_t i = 0; i < count; ++i) {
        SparseCursor(x, rows[i] - 1).walk(rows[i], [&](auto, std::size_t column, double value) {
          add(i, column, value);
        });
      }
    });
  }
  // Most entries are passed over, so what says so is kept small enough to stay in cache.
  std::vector<std::uint8_t> is_taken(x.rows);
  std::vector<int> places(x.rows);  // A row that is wanted more than once is gathered once.
  for (std::size_t i = 0; i < count; ++i) {
    is_taken[rows[i] - 1] = 1;
    places[rows[i] - 1] = static_cast<int>(i);
  }
  std::vector<std::vector<std::pair<int, double>>> taken(count);
  for_each_sparse_block(x, 1, workers, [&](SparseCursor& cursor, auto, auto end) {
    cursor.walk(end, [&, wanted = is_taken.data()](std::size_t row, std::size_t column,
                                                   const double& value) {
      if (__builtin_expect(wanted[row], 0))
        taken[places[row]].emplace_back(static_cast<int>(column), value);
    });
  });
  return sparse_slots(count, [&](auto add) {
    for (std::size_t i = 0; i < count; ++i) {
      for (const auto& [column, value] : taken[places[rows[i] - 1]]) add(i, column, value);
    }
  });
}

}  // namespace

// Some rows, from 1: the cells of a matrix, or the slots of a dgRMatrix.
// [[Rcpp::export(rng = false)]]
SEXP core_feature_rows(SEXP r_x, SEXP r_rows, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  const Features x = from_r::features(r_x, workers);
  const int* rows = from_r::indices(r_rows, size_of(r_rows), 1, x.rows + 1);
  return (x.is_sparse() ? sparse_rows : dense_rows)(x, rows, size_of(r_rows), workers);
}

// Which columns the core can read in place.
// [[Rcpp::export(rng = false)]]
SEXP are_plain_numbers(SEXP columns) {
  from_r::require(TYPEOF(columns) == VECSXP);
  SEXP result = allocate(LGLSXP, size_of(columns));
  for (R_xlen_t j = 0; j < Rf_xlength(columns); ++j)
    LOGICAL(result)[j] = is_plain(VECTOR_ELT(columns, j));
  return result;
}

// The row, column and value of the first missing or infinite cell, or NULL.
// [[Rcpp::export(rng = false)]]
SEXP core_first_non_finite(SEXP x, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  const Features features = from_r::features(x, workers);
  const Cell cell = first_non_finite(features, workers);
  if (cell.row == features.rows) return R_NilValue;
  const bool is_integer = !features.is_sparse() && features.dense[cell.column].reals == nullptr;
  return ListBuilder()
      .add("row", static_cast<double>(cell.row + 1))
      .add("column", static_cast<double>(cell.column + 1))
      .add("value", is_integer ? NA_REAL : cell.value)
      .list();
}

// The slots of a dgRMatrix that holds the ramps of sparse features: see with_ramps().
// [[Rcpp::export(rng = false)]]
SEXP core_sparse_ramps(SEXP view, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  const Features x = from_r::features(from_r::field(view, "x"), workers);
  const std::size_t count = size_of(from_r::field(view, "source"));
  const int* source = from_r::integers(from_r::field(view, "source"), count);
  const double* ramps = from_r::reals(from_r::field(view, "ramps"), 3 * count);
  return sparse_slots(x.rows, [&](auto add) {
    SparseCursor(x, 0).walk(x.rows, [&](std::size_t row, std::size_t column, double value) {
      const auto [first, end] = std::equal_range(source, source + count, int(column) + 1);
      for (auto j = first - source; j < end - source; ++j) {
        const double height = on_ramp(value, ramps + 3 * j);
        if (height != 0) add(row, j, height);
      }
    });
  });
}
