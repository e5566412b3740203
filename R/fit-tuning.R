# Every tuned number of the default method, which R/fit-default.R describes. They were chosen on the
# choosing tables of inst/bench/accuracy.R. The cut for outliers is in src/core/data/outliers.cpp.

# A pace of p takes a typical row p / (1 + p) of the way to the margin. The first is short enough
# for the noisiest tables. Steps beyond the full one add only noise.
first_pace <- 1 / 16
full_pace <- 2

# By then, the left-out loss of nearly every table has stopped falling.
most_default_epochs <- 14

# The share of its past that the average keeps at each epoch, so that it can follow the steps.
kept_share <- 1 / 2

# A kernel passes over a row that is this near the margin of 1. Most of its steps would be such
# small corrections, and they gain nothing on new rows.
kernel_slack <- 0.7

# In large data, a row on the wrong side takes no longer a step than one at this margin. Otherwise
# wrong labels pull the boundary, and cost half a point of accuracy. Small data gains nothing by it.
lowest_margin <- -1 / 4

# Each run sees three quarters of the rows. More folds cost more time, and chose no better.
n_folds <- 4L

# Training stops after so many epochs that lower the left-out loss by less than this share. An epoch
# of large data takes long, and is judged on rows enough to need no second chance.
stopping <- list(
  small = list(patience = 2, least_gain = 0.003), large = list(patience = 1, least_gain = 0.01)
)

# The most log loss that a row with a code such as -9999 can add to a guess's, when scalings are
# compared. It is low, because new data may well not have the code.
code_surprise <- 0.7

# The summed log loss that a candidate must save, to displace a simpler one. Less is often luck.
least_lead <- 1

# With so many rows for each weight, a model does about as well on them as on new ones.
tall_rows <- 20

# Decorrelating takes time for each pair of columns.
most_decorrelated_columns <- 100

# Training is slow to learn a mix of columns that varies less than this. One column's variance is 1.
slow_variance <- 0.1

# An RBF kernel tries one smoother width than the usual and two finer ones, each this far apart.
gamma_step <- 5

# Fewer rows than this cannot spare any, show which are outliers, or show that they are copies.
fewest_rows_to_judge <- 20

# Drawing rows at random to oversample a class seldom draws one so many times as often as usual.
common_multiple <- 8

# Up to these, cross-validating all the rows takes about a second. For work, see as_cases().
most_folded_rows <- 2e4
most_folded_work <- 4e7

# Data that has no other way to be judged is cross-validated up to so many times those limits.
most_size_of_few_units <- 10

# So many rows show what larger data is like. A kernel compares each pair, so it folds no more.
sampled_rows <- 2000

# Large data leaves out enough rows to have this many outside its largest class, which gives the
# slope of the probabilities to within about 6%.
rarer_left_out_rows <- 500

# A model can spare this share of large data. If more is left out, a twin run leaves it out instead.
spared_share <- 0.03
