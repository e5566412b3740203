#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <thread>

namespace perceptron {

constexpr std::size_t kOperationsPerTask = std::size_t{1} << 18U;

// How many items of `cost` operations each make a task that is worth a thread.
inline std::size_t grain_for(std::size_t cost) { return 1 + kOperationsPerTask / (cost + 1); }

// Threads, interrupts and progress for one call. Threads live only inside run(), so a process
// that forks between calls inherits none.
class Workers {
 public:
  // Runs on the calling thread only, with the share of the job done. It throws to stop the job.
  using Poll = std::function<void(double done)>;
  using Task = std::function<void(std::size_t task, std::size_t thread)>;
  using Range = std::function<void(std::size_t begin, std::size_t end, std::size_t thread)>;

  Workers(std::size_t threads, Poll poll);

  std::size_t threads() const { return threads_; }

  // Runs every task. The first exception stops the rest and is rethrown once all have joined.
  void run(std::size_t tasks, const Task& task);

  // Runs [0, count) in ranges of `grain`.
  void run_ranges(std::size_t count, std::size_t grain, const Range& range);

  // Calls visit(i) for each i in [0, count). A call takes about `cost` operations.
  template <class Visit>
  void for_each(std::size_t count, std::size_t cost, Visit visit) {
    run_ranges(count, grain_for(cost), [&](std::size_t begin, std::size_t end, std::size_t) {
      for (std::size_t i = begin; i < end; ++i) visit(i);
    });
  }

  // Long loops call this often, from any thread. It throws if the job is to stop.
  void checkpoint();

  // The share of the job that is done, and the share that the step now starting will add.
  void report(double done, double step = 0) {
    step_start_ = done;
    step_ = step;
    report_step(0);
  }

  // How much of that step is done.
  void report_step(double share) {
    done_.store(step_start_ + share * step_, std::memory_order_relaxed);
  }

 private:
  using Clock = std::chrono::steady_clock;

  void run_threaded(std::size_t tasks, const Task& task);

  std::size_t threads_;
  Poll poll_;
  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point last_poll_ = Clock::now();
  std::atomic<bool> stopping_{false};
  std::atomic<double> done_{0};
  double step_start_ = 0;
  double step_ = 0;
};

// A checkpoint reads the clock, which is too slow for a loop of very short steps. This counts the
// loop's operations, and makes a checkpoint after enough of them.
class Checkpoints {
 public:
  static constexpr std::size_t kOperations = 16 * kOperationsPerTask;

  explicit Checkpoints(Workers& workers) : workers_(workers) {}

  void count(std::size_t operations) {
    if ((operations_ += operations) < kOperations) return;
    operations_ = 0;
    workers_.checkpoint();
  }

 private:
  Workers& workers_;
  std::size_t operations_ = 0;
};

}  // namespace perceptron
