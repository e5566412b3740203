#include "core/text/tokens.h"

#include <algorithm>
#include <cstring>

namespace perceptron::text {
namespace {

// Saved models hold these hashes, so they must not change, nor depend on the machine's byte order.
constexpr std::uint64_t hash_eight(std::uint64_t hash, std::uint64_t bytes) {
  return (hash ^ hash >> 29U) * 0xBF58476D1CE4E5B9 + bytes;
}

// Eight bytes as a number, the first one lowest. Bytes from `end` on are 0.
inline std::uint64_t load_eight(const char* at, const char* end) {
  std::uint64_t bytes = 0;
  if (end - at >= 8) {
    std::memcpy(&bytes, at, 8);
  } else {
    std::memcpy(&bytes, at, end - at);
  }
  return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(bytes) : bytes;
}

// The top bit of each of eight bytes says whether it lies from `low` to `high`, which are ASCII.
constexpr std::uint64_t kEachByte = 0x0101010101010101;
constexpr std::uint64_t are_between(std::uint64_t bytes, unsigned low, unsigned high) {
  const std::uint64_t seven_bits = bytes & 0x7F * kEachByte;
  return (seven_bits + (0x80 - low) * kEachByte) & ~(seven_bits + (0x7F - high) * kEachByte) &
         ~bytes & 0x80 * kEachByte;
}

constexpr std::uint64_t lower_eight(std::uint64_t bytes) {
  return bytes | are_between(bytes, 'A', 'Z') >> 2U;
}

std::uint64_t hash_of(const char* at, const char* end, bool lower) {
  std::uint64_t hash = 0;
  for (; at != end; at += std::min<std::ptrdiff_t>(end - at, 8)) {
    const std::uint64_t bytes = load_eight(at, end);
    hash = hash_eight(hash, lower ? lower_eight(bytes) : bytes);
  }
  return hash;
}

Token whole_token(std::string_view text, Kind kind) {
  const std::uint64_t hash = hash_of(text.data(), text.data() + text.size(), false);
  return {text.data(), hash, 0, static_cast<std::uint8_t>(text.size()), false, kind, false};
}

struct Character {
  Kind kind;
  std::size_t bytes;
};

// A sequence that is cut short counts as a space, so that no input leads past the end.
Character wide_character(const char* at, const char* end, const CharacterKinds& table) {
  const auto lead = static_cast<unsigned char>(*at);
  const std::size_t bytes = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC0 || bytes > static_cast<std::size_t>(end - at)) return {Kind::kSpace, 1};
  std::uint32_t code = lead & (0x7FU >> bytes);
  for (std::size_t i = 1; i < bytes; ++i) {
    const auto byte = static_cast<unsigned char>(at[i]);
    if (byte >> 6U != 2) return {Kind::kSpace, 1};
    code = code << 6U | (byte & 0x3FU);
  }
  const int* next =
      std::upper_bound(table.starts + 1, table.starts + table.size, static_cast<int>(code));
  return {static_cast<Kind>(table.kinds[next - table.starts - 1]), bytes};
}

inline Character character(const char* at, const char* end, const CharacterKinds& table) {
  if (at == end) return {Kind::kSpace, 0};
  const auto byte = static_cast<unsigned char>(*at);
  if (byte >= 0x80) return wide_character(at, end, table);
  if ((byte | 32U) - 'a' < 26 || byte - unsigned{'0'} < 10) return {Kind::kWord, 1};
  return {byte <= ' ' || byte == 0x7F ? Kind::kSpace : Kind::kSymbol, 1};
}

// Reads a word of up to 7 ASCII letters and digits without a loop, whose end the processor could
// not predict. Most English words are such. Returns 0 for other text.
inline std::size_t read_short_word(const char* at, const char* end, Token& token) {
  const std::uint64_t bytes = lower_eight(load_eight(at, end));
  const std::uint64_t others =
      ~(are_between(bytes, 'a', 'z') | are_between(bytes, '0', '9')) & 0x80 * kEachByte;
  if (others == 0) return 0;
  const unsigned bits = __builtin_ctzll(others) - 7;
  const std::uint64_t next = bytes >> bits & 0xFFU;
  if (next >= 0x80 || next == '\'') return 0;
  token.hash = hash_eight(0, bytes & ((std::uint64_t{1} << bits) - 1));
  token.stem_hash = hash_eight(0, bytes & ((std::uint64_t{1} << 8 * kStemCharacters) - 1));
  token.has_stem = bits / 8 >= kStemCharacters;
  return bits / 8;
}

// Reads any word, and returns its bytes. An apostrophe inside it, as in "don't", stays.
std::size_t read_word(const char* start, const char* end, const CharacterKinds& table,
                      Token& token) {
  const char* at = start;
  const char* stem_end = start;
  for (std::size_t characters = 1;; ++characters) {
    const Character next = character(at, end, table);
    const bool goes_on = next.kind == Kind::kWord || next.kind == Kind::kMark ||
                         (next.kind == Kind::kSymbol && *at == '\'' &&
                          character(at + 1, end, table).kind == Kind::kWord);
    if (!goes_on) break;
    at += next.bytes;
    if (characters == kStemCharacters) stem_end = at;
  }
  token.hash = hash_of(start, at, true);
  token.stem_hash = hash_of(start, stem_end, true);
  token.has_stem = stem_end != start;
  return at - start;
}

// Moves `at` past an emoji sequence, or else past the character `first` and its marks.
std::string_view take_symbol(const char*& at, const char* end, Character first,
                             const CharacterKinds& table) {
  std::string_view rest(at, end - at);
  if (rest.substr(0, first.bytes) == kSequenceEdge) {
    rest.remove_prefix(first.bytes);
    const std::string_view sequence = rest.substr(0, rest.find(kSequenceEdge));
    at = rest.data() + std::min(sequence.size() + first.bytes, rest.size());
    return sequence;
  }
  for (Character next{Kind::kMark, first.bytes}; next.kind == Kind::kMark;) {
    at += next.bytes;
    next = character(at, end, table);
  }
  return rest.substr(0, at - rest.data());
}

// Beside an unspaced character, white space is a token, and so is either end of the text. It is
// shown as U+2423, an open box.
Token space_token() { return whole_token("\xE2\x90\xA3", Kind::kSymbol); }

void tokenise(std::string_view text, const CharacterKinds& table, std::vector<Token>& tokens) {
  const char* const end = text.data() + text.size();
  Kind previous = Kind::kSpace;
  const char* previous_end = nullptr;
  for (const char* at = text.data(); at != end;) {
    const Character first = character(at, end, table);
    if (first.kind == Kind::kSpace) {
      at += first.bytes;
      continue;
    }
    const Kind kind = first.kind == Kind::kMark ? Kind::kSymbol : first.kind;
    if ((previous == Kind::kUnspaced || kind == Kind::kUnspaced) && at != previous_end) {
      tokens.push_back(space_token());
    }
    Token& token = tokens.emplace_back();
    std::string_view spelling;
    if (kind == Kind::kWord) {
      const std::size_t bytes = read_short_word(at, end, token);
      spelling = {at, bytes > 0 ? bytes : read_word(at, end, table, token)};
      at += spelling.size();
    } else {
      spelling = take_symbol(at, end, first, table);
      token = whole_token(spelling, kind);
    }
    token.start = spelling.data();
    token.bytes = static_cast<std::uint8_t>(spelling.size());
    token.kind = kind;
    if (spelling.size() > kLongestToken) tokens.pop_back();
    previous = kind;
    previous_end = at;
  }
  if (previous == Kind::kUnspaced) tokens.push_back(space_token());
}

}  // namespace

void Documents::append_tokens(std::size_t document, std::vector<Token>& tokens) const {
  if (!is_cut()) {
    tokenise(strings[document], kinds, tokens);
    return;
  }
  for (std::size_t i = first_tokens[document]; i < first_tokens[document + 1]; ++i) {
    if (strings[i].empty() || strings[i].size() > kLongestToken) continue;
    tokens.push_back(whole_token(strings[i], Kind::kWord));
    tokens.back().keeps_case = true;
  }
}

std::vector<std::size_t> Documents::blocks(std::size_t bytes) const {
  constexpr std::size_t kBytesPerToken = 6;
  std::vector<std::size_t> bounds{0};
  std::size_t filled = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    filled += kBytesPerToken + (is_cut() ? kBytesPerToken * (first_tokens[i + 1] - first_tokens[i])
                                         : strings[i].size());
    if (filled < bytes && i + 1 < size()) continue;
    bounds.push_back(i + 1);
    filled = 0;
  }
  return bounds;
}

}  // namespace perceptron::text
