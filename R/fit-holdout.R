# The rows in random order within each class, so that even steps through them keep class shares.
stratified_rows <- function(codes) {
  core_stratified_rows(codes, max(codes), sample.int(.Machine$integer.max, 1L), new_runtime())
}

hold_out <- function(codes, share, call) {
  if (share == 0) {
    return(NULL)
  }
  n_rows <- length(codes)
  n_held <- round(share * n_rows)
  if (n_held < 1 || n_held >= n_rows) {
    cli_abort(
      "{.code validation = {share}} holds out {n_held} of {n_rows} rows; both parts need some.",
      call = call
    )
  }
  is_held <- logical(n_rows)
  is_held[stratified_rows(codes)[ceiling((seq_len(n_held) - 0.5) * n_rows / n_held)]] <- TRUE
  list(training = which(!is_held), held_out = which(is_held))
}
