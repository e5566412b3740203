#pragma once

#include "core/data/dense_rows.h"

namespace perceptron::MYPERCEPTRON_WIDTH {

// Late in a nearly separable run, the weights turn only slowly, and most rows are far from the
// boundary. This notes the weights' direction, the anchor, and lists as suspects the rows that
// could be wrong while the weights stay within some angle of it. The other rows are skipped.
//
// The bound: within the angle, the weights are a multiple of anchor + e, where |anchor| = 1 and
// |e| <= the angle's tangent. By the Cauchy-Schwarz inequality, e changes a margin by at most
// tangent * |(1, x)|. So a row whose margin at the anchor is above that, and above the error of its
// estimate, is right. This holds only for a rule that requires a margin of 0.
class RowSkipper {
 public:
  // Whether the weights are still within the angle, so that the list of suspects is valid.
  bool holds() const { return holds_; }
  void drop() { holds_ = false; }
  Order suspects() const { return {suspects_.data(), suspects_.size(), true}; }

  // The place among the suspects of the first one at or after a row.
  std::size_t place_of(std::size_t row) const { return places_[row]; }

  // Called between epochs. A new list gets a wider angle if the weights left the last one,
  // and a narrower one if they stayed within it for long.
  void review(const DenseRows& rows, std::size_t count, const WeightTable& table, double mistakes) {
    work_ += suspects_.size();
    if (holds_ && work_ < kPassesPerList * count) return;
    if (holds_ && suspects_.size() * kPassesPerList < count) return;
    if (holds_) tangent_ = std::max(tangent_ * 0.7, kSmallestTangent);
    holds_ = false;
    if (mistakes * kRowsPerMistake > static_cast<double>(count) || --wait_ > 0) return;
    anchor(rows, count, table);
    patience_ = holds_ ? 1 : std::min(2 * patience_, kLongestWait);
    wait_ = patience_;
  }

  void notice_update(const WeightTable& table) {
    if (!holds_) return;
    const Products p = products(table, direction_.data(), bias_direction_);
    // The factor 0.99 covers the rounding of both sums.
    const double limit = p.along * p.along * (1 + 0.99 * tangent_ * tangent_);
    holds_ = p.along > kSmallestNorm && p.along < 1 / kSmallestNorm && p.squared_norm < limit;
    if (!holds_) tangent_ *= 1.3;
  }

 private:
  static constexpr std::size_t kPassesPerList = 16;
  static constexpr double kRowsPerMistake = 8;
  static constexpr double kSmallestTangent = 1e-4;
  static constexpr double kSmallestNorm = 1e-100;
  static constexpr int kLongestWait = 1024;

  struct Products {
    double along;
    double squared_norm;
  };

  static Products products(const WeightTable& table, const double* other, double other_bias) {
    Doubles along{};
    Doubles squares{};
    for (std::size_t j = 0; j < table.layout().cells; j += kLanes) {
      const Doubles weights = load(table.unit(0) + j);
      along += weights * load(other + j);
      squares += weights * weights;
    }
    const double bias = table.bias(0);
    return {total(along) + bias * other_bias, total(squares) + bias * bias};
  }

  void anchor(const DenseRows& rows, std::size_t count, const WeightTable& table) {
    const double norm = std::sqrt(products(table, table.unit(0), 0).squared_norm);
    if (!(norm > kSmallestNorm && norm < 1 / kSmallestNorm)) return;
    direction_.assign(table.unit(0), table.unit(0) + table.layout().cells);
    for (double& weight : direction_) weight /= norm;
    bias_direction_ = table.bias(0) / norm;
    if (norms_.empty()) {
      norms_.resize(count);
      for (std::size_t i = 0; i < count; ++i) norms_[i] = std::sqrt(1 + rows[i].squared_norm());
    }
    suspects_.resize(count);
    places_.resize(count + 1);
    int found = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const auto row = rows[i];
      const double margin = row.target() * (row.estimate(table.floats(0)) + table.bias(0));
      const double error = table.float_error_bound(row.size(), row.tolerance());
      suspects_[found] = static_cast<int>(i);
      found += static_cast<int>(!(margin > tangent_ * norm * norms_[i] + error));
      places_[i + 1] = found;
    }
    suspects_.resize(found);
    work_ = 0;
    holds_ = 4 * suspects_.size() < 3 * count && use(Accelerator::kRowSkipper);
    if (!holds_) tangent_ = std::max(tangent_ / 2, kSmallestTangent);
  }

  bool holds_ = false;
  double tangent_ = 0.02;
  std::size_t work_ = 0;
  int wait_ = 1;
  int patience_ = 1;
  std::vector<double> direction_;
  double bias_direction_ = 0;
  std::vector<double> norms_;
  std::vector<int> suspects_;
  std::vector<int> places_;
};

}  // namespace perceptron::MYPERCEPTRON_WIDTH
