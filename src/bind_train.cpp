// The bindings for training. R/fit-memory.R and R/stream-pass.R build their arguments.
#include <array>
#include <functional>
#include <list>
#include <string>

#include "core/train/split.h"
#include "core/train/train.h"
#include "from_r.h"
#include "to_r.h"

using from_r::field;
using from_r::flag;
using from_r::number;
using from_r::require;
using from_r::size_of;
using to_r::ListBuilder;
using namespace perceptron;

namespace {

Examples read_examples(SEXP x, const State& state, Workers& workers) {
  Examples examples;
  examples.x = from_r::features(field(x, "x"), workers);
  require(examples.x.columns == state.columns && state.columns > 0);
  const std::size_t rows = examples.x.rows;
  const std::size_t classes = std::max<std::size_t>(state.units, 2);
  examples.scaling = from_r::scaling(field(x, "scaling"), state.columns);
  examples.labels = from_r::indices(field(x, "codes"), rows, 1, classes + 1);
  if (state.units == 1) examples.positive = number(x, "positive") == 1 ? 1 : 2;
  if (!Rf_isNull(field(x, "weights"))) examples.weights = from_r::reals(field(x, "weights"), rows);
  return examples;
}

Schedule read_schedule(SEXP x) {
  return {number(x, "epochs"), flag(x, "has_held_out"), number(x, "patience"), flag(x, "history"),
          number(x, "least_gain")};
}

// The memory behind a Run: its lists of rows, and R vectors for the rows that its model stores.
struct RunMemory {
  // R counts rows from 1.
  Order read_order(SEXP listed, std::size_t rows, std::size_t size_if_null) {
    if (Rf_isNull(listed)) return {nullptr, size_if_null};
    const int* numbers = from_r::indices(listed, size_of(listed), 1, rows + 1);
    std::vector<int>& order = orders.emplace_back(size_of(listed) + 1);
    std::transform(numbers, numbers + size_of(listed), order.begin(),
                   [](int row) { return row - 1; });
    return {order.data(), size_of(listed)};
  }

  SupportMemory allocate_support(const Support& support) {
    values = to_r::allocate(REALSXP, support.entries());
    indices = to_r::allocate(INTSXP, support.is_sparse ? support.entries() : 0);
    return {REAL(values), INTEGER(indices)};
  }

  std::list<std::vector<int>> orders;
  Rcpp::RObject values;
  Rcpp::RObject indices;
};

// See new_run() in R.
Run read_run(SEXP x, std::size_t rows, RunMemory& memory) {
  Run run;
  run.settings = from_r::settings(field(x, "settings"));
  run.state = from_r::state(field(x, "state"), run.settings);
  require(number(x, "seed") >= 0 && number(x, "seed") <= 0x1p53);
  run.plan = {read_schedule(x),
              memory.read_order(field(x, "training"), rows, rows),
              memory.read_order(field(x, "held_out"), rows, 0),
              {},
              static_cast<std::uint64_t>(number(x, "seed")),
              flag(x, "ends_epoch"),
              flag(x, "sparse_support")};
  SEXP folds = field(x, "folds");
  for (R_xlen_t k = 0; k < Rf_xlength(folds); ++k) {
    run.plan.folds.push_back(memory.read_order(VECTOR_ELT(folds, k), rows, 0));
  }
  run.recorder.first_epoch = number(x, "record_from");
  run.recorder.updates_only = flag(x, "updates_only");
  run.allocate_support = [&](const Support& support) { return memory.allocate_support(support); };
  return run;
}

SEXP write_support(const Support& support, RunMemory& memory) {
  if (memory.values.isNULL()) {
    const SupportMemory copy = memory.allocate_support(support);
    std::copy(support.own_values.begin(), support.own_values.end(), copy.values);
    std::copy(support.own_indices.begin(), support.own_indices.end(), copy.indices);
  }
  return ListBuilder()
      .add("sparse", Rf_ScalarLogical(static_cast<int>(support.is_sparse)))
      .add("starts", support.starts)
      .add("indices", memory.indices)
      .add("values", memory.values)
      .add("squared_norms", support.squared_norms)
      .list();
}

SEXP write_moves(const std::vector<Move>& moves) {
  ListBuilder list;
  list.add("row", moves, &Move::row).add("up", moves, &Move::up).add("down", moves, &Move::down);
  return list.add("step", moves, &Move::step).add("time", moves, &Move::time).list();
}

SEXP write_steps(const Recorder& recorder) {
  const std::vector<Visit>& visits = recorder.visits;
  ListBuilder list;
  list.add("start", recorder.start).add("weights", recorder.weights);
  list.add("epoch", visits, &Visit::epoch).add("visit", visits, &Visit::number);
  list.add("row", visits, &Visit::row).add("score", visits, &Visit::score);
  list.add("rival", visits, &Visit::rival).add("step", visits, &Visit::step);
  return list.add("mistake", visits, &Visit::is_mistake)
      .add("update", visits, &Visit::is_update)
      .list();
}

ListBuilder write_outcome(const Outcome& outcome) {
  constexpr std::array<const char*, 4> kReasons{"epochs", "converged", "cycle", "validation"};
  return ListBuilder()
      .add("stopped", Rf_mkString(kReasons[static_cast<std::size_t>(outcome.stopped)]))
      .add("epochs", outcome.epochs)
      .add("kept_epoch", outcome.kept_epoch)
      .add("mistakes", outcome.history, &EpochTotals::mistakes)
      .add("loss", outcome.history, &EpochTotals::loss)
      .add("validation_error", outcome.held_out_errors);
}

SEXP write_run(Run& run, RunMemory& memory) {
  ListBuilder result = write_outcome(run.outcome);
  if (!run.scores.empty()) result.add("scores", run.scores).add("parameters", run.calibration);
  result.add("state", to_r::state(std::move(run.state)));
  if (!run.settings.is_linear() || run.settings.combine == Combine::kVote) {
    result.add("support", write_support(run.expansion.support, memory));
    result.add("moves", write_moves(run.expansion.moves));
  }
  if (run.recorder.is_on()) result.add("steps", write_steps(run.recorder));
  return result.list();
}

// The Pass over rows that R reaches: a list of functions with the names of Pass's own.
class CallbackPass final : public Pass {
 public:
  explicit CallbackPass(SEXP functions) : functions_(functions) {}

  EpochTotals learn(double epoch) override {
    const Rcpp::RObject totals = call("learn", epoch);
    return {number(totals, "mistakes"), number(totals, "loss")};
  }

  void forget(double share) override { call("forget", share); }
  double held_out_error() override { return Rcpp::as<double>(call("held_out_error")); }
  bool fits_all_rows() override { return Rcpp::as<bool>(call("fits_all_rows")); }
  void keep() override { call("keep"); }

  std::uint64_t fingerprint() override {
    return std::hash<std::string>()(Rcpp::as<std::string>(call("fingerprint")));
  }

 private:
  template <class... Numbers>
  Rcpp::RObject call(const char* name, Numbers... numbers) const {
    return Rcpp::Function(field(functions_, name))(numbers...);
  }

  SEXP functions_;
};

}  // namespace

// Trains each of the runs on the same rows in memory.
// [[Rcpp::export(rng = false)]]
SEXP core_train(SEXP r_examples, SEXP r_runs, SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  require(TYPEOF(r_runs) == VECSXP && size_of(r_runs) > 0);
  std::vector<RunMemory> memory(size_of(r_runs));
  std::vector<Run> runs;
  for (RunMemory& own : memory) {
    SEXP run = VECTOR_ELT(r_runs, static_cast<R_xlen_t>(runs.size()));
    runs.push_back(read_run(run, size_of(field(r_examples, "codes")), own));
    require(runs.back().state.columns == runs[0].state.columns &&
            runs.back().state.units == runs[0].state.units);
  }
  train(runs, read_examples(r_examples, runs[0].state, workers), from_r::engine(runtime), workers);

  const Rcpp::Shield<SEXP> result(to_r::allocate(VECSXP, runs.size()));
  for (std::size_t i = 0; i < runs.size(); ++i) {
    SET_VECTOR_ELT(result, static_cast<R_xlen_t>(i), write_run(runs[i], memory[i]));
  }
  return result;
}

// Trains one run on rows that are not in memory.
// [[Rcpp::export(rng = false)]]
SEXP core_train_by_callback(SEXP functions, SEXP run) {
  CallbackPass pass(functions);
  Workers workers(1, [](double) {});
  const Settings settings = from_r::settings(field(run, "settings"));
  return write_outcome(run_epochs(pass, settings, read_schedule(run), workers)).list();
}

// One load's part of a callback's work. The `task` is "learn" (one pass, as part of `epoch`), or
// "training" or "held_out" (the weight of those rows, and of the wrong ones).
// [[Rcpp::export(rng = false)]]
SEXP core_visit_load(SEXP r_examples, SEXP r_run, const std::string& task, double epoch,
                     SEXP runtime) {
  Workers workers = from_r::workers(runtime);
  RunMemory memory;
  Run run = read_run(r_run, size_of(field(r_examples, "codes")), memory);
  const Examples examples = read_examples(r_examples, run.state, workers);
  const RunContext context(examples, run, workers);
  const TrainingRows rows = from_r::engine(runtime).training_rows(context, true);
  ListBuilder result;
  std::unique_ptr<Learner> learner = rows.learner(context);
  if (task != "learn") {
    const Order& order = task == "held_out" ? run.plan.held_out : run.plan.training;
    return result.add("weight", examples.total_weight(order))
        .add("wrong", learner->errors(order))
        .list();
  }
  const EpochTotals totals = learner->learn(epoch);
  learner->keep();
  learner.reset();  // The state may need its memory.
  result.add("mistakes", totals.mistakes).add("loss", totals.loss);
  return result.add("state", to_r::state(std::move(run.state))).list();
}

// Each row's rank: how many rows with its label come before it, after the `counts` of earlier rows.
// [[Rcpp::export(rng = false)]]
SEXP core_class_ranks(SEXP codes, SEXP r_counts) {
  std::vector<double> counts = from_r::real_vector(r_counts);
  const int* labels = from_r::indices(codes, size_of(codes), 1, counts.size() + 1);
  std::vector<double> ranks(size_of(codes));
  for (std::size_t i = 0; i < ranks.size(); ++i) ranks[i] = counts[labels[i] - 1]++;
  return to_r::vector(ranks);
}

// The rows to hold out for validation, from 1. See split_rows() in R.
// [[Rcpp::export(rng = false)]]
SEXP core_held_out_rows(SEXP codes, SEXP r_ranks, SEXP x) {
  const std::vector<double> counts = from_r::real_vector(field(x, "counts"));
  const Split split(counts, static_cast<std::uint64_t>(number(x, "seed")));
  const int* labels = from_r::indices(codes, size_of(codes), 1, counts.size() + 1);
  const double* ranks = from_r::reals(r_ranks, size_of(codes));
  const double count = number(x, "held_out");
  std::vector<int> rows;
  for (std::size_t i = 0; i < size_of(codes); ++i) {
    require(ranks[i] >= 0 && ranks[i] < counts[labels[i] - 1]);
    if (split.is_held_out(labels[i], ranks[i], count)) rows.push_back(static_cast<int>(i + 1));
  }
  return to_r::vector(rows);
}
