// Cuts UTF-8 text into tokens. The caller has already normalised all that is not ASCII.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace perceptron::text {

// "Unspaced" is a letter of a script that does not put spaces between words, such as Japanese.
// A mark, such as an accent or a Thai vowel sign, belongs to the character before it.
enum class Kind : std::uint8_t { kSpace, kWord, kUnspaced, kSymbol, kMark };

// Code points from starts[i] up to the next start are of kinds[i]. The starts rise from 0.
struct CharacterKinds {
  const int* starts = nullptr;
  const int* kinds = nullptr;
  std::size_t size = 0;
};

// A longer token is left out, so that a limit on the number of terms also limits their memory.
constexpr std::size_t kLongestToken = 200;

// A word of at least this many characters has a stem: those first characters.
constexpr std::size_t kStemCharacters = 5;

// The caller puts U+2063 on each side of an emoji sequence. Normalised text holds no other.
constexpr std::string_view kSequenceEdge = "\xE2\x81\xA3";

struct Token {
  const char* start;
  std::uint64_t hash;
  std::uint64_t stem_hash;
  std::uint8_t bytes;
  bool has_stem;
  Kind kind;
  bool keeps_case;  // The user's own tokens do.
};

// The documents of one call: strings for the tokeniser, or tokens that the user has cut already.
struct Documents {
  std::vector<std::string_view> strings;
  // Empty for strings. Otherwise document i is strings[first_tokens[i]] up to the next one's first.
  std::vector<std::size_t> first_tokens;
  CharacterKinds kinds;

  bool is_cut() const { return !first_tokens.empty(); }
  std::size_t size() const { return is_cut() ? first_tokens.size() - 1 : strings.size(); }

  void append_tokens(std::size_t document, std::vector<Token>& tokens) const;

  // Boundaries, from 0 to size(), of runs of documents that hold about `bytes` each.
  std::vector<std::size_t> blocks(std::size_t bytes) const;
};

constexpr char lower_ascii(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

}  // namespace perceptron::text
