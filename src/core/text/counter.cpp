#include "core/text/counter.h"

#include <algorithm>
#include <array>
#include <string>

namespace perceptron::text {
namespace {

constexpr unsigned kTableBits = 4;
constexpr std::size_t kTables = std::size_t{1} << kTableBits;

std::size_t table_of(Key key) { return tie_breaker(key) >> (64 - kTableBits); }

// Small enough that a round's tokens and occurrences are still in cache when they are counted.
constexpr std::size_t kBlockBytes = std::size_t{1} << 16U;
constexpr std::size_t kBlocksPerRound = 8;

}  // namespace

struct Occurrence {
  Key key;
  std::uint32_t token;
  std::uint16_t document;  // Within its block, where each takes several of the kBlockBytes.
  std::int16_t shape;
};

struct alignas(64) Counter::Block {
  std::uint32_t first_document = 0;
  std::vector<Token> tokens;
  std::array<std::vector<Occurrence>, kTables> occurrences;
};

Counter::Counter(TermRules rules, std::size_t capacity, std::uint32_t min_documents)
    : rules_(rules), min_documents_(min_documents) {
  for (std::size_t i = 0; i < kTables; ++i) tables_.emplace_back(capacity / kTables);
}

void Counter::count(const Documents& documents, Workers& workers) {
  const std::vector<std::size_t> bounds = documents.blocks(kBlockBytes);
  const std::size_t total = bounds.size() - 1;
  std::vector<Block> blocks(std::min(2 * kBlocksPerRound, total));
  // Each round counts the blocks that the round before it read, and reads the next ones.
  for (std::size_t counted = 0, ready = 0; counted < total;) {
    const std::size_t to_read = std::min(kBlocksPerRound, total - ready);
    workers.run(to_read + kTables, [&](std::size_t task, std::size_t) {
      if (task < to_read) {
        const std::size_t i = ready + task;
        read(documents, bounds[i], bounds[i + 1], blocks[i % blocks.size()]);
        return;
      }
      for (std::size_t i = counted; i < ready; ++i) {
        tally(blocks[i % blocks.size()], task - to_read);
      }
    });
    counted = ready;
    ready += to_read;
  }
  documents_ += static_cast<std::uint32_t>(documents.size());
}

void Counter::read(const Documents& documents, std::size_t begin, std::size_t end,
                   Block& block) const {
  // Documents are numbered from 1, because a new slot's last document is 0.
  block.first_document = documents_ + static_cast<std::uint32_t>(begin) + 1;
  block.tokens.clear();
  for (std::vector<Occurrence>& list : block.occurrences) list.clear();
  for (std::size_t document = begin; document < end; ++document) {
    const std::size_t before = block.tokens.size();
    documents.append_tokens(document, block.tokens);
    const Token* tokens = block.tokens.data();
    for_each_term(tokens + before, tokens + block.tokens.size(), rules_,
                  [&](Key key, const Token* first, Shape shape) {
                    Occurrence& occurrence = block.occurrences[table_of(key)].emplace_back();
                    occurrence.key = key;
                    occurrence.token = static_cast<std::uint32_t>(first - tokens);
                    occurrence.document = static_cast<std::uint16_t>(document - begin);
                    occurrence.shape = static_cast<std::int16_t>(shape);
                  });
  }
}

void Counter::tally(const Block& block, std::size_t table) {
  constexpr std::size_t kAhead = 48;
  TermCounts& counts = tables_[table];
  const std::vector<Occurrence>& list = block.occurrences[table];
  const Token* tokens = block.tokens.data();
  for (std::size_t i = 0; i < std::min(kAhead, list.size()); ++i) counts.prefetch(list[i].key);
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (i + kAhead < list.size()) counts.prefetch(list[i + kAhead].key);
    TermCounts::Slot& slot = counts.find_or_add(list[i].key);
    const std::uint32_t document = block.first_document + list[i].document;
    const auto is_new = static_cast<std::uint32_t>(slot.last_document != document);
    slot.documents += is_new;
    slot.last_document = document;
    if (slot.documents * is_new == min_documents_) {
      spell(tokens + list[i].token, tokens + block.tokens.size(), list[i].shape,
            counts.list(list[i].key));
    }
  }
}

void Counter::add(const std::vector<Term>& terms) {
  for (const Term& term : terms) {
    TermCounts& counts = tables_[table_of(term.key)];
    std::uint32_t& documents = counts.find_or_add(term.key).documents;
    const bool was_listed = documents >= min_documents_;
    documents =
        static_cast<std::uint32_t>(std::min<double>(documents + term.documents, UINT32_MAX));
    if (!was_listed && documents >= min_documents_)
      counts.list(term.key).append(term.spelling) += '\0';
  }
}

std::vector<TermCounts::Slot> Counter::carry(const std::vector<TermCounts::Slot>& earlier,
                                             const TermTable& known, double min_documents,
                                             std::size_t most) {
  std::vector<TermCounts::Slot> absent;
  for (const TermCounts::Slot& term : earlier) {
    TermCounts& counts = tables_[table_of(term.key)];
    if (counts.documents(term.key) > 0) {
      counts.find_or_add(term.key).documents += term.documents;
    } else {
      absent.push_back(term);
    }
  }
  std::vector<TermCounts::Slot> rare;
  for (std::size_t table = 0; table < kTables && rare.size() < most; ++table) {
    tables_[table].for_each([&](const TermCounts::Slot& term) {
      if (term.documents < min_documents && known.find(term.key) == known.size())
        rare.push_back(term);
    });
  }
  rare.insert(rare.end(), absent.begin(), absent.end());
  rare.resize(std::min(rare.size(), most));
  return rare;
}

std::vector<Term> Counter::vocabulary(std::vector<Term> known, const TermTable& known_table,
                                      double min_documents, std::size_t max_terms) const {
  for (Term& term : known) term.documents += tables_[table_of(term.key)].documents(term.key);

  const std::size_t n_known = known.size();
  for (const TermCounts& table : tables_) {
    for (const Term& term : table.terms()) {
      if (term.documents >= min_documents && known_table.find(term.key) == known_table.size())
        known.push_back(term);
    }
  }
  std::sort(known.begin() + static_cast<std::ptrdiff_t>(n_known), known.end(),
            [](const Term& a, const Term& b) { return is_more_common(a, b); });
  known.resize(std::min(known.size(), std::max(n_known, max_terms)));
  return known;
}

}  // namespace perceptron::text
