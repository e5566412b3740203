#pragma once

#include "core/model/tile.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// The running scores of a tile's rows, in memory that the caller owns: a value per lane, for each
// unit in turn. As many totals follow: the votes, or an average's correction (see State).
class TileScores {
 public:
  static std::size_t size_for(std::size_t units) { return 2 * units * kTileRows; }

  TileScores(double* memory, std::size_t units, Combine combine, double constant)
      : scores_(memory),
        totals_(memory + units * kTileRows),
        units_(units),
        combine_(combine),
        constant_(constant),
        votes_lazily_(combine == Combine::kVote && units >= kManyUnits &&
                      use(Accelerator::kLazyVotes)) {}

  double& score(std::size_t unit, std::size_t lane) { return scores_[unit * kTileRows + lane]; }
  double& total(std::size_t unit, std::size_t lane) { return totals_[unit * kTileRows + lane]; }

  // Brings the scores from before moves[begin] to after moves[end - 1].
  void apply_moves(const Tile& tile, const std::vector<Move>& moves, std::size_t begin,
                   std::size_t end, Workers& workers) {
    constexpr std::size_t kAtOnce = Tile::kSupportAtOnce;
    constexpr std::size_t kGroupsPerCheckpoint = 256;
    constexpr std::size_t kMovesAhead = 12;
    UncountedVotes uncounted;
    for (std::size_t group = 1; begin < end; ++group) {
      if (group % kGroupsPerCheckpoint == 0) workers.checkpoint();
      // Consecutive moves along one stored row share its kernel values.
      std::array<int, kAtOnce> stored{};
      std::size_t count = 0;
      for (std::size_t m = begin; m < end && count < kAtOnce; ++m) {
        if (combine_ == Combine::kVote && m + kMovesAhead < end)
          tile.prefetch_stored(moves[m + kMovesAhead].row);
        if (count == 0 || moves[m].row != stored[count - 1]) stored[count++] = moves[m].row;
      }
      Tile::Values values[kAtOnce];
      if (count == kAtOnce) {
        tile.compare<kAtOnce>(stored.data(), values);
      } else {
        count = 1;
        tile.compare<1>(stored.data(), values);
      }
      for (std::size_t s = 0; s < count; ++s) {
        for (; begin < end && moves[begin].row == stored[s]; ++begin) {
          apply(moves[begin], begin > 0 ? moves[begin - 1].time : 0, values[s], uncounted);
        }
      }
    }
    for (std::size_t v = 0; v < kTileVectors; ++v) vote(v, uncounted.rows[v]);
  }

  // Turns the totals into what the model predicts with, summed over `rows` rows.
  void conclude(double rows, double changed_at) {
    if (combine_ == Combine::kVote) {
      for (std::size_t v = 0; v < kTileVectors; ++v) vote(v, rows - changed_at);
      return;
    }
    for (std::size_t i = 0; i < units_ * kTileRows; ++i) {
      totals_[i] = combine_ == Combine::kLast ? scores_[i] : product(rows, scores_[i]) - totals_[i];
    }
  }

 private:
  // Among many classes, few moves can change which class leads. So votes for the leading class are
  // added up lazily, when a move touches a score that is, or becomes, as high as the leader's.
  struct UncountedVotes {
    UncountedVotes() {
      for (Doubles& score : top) score = splat(-HUGE_VAL);
    }

    double rows[kTileVectors] = {};
    Doubles top[kTileVectors];  // The leading class's score.
  };

  MYPERCEPTRON_HOT void apply(const Move move, double previous_time, const Tile::Values& values,
                              UncountedVotes& uncounted) {
    MYPERCEPTRON_UNROLL
    for (std::size_t v = 0; v < kTileVectors; ++v) {
      const Doubles kernel = values[v] + constant_;
      const Doubles change = times(splat(move.step), kernel);
      if (combine_ == Combine::kAverage) {
        add(totals_, move, v, times(splat(move.step * move.time), kernel));
      }
      if (combine_ != Combine::kVote) {
        add(scores_, move, v, change);
        continue;
      }
      uncounted.rows[v] += std::max(move.time - previous_time, 0.0);
      const bool is_due = !votes_lazily_ || concerns_leader(move, v, change, uncounted.top[v]);
      if (is_due) vote(v, std::exchange(uncounted.rows[v], 0));
      add(scores_, move, v, change);
      if (is_due && votes_lazily_) uncounted.top[v] = top_scores(v);
    }
  }

  MYPERCEPTRON_HOT static void add(double* sums, const Move& move, std::size_t v, Doubles change) {
    double* up = sums + move.up * kTileRows + v * kLanes;
    store(up, load(up) + change);
    if (move.down == Move::kNoUnit) return;
    double* down = sums + move.down * kTileRows + v * kLanes;
    store(down, load(down) - change);
  }

  MYPERCEPTRON_HOT Doubles scores_of(std::size_t unit, std::size_t v) const {
    return load(scores_ + unit * kTileRows + v * kLanes);
  }

  MYPERCEPTRON_HOT bool concerns_leader(const Move& move, std::size_t v, Doubles change,
                                        Doubles top) const {
    if (move.down == Move::kNoUnit) return true;
    const Doubles up = scores_of(move.up, v);
    const Doubles down = scores_of(move.down, v);
    return lanes_above(top, larger(larger(up, up + change), larger(down, down - change))) !=
           kAllLanes;
  }

  MYPERCEPTRON_HOT Doubles top_scores(std::size_t v) const {
    Doubles top = scores_of(0, v);
    for (std::size_t k = 1; k < units_; ++k) top = larger(scores_of(k, v), top);
    return top;
  }

  // Freund and Schapire (1999): the present weights vote once for each row that they survived.
  MYPERCEPTRON_HOT void vote(std::size_t v, double count) {
    if (count == 0) return;
    double* votes = totals_ + v * kLanes;
    const Doubles top = top_scores(v);
    if (units_ == 1) {
      store(votes, load(votes) + (top > 0 ? splat(count) : splat(-count)));
      return;
    }
    Doubles uncast = splat(count);
    for (std::size_t k = 0; k < units_; ++k, votes += kTileRows) {
      const Doubles cast = scores_of(k, v) == top ? uncast : Doubles{};
      store(votes, load(votes) + cast);
      uncast -= cast;
    }
  }

  static constexpr std::size_t kManyUnits = 24;

  double* scores_;
  double* totals_;
  std::size_t units_;
  Combine combine_;
  double constant_;
  bool votes_lazily_;
};

inline void score_expansion(const Features& x, const Scaling& scaling, const ExpansionModel& model,
                            const Predictions& predictions, Workers& workers) {
  const RowReader reader(x, scaling, workers);
  const Support& support = model.expansion.support;
  const std::vector<Move>& moves = model.expansion.moves;
  const Order order{nullptr, x.rows};
  // A vote that returns to the same rows often can look their products up in a table, which holds
  // the very same numbers. The threads' tables must together be no larger than the stored rows.
  const std::size_t stored_bytes =
      support.entries() * (sizeof(double) + (support.is_sparse ? sizeof(int) : 0));
  const std::size_t table_bytes = support.size() * sizeof(Tile::Values);
  const bool tabulates = model.is_voted && 2 * moves.size() > 3 * support.size() &&
                         workers.threads() * table_bytes <= stored_bytes &&
                         use(Accelerator::kProductTable);
  std::vector<Tile> tiles(workers.threads(), Tile(support, model.kernel));
  const std::size_t grain = round_up(grain_for(support.entries()), kTileRows);
  workers.run_ranges(x.rows, grain, [&](std::size_t begin, std::size_t end, std::size_t thread) {
    std::vector<double> memory;
    for (std::size_t first = begin; first < end; first += kTileRows) {
      const std::size_t count = std::min(kTileRows, end - first);
      memory.assign(TileScores::size_for(model.units), 0);
      TileScores scores(memory.data(), model.units,
                        model.is_voted ? Combine::kVote : Combine::kLast, model.constant);
      // Every voter needs the biases. Otherwise they come last, where they cannot swamp tiny sums.
      if (model.is_voted) {
        for (std::size_t k = 0; k < model.units; ++k) {
          std::fill_n(&scores.score(k, 0), kTileRows, model.biases[k]);
        }
      }
      tiles[thread].fill(reader, order, first, first + count);
      if (tabulates) tiles[thread].tabulate(workers);
      scores.apply_moves(tiles[thread], moves, 0, moves.size(), workers);
      scores.conclude(model.rows, moves.empty() ? 0 : moves.back().time);
      for (std::size_t lane = 0; lane < count; ++lane) {
        for (std::size_t k = 0; k < model.units; ++k) {
          const bool is_missing =
              !std::isfinite(tiles[thread].squared_norm(lane) + scores.score(k, lane));
          double& score = scores.total(k, lane);
          score = is_missing ? NAN : (score + (model.is_voted ? 0 : model.biases[k])) / model.rows;
        }
        predictions.set(first + lane, &scores.total(0, lane), kTileRows);
      }
    }
  });
}

}  // namespace perceptron::MYPERCEPTRON_WIDTH
