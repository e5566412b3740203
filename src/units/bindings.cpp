// The bindings, compiled as one unit so that Rcpp's headers are read and compiled only once.
// Their private names must therefore differ from file to file.
#include "core/runtime/matrix.h"
// Armadillo's header must come before R's.
#include "bind_cache.cpp"
#include "bind_calibration.cpp"
#include "bind_explain.cpp"
#include "bind_files.cpp"
#include "bind_input.cpp"
#include "bind_sample.cpp"
#include "bind_score.cpp"
#include "bind_session.cpp"
#include "bind_state.cpp"
#include "bind_summary.cpp"
#include "bind_text.cpp"
#include "bind_train.cpp"
