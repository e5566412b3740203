#include "core/train/train.h"

#include "core/train/team.h"

namespace perceptron {

void train(std::vector<Run>& runs, const Examples& examples, const Engine& engine,
           Workers& workers) {
  const bool has_teams = !runs[0].plan.folds.empty();
  const TrainingRows rows =
      engine.training_rows(RunContext(examples, runs[0], workers), runs.size() > 1 || has_teams);
  const auto train_one = [&](Run& run, Workers& own) {
    const auto train_with = [&](auto&& pass) {
      run.outcome = run_epochs(pass, run.settings, run.plan, own);
      pass.finish();
    };
    const RunContext context(examples, run, own);
    has_teams ? train_with(Team(rows, context)) : train_with(*rows.learner(context));
  };
  // A team or a kernel learner keeps every thread busy by itself. A linear one mostly uses one.
  if (runs.size() == 1 || has_teams || !runs[0].settings.is_linear()) {
    for (Run& run : runs) train_one(run, workers);
  } else {
    workers.run(runs.size(), [&](std::size_t i, std::size_t) {
      Workers own(workers.threads() / runs.size(), [&](double done) {
        if (i == 0) workers.report(done);
        workers.checkpoint();
      });
      train_one(runs[i], own);
    });
  }
  // This allocates the caller's memory, so it waits for the calling thread.
  for (Run& run : runs) {
    if (run.settings.is_linear() && run.settings.combine == Combine::kVote) {
      rows.store_votes(RunContext(examples, run, workers));
    }
  }
}

}  // namespace perceptron
