// The bindings for bag_of_words(). R/text-vocabulary.R describes the lists that they read and make.
#include <algorithm>
#include <climits>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string_view>
#include <vector>

#include "core/text/counter.h"
#include "core/text/tfidf.h"
#include "from_r.h"
#include "to_r.h"

using from_r::field;
using from_r::require;
using from_r::size_of;
using to_r::allocate;
using to_r::ListBuilder;
using namespace perceptron;
using namespace perceptron::text;

namespace {

std::vector<std::string_view> read_strings(SEXP x) {
  require(TYPEOF(x) == STRSXP);
  from_r::materialise(x);
  std::vector<std::string_view> strings(size_of(x));
  std::transform(STRING_PTR_RO(x), STRING_PTR_RO(x) + strings.size(), strings.begin(), [](SEXP s) {
    return s == NA_STRING ? std::string_view() : std::string_view(CHAR(s), size_of(s));
  });
  return strings;
}

Documents read_documents(SEXP x) {
  Documents documents;
  documents.strings = read_strings(field(x, "strings"));
  SEXP lengths = field(x, "lengths");
  if (Rf_isNull(lengths)) {
    SEXP kinds = field(x, "kinds");
    const std::size_t size = size_of(field(kinds, "starts"));
    documents.kinds = {from_r::integers(field(kinds, "starts"), size),
                       from_r::integers(field(kinds, "kinds"), size), size};
    return documents;
  }
  const int* counts = from_r::indices(lengths, size_of(lengths), 0, INT_MAX);
  documents.first_tokens.push_back(0);
  for (std::size_t i = 0; i < size_of(lengths); ++i) {
    documents.first_tokens.push_back(documents.first_tokens.back() + counts[i]);
  }
  require(documents.first_tokens.back() == documents.strings.size());
  return documents;
}

TermRules read_rules(SEXP settings) {
  const double ngrams = from_r::number(settings, "ngrams");
  require(ngrams >= 1 && ngrams <= kLongestNgram);
  TermRules rules{static_cast<std::size_t>(ngrams), {}};
  SEXP characters = field(settings, "characters");
  const int* lengths = from_r::indices(characters, size_of(characters), 1, kLongestNgram + 1);
  for (std::size_t i = 0; i < size_of(characters); ++i) rules.piece_lengths.set(lengths[i]);
  return rules;
}

TermTable read_table(SEXP vocabulary) {
  const std::size_t terms = size_of(field(vocabulary, "documents"));
  require(terms <= kMostTerms);
  return {from_r::integers(field(vocabulary, "table"), TermTable::integers_for(terms)), terms};
}

std::vector<std::string_view> read_spellings(SEXP vocabulary) {
  SEXP bytes = field(vocabulary, "spellings");
  require(TYPEOF(bytes) == RAWSXP);
  std::string_view rest(reinterpret_cast<const char*>(RAW(bytes)), size_of(bytes));
  std::vector<std::string_view> spellings(size_of(field(vocabulary, "documents")));
  for (std::string_view& spelling : spellings) {
    spelling = rest.substr(0, rest.find('\0'));
    require(spelling.size() < rest.size());
    rest.remove_prefix(spelling.size() + 1);
  }
  return spellings;
}

std::vector<Term> read_terms(SEXP vocabulary) {
  const TermTable table = read_table(vocabulary);
  return table.terms(from_r::reals(field(vocabulary, "documents"), table.size()),
                     read_spellings(vocabulary));
}

Counter& read_counter(SEXP counter) { return *Rcpp::XPtr<Counter>(counter).checked_get(); }

}  // namespace

// Whether each string is ASCII, and so needs no work from the Unicode library.
// [[Rcpp::export(rng = false)]]
SEXP core_are_ascii(SEXP x) {
  const std::vector<std::string_view> strings = read_strings(x);
  SEXP result = allocate(LGLSXP, strings.size());
  std::transform(strings.begin(), strings.end(), LOGICAL(result), [](std::string_view text) {
    return std::accumulate(text.begin(), text.end(), 0U, std::bit_or<>()) < 0x80;
  });
  return result;
}

// [[Rcpp::export(rng = false)]]
SEXP core_new_counter(SEXP settings, double capacity, int min_documents) {
  return Rcpp::XPtr<Counter>(
      new Counter(read_rules(settings), static_cast<std::size_t>(capacity), min_documents));
}

// [[Rcpp::export(rng = false)]]
void core_count_documents(SEXP counter, SEXP documents, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  read_counter(counter).count(read_documents(documents), workers);
}

// [[Rcpp::export(rng = false)]]
void core_add_counts(SEXP counter, SEXP vocabulary) {
  read_counter(counter).add(read_terms(vocabulary));
}

// The counts are raw bytes, which never leave the session.
// [[Rcpp::export(rng = false)]]
SEXP core_carry_counts(SEXP counter, SEXP earlier, SEXP known, double min_documents, int most) {
  require(TYPEOF(earlier) == RAWSXP);
  using Slot = TermCounts::Slot;
  const auto* first = reinterpret_cast<const Slot*>(RAW(earlier));
  const std::vector<Slot> counts = read_counter(counter).carry(
      {first, first + size_of(earlier) / sizeof(Slot)}, read_table(known), min_documents, most);
  SEXP result = allocate(RAWSXP, counts.size() * sizeof(Slot));
  std::copy(counts.begin(), counts.end(), reinterpret_cast<Slot*>(RAW(result)));
  return result;
}

// This uses the counter up: R's garbage collector cannot see its size, and would free it late.
// [[Rcpp::export(rng = false)]]
SEXP core_vocabulary(SEXP counter, SEXP known, double min_documents, double max_terms) {
  const std::vector<Term> terms = read_counter(counter).vocabulary(
      read_terms(known), read_table(known), min_documents,
      static_cast<std::size_t>(std::min<double>(max_terms, kMostTerms)));

  std::size_t bytes = 0;
  for (const Term& term : terms) bytes += term.spelling.size() + 1;
  ListBuilder result;
  SEXP spellings = allocate(RAWSXP, bytes);
  result.add("spellings", spellings);
  SEXP table = allocate(INTSXP, TermTable::integers_for(terms.size()));
  result.add("table", table);
  result.add("documents", terms, &Term::documents);
  result.add("is_piece", terms, [](const Term& term) { return is_piece(term.key); });
  Rbyte* next = RAW(spellings);
  for (const Term& term : terms) {
    next = std::copy(term.spelling.begin(), term.spelling.end(), next);
    *next++ = 0;
  }
  TermTable::write(terms, INTEGER(table));
  Rcpp::XPtr<Counter>(counter).release();
  return result.list();
}

// The terms of the given columns, which are counted from 1.
// [[Rcpp::export(rng = false)]]
SEXP core_spellings(SEXP vocabulary, SEXP columns) {
  const std::vector<std::string_view> all = read_spellings(vocabulary);
  const int* wanted = from_r::indices(columns, size_of(columns), 1, all.size() + 1);
  const Rcpp::Shield<SEXP> result(allocate(STRSXP, size_of(columns)));
  return Rcpp::unwindProtect([&]() -> SEXP {
    for (R_xlen_t i = 0; i < Rf_xlength(columns); ++i) {
      SET_STRING_ELT(result, i, Rf_mkCharCE(all[wanted[i] - 1].data(), CE_UTF8));
    }
    return result;
  });
}

// The slots of a dgRMatrix, or NULL if it cannot hold so many entries.
// [[Rcpp::export(rng = false)]]
SEXP core_tfidf(SEXP documents, SEXP missing, SEXP vocabulary, SEXP settings, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  const Documents read = read_documents(documents);
  const TermTable table = read_table(vocabulary);
  const double* idf = from_r::reals(field(vocabulary, "idf"), table.size());
  const TfidfRows rows(read, from_r::integers(missing, read.size()), read_rules(settings), table,
                       workers);
  if (rows.entries() > INT_MAX) return R_NilValue;
  const Rcpp::Shield<SEXP> starts(allocate(INTSXP, read.size() + 1));
  const Rcpp::Shield<SEXP> columns(allocate(INTSXP, rows.entries()));
  const Rcpp::Shield<SEXP> values(allocate(REALSXP, rows.entries()));
  rows.write(idf, INTEGER(starts), INTEGER(columns), REAL(values), workers);
  return ListBuilder().add("p", starts).add("j", columns).add("x", values).list();
}
