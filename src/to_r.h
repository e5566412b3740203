// Makes R objects. An allocation that fails unwinds the C++ stack before R raises its error.
#pragma once

#include <Rcpp/Lightest>
#include <algorithm>
#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/runtime/buffer.h"
#include "core/train/state.h"

namespace to_r {

// A numeric vector for the caller to fill.
inline SEXP allocate(int type, std::size_t size) {
  SEXP result =
      Rcpp::unwindProtect([=] { return Rf_allocVector(type, static_cast<R_xlen_t>(size)); });
  if (type == REALSXP) perceptron::prefer_huge_pages(REAL(result), size * sizeof(double));
  if (type == INTSXP) perceptron::prefer_huge_pages(INTEGER(result), size * sizeof(int));
  return result;
}

// What `get` gives for each item: an integer vector for int, a logical one for bool, else doubles.
template <class Item, class Allocator, class Get>
SEXP vector(const std::vector<Item, Allocator>& items, Get get) {
  using Value = std::decay_t<std::invoke_result_t<Get, const Item&>>;
  constexpr int kType = std::is_same_v<Value, int>    ? INTSXP
                        : std::is_same_v<Value, bool> ? LGLSXP
                                                      : REALSXP;
  SEXP result = allocate(kType, items.size());
  const auto value_of = [&](const Item& item) { return std::invoke(get, item); };
  if constexpr (kType == REALSXP) {
    std::transform(items.begin(), items.end(), REAL(result), value_of);
  } else {
    std::transform(items.begin(), items.end(), INTEGER(result), value_of);
  }
  return result;
}

template <class Item, class Allocator>
SEXP vector(const std::vector<Item, Allocator>& items) {
  return vector(items, [](Item item) { return item; });
}

// A named list, filled one element at a time.
class ListBuilder {
 public:
  ListBuilder& add(const char* name, SEXP value) {
    const Rcpp::Shield<SEXP> kept(value);
    list_.push_back(value, name);
    return *this;
  }

  ListBuilder& add(const char* name, double value) { return add(name, Rf_ScalarReal(value)); }

  template <class Item, class Allocator, class... Get>
  ListBuilder& add(const char* name, const std::vector<Item, Allocator>& items, Get... get) {
    return add(name, vector(items, get...));
  }

  SEXP list() const { return list_; }

 private:
  Rcpp::List list_;
};

// Each part is freed as soon as it is copied, since a model can be very large.
inline SEXP state(perceptron::State state) {
  ListBuilder list;
  list.add("columns", perceptron::to_double(state.columns))
      .add("units", perceptron::to_double(state.units));
  list.add("rows", state.clock.rows).add("scale", state.clock.scale);
  list.add("scale_sum", state.clock.scale_sum).add("updates", state.clock.updates);
  list.add("changed_at", state.clock.changed_at).add("batch_rows", state.clock.batch_rows);
  list.add("weights", std::exchange(state.weights, {}));
  list.add("correction", std::exchange(state.correction, {}));
  return list.add("pending", state.pending).add("pocket", state.pocket).list();
}

}  // namespace to_r
