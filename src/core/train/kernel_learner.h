#pragma once

#include "core/model/tile_scores.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// The kernel perceptron. Every row keeps its scores up to date with the moves, so each pair of a
// row and a move is compared once, in tiles, and there is no matrix of kernel values.
class KernelLearner final : public Learner {
 public:
  explicit KernelLearner(const RunContext& context)
      : Learner(context),
        expansion_(context.run.expansion),
        units_(context.run.state.units),
        constant_(context.settings.intercept ? 1 : 0),
        clock_(context.run.state.clock),
        reader_(context.examples.x, context.examples.scaling, context.workers),
        row_scores_(context.examples.x.rows * 2 * units_),
        stored_as_(context.examples.x.rows, kNotStored),
        tiles_(count_tiles(context), Tile(expansion_.support, context.settings.kernel)),
        memory_(tiles_.size() * TileScores::size_for(units_)) {
    check_finite(context.examples.x, context.workers);
  }

  // The threads bring a block of tiles up to date; one thread then learns from them in turn.
  EpochTotals pass(const Order& order, double pace) override {
    totals_ = {};
    pace_ = pace;
    order_ = order;
    pass_start_ = expansion_.moves.size();
    moves_seen_.clear();
    for (std::size_t begin = 0; begin < order.size; begin += tiles_.size() * kTileRows) {
      const std::size_t end = std::min(order.size, begin + tiles_.size() * kTileRows);
      report(begin);
      const std::size_t block_start = expansion_.moves.size();
      for_each_tile(begin, end, [&](std::size_t first, std::size_t last, std::size_t) {
        open((first - begin) / kTileRows, order, first, last, pass_start_);
      });
      for (std::size_t first = begin; first < end; first += kTileRows) {
        context_.workers.checkpoint();
        learn_tile((first - begin) / kTileRows, first, std::min(end, first + kTileRows),
                   block_start);
        moves_seen_.push_back(expansion_.moves.size());
      }
    }
    clock_.updates += totals_.mistakes;
    end_pass();
    return totals_;
  }

  double errors(const Order& rows) override {
    double count = 0;
    std::array<int, kTileRows> labels{};
    const Predictions predictions{kTileRows, units_, nullptr, labels.data(),
                                  context_.examples.positive};
    for (std::size_t first = 0; first < rows.size; first += kTileRows) {
      const std::size_t last = std::min(rows.size, first + kTileRows);
      exchange(0, rows, first, last, false);
      scores_of(0).conclude(clock_.rows, clock_.changed_at);
      for (std::size_t lane = 0; lane < last - first; ++lane) {
        const std::size_t row = rows[first + lane];
        predictions.set(lane, &scores_of(0).total(0, lane), kTileRows);
        if (labels[lane] != context_.examples.labels[row]) count += context_.examples.weight(row);
      }
    }
    return count;
  }

  void score(const Order& rows, double* scores, std::size_t stride) override {
    for (std::size_t i = 0; i < rows.size; ++i) {
      const double* own = &row_scores_[rows[i] * 2 * units_];
      for (std::size_t k = 0; k < units_; ++k) {
        scores[k * stride + i] = own[k] - own[units_ + k] / std::max(clock_.rows, 1.0);
      }
    }
  }

  Coefficients cycle_key() const override { return row_scores_; }
  const Clock& clock() const override { return clock_; }
  State state() override {
    State result = context_.run.state;
    result.clock = clock_;
    return result;
  }

 private:
  static constexpr int kNotStored = -1;
  static constexpr double kFragile = 0x1p-44;

  // The moves grow with the rows visited, so the work so far goes by the square of the position.
  // The rows' catching up at the end of the pass is as much work again.
  void report(std::size_t position) const {
    const double share = static_cast<double>(position) / static_cast<double>(order_.size);
    context_.workers.report_step(share * share / 2);
  }

  // Each tile still lacks the moves that came after it, and the held-out rows lack them all.
  void end_pass() {
    if (expansion_.moves.size() == pass_start_) return;
    for (const bool is_held_out : {false, true}) {
      const Order& order = is_held_out ? context_.plan.held_out : order_;
      for_each_tile(0, order.size, [&](std::size_t first, std::size_t last, std::size_t thread) {
        const double left = 1 - static_cast<double>(first) / static_cast<double>(order.size);
        if (!is_held_out) context_.workers.report_step(1 - left * left / 2);
        open(thread, order, first, last,
             is_held_out ? pass_start_ : moves_seen_[first / kTileRows]);
        exchange(thread, order, first, last, true);
      });
    }
  }

  // A few hundred rows a thread, or fewer if they are very wide.
  static std::size_t count_tiles(const RunContext& context) {
    constexpr std::size_t kMostBytes = std::size_t{1} << 26U;
    const std::size_t bytes_per_column =
        context.plan.sparse_support ? sizeof(int) : sizeof(double) * kTileRows;
    const std::size_t affordable = kMostBytes / (bytes_per_column * context.examples.x.columns);
    return context.workers.threads() * std::clamp<std::size_t>(affordable, 1, 256 / kTileRows);
  }

  TileScores scores_of(std::size_t tile) {
    return {&memory_[tile * TileScores::size_for(units_)], units_, context_.settings.combine,
            constant_};
  }

  void for_each_tile(std::size_t begin, std::size_t end, const Workers::Range& visit) {
    const Support& support = expansion_.support;
    const std::size_t cost =
        (expansion_.moves.size() - pass_start_) * (8 + support.entries() / (support.size() + 1));
    const std::size_t grain = round_up(grain_for(cost / kLanes), kTileRows);
    context_.workers.run_ranges(
        end - begin, grain, [&](std::size_t from, std::size_t to, std::size_t thread) {
          for (std::size_t first = begin + from; first < begin + to; first += kTileRows) {
            visit(first, std::min(first + kTileRows, begin + to), thread);
          }
        });
  }

  // Copies scores between a tile and its rows' own places.
  void exchange(std::size_t tile, const Order& order, std::size_t first, std::size_t last,
                bool to_rows) {
    double* memory = &memory_[tile * TileScores::size_for(units_)];
    for (std::size_t lane = 0; lane < last - first; ++lane) {
      double* own = &row_scores_[order[first + lane] * 2 * units_];
      for (std::size_t k = 0; k < 2 * units_; ++k) {
        double& in_tile = memory[k * kTileRows + lane];
        (to_rows ? own[k] : in_tile) = to_rows ? in_tile : own[k];
      }
    }
  }

  void open(std::size_t tile, const Order& order, std::size_t first, std::size_t last,
            std::size_t first_move) {
    tiles_[tile].fill(reader_, order, first, last);
    exchange(tile, order, first, last, false);
    catch_up(tile, first_move);
  }

  void catch_up(std::size_t tile, std::size_t first_move) {
    const std::vector<Move>& moves = expansion_.moves;
    scores_of(tile).apply_moves(tiles_[tile], moves, first_move, moves.size(), context_.workers);
  }

  void learn_tile(std::size_t tile, std::size_t first, std::size_t last, std::size_t first_move) {
    catch_up(tile, first_move);
    for (std::size_t lane = 0; lane < last - first; ++lane) {
      learn_row(tile, lane, order_[first + lane]);
      ++clock_.rows;
    }
    exchange(tile, order_, first, last, true);
  }

  void learn_row(std::size_t tile, std::size_t lane, std::size_t row) {
    const Rule& rule = context_.settings.rule;
    const double target = context_.examples.target(row, units_);
    Move move{0, 0, Move::kNoUnit, units_ == 1 ? target : 1, clock_.rows};
    const double score = score_against_rival(scores_of(tile), lane, target, move);
    const double margin = move.step * score;
    const double weight = context_.examples.weight(row);
    const bool wins_ties = units_ == 1 ? target < 0 : move.up < move.down;
    // Prediction adds the same terms in another order, which may undo a margin this small.
    const bool is_fragile = margin != 0 && margin < kFragile * largest_effect_;
    const bool is_mistake =
        rule.criterion.is_broken_by(margin + context_.settings.path.slack, wins_ties);
    const bool updates = weight > 0 && (is_mistake || is_fragile);
    const double squared_norm = updates ? tiles_[tile].own_value(lane) + constant_ : 0;
    const auto measure = [&] {
      return MistakenRow{pace_ * weight, margin, (units_ == 1 ? 1 : 2) * squared_norm};
    };
    const double step = updates ? rule.step_for(weight, measure) : 0;
    if (context_.run.recorder.is_on()) {
      context_.run.recorder.note(
          {clock_.rows, static_cast<int>(row), score, move.down, updates, step, updates}, {});
    }
    if (!updates) return;

    if (!std::isfinite(squared_norm + score)) throw Overflow();
    move.step *= step;
    largest_effect_ = std::max(largest_effect_, std::abs(move.step) * squared_norm);
    if (stored_as_[row] == kNotStored) {
      stored_as_[row] = static_cast<int>(expansion_.support.size());
      expansion_.support.append(reader_, row);
    }
    move.row = stored_as_[row];
    expansion_.add(move);
    catch_up(tile, expansion_.moves.size() - 1);
    clock_.changed_at = clock_.rows;
    ++totals_.mistakes;
    totals_.loss += product(weight, std::max(0.0, rule.criterion.margin - margin));
  }

  // The score. With more than two classes it is the true class's score less its best rival's, and
  // both classes are noted in `move`.
  double score_against_rival(TileScores scores, std::size_t lane, double target, Move& move) const {
    if (units_ == 1) return scores.score(0, lane);
    move.up = static_cast<int>(target);
    move.down = move.up == 0 ? 1 : 0;
    for (int k = move.down + 1; k < static_cast<int>(units_); ++k) {
      if (k != move.up && scores.score(k, lane) > scores.score(move.down, lane)) move.down = k;
    }
    return scores.score(move.up, lane) - scores.score(move.down, lane);
  }

  Expansion& expansion_;
  const std::size_t units_;
  const double constant_;
  Clock clock_;
  const RowReader reader_;
  Coefficients row_scores_;
  std::vector<int> stored_as_;
  std::vector<Tile> tiles_;
  std::vector<double> memory_;
  Order order_;
  std::size_t pass_start_ = 0;
  std::vector<std::size_t> moves_seen_;  // For each tile of the pass, when it was visited.
  double largest_effect_ = 0;            // The most that one move has changed its own row's score.
  double pace_ = 1;
  EpochTotals totals_;
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
