// The part of core-driver.cpp that turns text into rows.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "core/text/counter.h"
#include "core/text/tfidf.h"

// A hash of the vocabulary and the rows' columns, for documents with more terms than are counted.
inline std::uint64_t text_fingerprint(std::size_t rows, std::size_t threads) {
  using namespace perceptron::text;
  std::mt19937 random(1);
  std::vector<std::string> strings(rows);
  for (std::string& text : strings) {
    for (int i = 0; i < 8; ++i) text += "Word" + std::to_string(random() % 2000) + ", ";
  }
  constexpr std::array<int, TermTable::kSlotSize> kZeros{};
  const Documents documents{
      {strings.begin(), strings.end()}, {}, {kZeros.data(), kZeros.data(), 1}};
  perceptron::Workers workers(threads, [](double) {});
  const TermRules rules{2, 0b11000};
  Counter counter(rules, 20'000, 2);
  counter.count(documents, workers);
  const std::vector<Term> terms = counter.vocabulary({}, {kZeros.data(), 0}, 2, 5000);
  std::vector<int> table(TermTable::integers_for(terms.size()));
  TermTable::write(terms, table.data());

  const std::vector<int> missing(rows);
  const TfidfRows tfidf(documents, missing.data(), rules, {table.data(), terms.size()}, workers);
  const std::vector<double> idf(terms.size(), 1);
  std::vector<int> starts(rows + 1);
  std::vector<int> columns(tfidf.entries());
  std::vector<double> values(tfidf.entries());
  tfidf.write(idf.data(), starts.data(), columns.data(), values.data(), workers);
  Key hash = 0;
  for (const Term& term : terms) hash = extend(hash, term.key);
  for (const int column : columns) hash = extend(hash, column);
  return hash;
}
