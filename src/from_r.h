// Reads R objects as the core's types. Users can alter a model or a sparse matrix, so every size
// and index is checked here, before the core trusts it.
#pragma once

#include <Rcpp/Lightest>
#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/row_cache.h"
#include "core/engine.h"
#include "core/runtime/errors.h"

namespace from_r {

using namespace perceptron;

inline void require(bool condition) {
  if (!condition) throw DamagedModel();
}

inline std::size_t size_of(SEXP x) { return static_cast<std::size_t>(Rf_xlength(x)); }

// NULL when the list has no such element.
inline SEXP field(SEXP list, const char* name) {
  require(TYPEOF(list) == VECSXP);
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    if (std::strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return VECTOR_ELT(list, i);
  }
  return R_NilValue;
}

inline double number(SEXP list, const char* name) {
  SEXP x = field(list, name);
  if (Rf_isNull(x)) throw DamagedModel(std::string("it has no ") + name);
  require((Rf_isReal(x) || Rf_isInteger(x) || Rf_isLogical(x)) && size_of(x) == 1);
  const double value = Rf_asReal(x);
  require(!std::isnan(value));
  return value;
}

inline bool flag(SEXP list, const char* name) { return number(list, name) != 0; }

inline std::string text(SEXP list, const char* name) {
  SEXP x = field(list, name);
  require(TYPEOF(x) == STRSXP && size_of(x) == 1);
  return CHAR(STRING_ELT(x, 0));
}

// The position of a string among `choices`.
template <class Choice>
Choice choice(SEXP list, const char* name, std::initializer_list<std::string_view> choices) {
  const auto* found = std::find(choices.begin(), choices.end(), text(list, name));
  require(found != choices.end());
  return static_cast<Choice>(found - choices.begin());
}

// Asking for the address of a lazy vector such as 1:n allocates it, which may raise an R error.
inline void materialise(SEXP x) {
  if (!ALTREP(x)) return;
  Rcpp::unwindProtect([x] {
    DATAPTR_RO(x);
    return R_NilValue;
  });
}

inline const double* reals(SEXP x, std::size_t size) {
  require(TYPEOF(x) == REALSXP && size_of(x) == size);
  materialise(x);
  return REAL_RO(x);
}

inline const int* integers(SEXP x, std::size_t size) {
  require((TYPEOF(x) == INTSXP || TYPEOF(x) == LGLSXP) && size_of(x) == size);
  materialise(x);
  return static_cast<const int*>(DATAPTR_RO(x));
}

inline std::vector<double> real_vector(SEXP x) {
  const double* values = reals(x, size_of(x));
  return {values, values + size_of(x)};
}

// Integers that must lie in [lowest, end).
inline const int* indices(SEXP x, std::size_t size, int lowest, std::size_t end) {
  const int* values = integers(x, size);
  const auto span = static_cast<std::uint64_t>(static_cast<std::int64_t>(end) - lowest);
  bool is_in_range = true;
  for (std::size_t i = 0; i < size; ++i) {
    is_in_range &= static_cast<std::uint64_t>(std::int64_t{values[i]} - lowest) < span;
  }
  require(is_in_range);
  return values;
}

// See new_runtime() in R. An interrupt or an error in R unwinds the C++ stack first.
inline Workers workers(SEXP runtime) {
  SEXP progress = field(runtime, "progress");
  const auto poll = [progress](double done) {
    Rcpp::unwindProtect([&] {
      R_CheckUserInterrupt();
      if (Rf_isNull(progress)) return R_NilValue;
      SEXP share = PROTECT(Rf_ScalarReal(done));
      Rf_eval(PROTECT(Rf_lang2(progress, share)), R_BaseEnv);
      UNPROTECT(2);
      return R_NilValue;
    });
  };
  return {static_cast<std::size_t>(number(runtime, "threads")), poll};
}

inline Engine engine(SEXP runtime) {
  std::vector<Engine> engines = available_engines();
  const double widest = number(runtime, "vector_bits");
  while (engines.size() > 1 && engines.back().vector_bits > widest) engines.pop_back();
  return engines.back();
}

inline Column column(SEXP x, std::size_t size, std::size_t offset) {
  if (TYPEOF(x) == REALSXP) return {reals(x, size) + offset, nullptr};
  return {nullptr, integers(x, size) + offset};
}

// Matrix starts the name of each pattern class with "n".
inline bool is_pattern(SEXP x) {
  SEXP name = Rf_getAttrib(x, R_ClassSymbol);
  return TYPEOF(name) == STRSXP && size_of(name) == 1 && CHAR(STRING_ELT(name, 0))[0] == 'n';
}

inline Features sparse_features(SEXP x, Workers& workers) {
  const auto slot = [x](const char* name, int type) {
    SEXP value = Rf_getAttrib(x, Rf_install(name));
    if (TYPEOF(value) != type) throw DamagedMatrix();
    return value;
  };
  Features features;
  features.sparse.by_row = !Rf_isNull(Rf_getAttrib(x, Rf_install("j")));
  SEXP shape = slot("Dim", INTSXP);
  SEXP starts = slot("p", INTSXP);
  SEXP positions = slot(features.sparse.by_row ? "j" : "i", INTSXP);
  features.sparse.is_pattern = is_pattern(x);
  const std::size_t entries = size_of(features.sparse.is_pattern ? positions : slot("x", REALSXP));
  if (size_of(shape) != 2 || INTEGER(shape)[0] < 0 || INTEGER(shape)[1] < 0) throw DamagedMatrix();
  features.rows = INTEGER(shape)[0];
  features.columns = INTEGER(shape)[1];
  if (size_of(starts) != features.lines() + 1 || size_of(positions) != entries) {
    throw DamagedMatrix();
  }
  features.sparse.starts = integers(starts, size_of(starts));
  features.sparse.indices = integers(positions, size_of(positions));
  static constexpr double kOne = 1;
  features.sparse.values = features.sparse.is_pattern ? &kOne : reals(slot("x", REALSXP), entries);
  check_sparse(features, entries, workers);
  return features;
}

// A numeric or logical matrix, or a list of such columns.
inline Features dense_features(SEXP x) {
  const bool is_table = TYPEOF(x) == VECSXP;
  require(is_table ? size_of(x) > 0 : Rf_isMatrix(x) != 0);
  Features features;
  features.rows = is_table ? size_of(VECTOR_ELT(x, 0)) : Rf_nrows(x);
  features.columns = is_table ? size_of(x) : Rf_ncols(x);
  features.dense.reserve(features.columns);
  for (std::size_t j = 0; j < features.columns; ++j) {
    features.dense.push_back(is_table
                                 ? column(VECTOR_ELT(x, static_cast<R_xlen_t>(j)), features.rows, 0)
                                 : column(x, size_of(x), j * features.rows));
  }
  return features;
}

// Dense features, a compressed sparse matrix, or a load.
inline Features straight_features(SEXP x, Workers& workers) {
  if (TYPEOF(x) == S4SXP) return sparse_features(x, workers);
  if (Rf_inherits(x, "perceptron_load") != 0) {
    return Rcpp::XPtr<Load>(field(x, "pointer"))->features();
  }
  return dense_features(x);
}

// Any of those, or the ramps of dense ones.
inline Features features(SEXP x, Workers& workers) {
  if (Rf_inherits(x, "perceptron_ramps") == 0) return straight_features(x, workers);
  const Features straight = straight_features(field(x, "x"), workers);
  const std::size_t count = size_of(field(x, "source"));
  const int* source = indices(field(x, "source"), count, 1, straight.dense.size() + 1);
  const double* ramps = reals(field(x, "ramps"), 3 * count);
  Features bent{straight.rows, count, {}, {}};
  for (std::size_t j = 0; j < count; ++j) {
    Column own = straight.dense[source[j] - 1];
    if (own.reals != nullptr) own = {nullptr, nullptr, own.reals, 1};
    own.ramp = ramps + 3 * j;
    bent.dense.push_back(own);
  }
  return bent;
}

inline LinearModel linear_model(SEXP coefficients, const Features& x) {
  const std::size_t size = size_of(coefficients);
  const double* values = reals(coefficients, size);
  require(size > 0 && size % (x.columns + 1) == 0);
  return {values, x.columns, size / (x.columns + 1)};
}

inline Scaling scaling(SEXP x, std::size_t columns) {
  if (Rf_isNull(x)) return {};
  return {reals(field(x, "centres"), columns), reals(field(x, "multipliers"), columns)};
}

inline Kernel kernel(SEXP x) {
  if (Rf_isNull(x)) return {};
  Kernel result{choice<Kernel::Kind>(x, "name", {"none", "rbf", "polynomial"}), number(x, "gamma")};
  require(result.gamma > 0);
  if (result.kind != Kernel::Kind::kPolynomial) return result;
  constexpr double kHighestDegree = 100;
  require(number(x, "degree") >= 1 && number(x, "degree") <= kHighestDegree);
  result.offset = number(x, "offset");
  result.degree = static_cast<int>(number(x, "degree"));
  return result;
}

inline Coefficients coefficients(SEXP x) {
  const double* values = reals(x, size_of(x));
  Coefficients result(size_of(x));
  copy_onto_zeros(values, result.data(), result.size());
  return result;
}

inline Settings settings(SEXP x) {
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
                   number(path, "slack"), number(path, "lowest_margin")};
  }
  require(!result.path.is_in_floats || result.combine == Combine::kAverage);
  require(result.path.first_pace > 0 && result.path.kept_share >= 0);
  require(result.rule.rate > 0 && result.rule.criterion.margin >= 0 && result.rule.batch_size >= 1);
  require(result.l1 >= 0 && result.l2 >= 0 && result.l2 * result.rule.rate < 1);
  return result;
}

inline State state(SEXP x, const Settings& settings) {
  const auto count = [x](const char* name) {
    const double value = number(x, name);
    require(value >= 0 && value <= 0x1p53 && value == std::floor(value));
    return value;
  };
  const auto part = [x](const char* name) {
    return Rf_isNull(field(x, name)) ? Coefficients() : coefficients(field(x, name));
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

}  // namespace from_r
