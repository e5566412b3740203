# Reads `--name` and `--name=value` arguments; `defaults` gives each option's name and type.
parse_options <- function(defaults, args = commandArgs(trailingOnly = TRUE)) {
  for (arg in args) {
    name <- sub("^--([^=]+).*$", "\\1", arg)
    if (!name %in% names(defaults)) {
      stop("Unknown option ", arg, ". Options: ", toString(paste0("--", names(defaults))), ".",
           call. = FALSE)
    }
    value <- if (grepl("=", arg, fixed = TRUE)) sub("^[^=]*=", "", arg) else TRUE
    defaults[[name]] <- methods::as(value, class(defaults[[name]]))
  }
  defaults
}
