// The terms that a document's tokens make.
//
// A term is known by a 64-bit hash, its key, so that finding it compares no text. Among a million
// terms, the chance that any two share a key, and so a weight, is 1 in 18 million.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/text/tokens.h"

namespace perceptron::text {

using Key = std::uint64_t;

constexpr std::size_t kLongestNgram = 10;

// Which terms to make.
struct TermRules {
  std::size_t ngrams;                            // The most tokens in a term.
  std::bitset<kLongestNgram + 1> piece_lengths;  // See for_each_piece().
};

// The key of the term `before` followed by a token. It is never 0, which marks an empty slot.
constexpr Key extend(Key before, std::uint64_t hash) {
  Key key = (before ^ hash) * 0x9E3779B97F4A7C15;
  key = (key ^ key >> 32U) * 0xD6E8FEB86659FD93;
  return (key ^ key >> 32U) | 1U;
}

// These stand before a stem or a piece, to tell it from a word of the same letters.
constexpr Key kStemKey = extend(0, '*' << 8U);
constexpr Key kPieceKey = extend(0, '*' << 16U);

// Only a piece's key is even. It keeps another bit set, so as not to be 0.
constexpr Key as_piece(Key key) { return (key - 1) | Key{1} << 32U; }
constexpr bool is_piece(Key key) { return key % 2 == 0; }

// How a term is made from the tokens that start at its first. A number above 0 is an n-gram of
// that many tokens, and one below 0 is a piece of the token.
using Shape = int;
constexpr Shape kDistantPair = 0;

// The edge before a word is at position 0, and so its first character is at 1.
constexpr Shape piece_shape(std::size_t position, std::size_t length) {
  return -static_cast<Shape>(position * (kLongestNgram + 1) + length);
}

constexpr bool starts_character(char byte) { return static_cast<unsigned char>(byte) >> 6U != 2; }

// A piece is a character n-gram of a word, where each of the word's two edges counts as a
// character. An edge alone says nothing, and the piece with both edges is the word itself: neither
// is visited.
template <class Visit>
void for_each_piece(const Token* word, const TermRules& rules, Visit visit) {
  std::array<std::uint32_t, kLongestToken + 2> characters;
  std::size_t size = 0;
  characters[size++] = 0;
  for (const char* at = word->start; at != word->start + word->bytes; ++at) {
    if (starts_character(*at)) characters[size++] = 0;
    const auto byte = static_cast<unsigned char>(word->keeps_case ? *at : lower_ascii(*at));
    characters[size - 1] = characters[size - 1] << 8U | byte;
  }
  characters[size++] = 0;
  for (std::size_t position = 0; position + 1 < size; ++position) {
    const std::size_t longest = std::min({kLongestNgram, size - position, size - 1});
    Key key = kPieceKey;
    for (std::size_t n = 1; n <= longest && (rules.piece_lengths >> n).any(); ++n) {
      key = extend(key, characters[position + n - 1]);
      if (rules.piece_lengths[n] && position + n > 1)
        visit(as_piece(key), word, piece_shape(position, n));
    }
  }
}

// The next symbol after a symbol, or the next of the other tokens after one of those.
inline const Token* next_alike(const Token* first, const Token* end) {
  const Token* token = first + 1;
  while (token != end && (token->kind == Kind::kSymbol) != (first->kind == Kind::kSymbol)) ++token;
  return token;
}

// The most times that for_each_term() visits a term that starts at `token`.
inline std::size_t most_terms(const Token& token, const TermRules& rules) {
  return rules.ngrams + 3 + (rules.piece_lengths.any() ? kLongestNgram * (token.bytes + 1U) : 0);
}

// Calls visit(key, first token, shape) for each occurrence of a term.
template <class Visit>
void for_each_term(const Token* begin, const Token* end, const TermRules& rules, Visit visit) {
  const std::size_t ngrams = rules.ngrams;
  const bool has_pieces = rules.piece_lengths.any();
  for (const Token* first = begin; first != end; ++first) {
    const Key single = extend(0, first->hash);
    visit(single, first, 1);
    if (has_pieces && first->kind == Kind::kWord) for_each_piece(first, rules, visit);
    if (ngrams == 1) continue;
    if (first->has_stem && !has_pieces) {
      visit(extend(kStemKey, first->stem_hash), first, piece_shape(0, kStemCharacters + 1));
    }

    // A character says less than a word, so an n-gram that holds one may be a token longer.
    const auto left = static_cast<std::size_t>(end - first);
    bool has_unspaced = first->kind == Kind::kUnspaced;
    Key key = single;
    for (std::size_t n = 2; n <= std::min(ngrams + 1, left); ++n) {
      has_unspaced |= first[n - 1].kind == Kind::kUnspaced;
      if (n > ngrams && !has_unspaced) break;
      key = extend(key, first[n - 1].hash);
      visit(key, first, static_cast<Shape>(n));
    }

    // "good, cheap!" also holds the terms "good cheap" and ", !".
    const Token* second = next_alike(first, end);
    if (second != first + 1 && second != end) {
      visit(extend(single, second->hash), first, kDistantPair);
    }
  }
}

// A "*" stands for the rest of the word, on each side where the piece does not hold the edge.
inline void spell_piece(const Token& word, Shape shape, std::string& out) {
  const std::size_t first = static_cast<std::size_t>(-shape) / (kLongestNgram + 1);
  const std::size_t end = first + static_cast<std::size_t>(-shape) % (kLongestNgram + 1);
  if (first > 0) out += '*';
  std::size_t position = 0;
  for (const char* at = word.start; at != word.start + word.bytes; ++at) {
    if (starts_character(*at)) ++position;
    if (position >= first && position < end) out += *at;
  }
  if (end <= position + 1) out += '*';
}

// Appends a term as users see it, and then a zero byte. Tokens are joined by a space, unless one
// of the two is an unspaced character.
inline void spell(const Token* first, const Token* end, Shape shape, std::string& out) {
  const std::size_t start = out.size();
  const auto join = [&](const Token& before, const Token& token) {
    if (before.kind != Kind::kUnspaced && token.kind != Kind::kUnspaced) out += ' ';
    out.append(token.start, token.bytes);
  };
  if (shape < kDistantPair) {
    spell_piece(*first, shape, out);
  } else {
    out.append(first->start, first->bytes);
    if (shape == kDistantPair) join(*first, *next_alike(first, end));
    for (Shape i = 1; i < shape; ++i) join(first[i - 1], first[i]);
  }
  if (!first->keeps_case)
    std::transform(&out[start], out.data() + out.size(), &out[start], lower_ascii);
  out += '\0';
}

}  // namespace perceptron::text
