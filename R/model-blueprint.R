# The blueprints of formats 1 and 2, which described a column in up to five lists, as records.
migrate_blueprint <- function(old, n_rows) {
  labels <- old$formula$labels %||% old$variables
  terms <- old$design$terms
  formula <- if (!is.null(old$formula)) {
    c(old$formula[c("written", "computed", "response")], list(
      label_columns = old$formula$response_variables, scope = old$formula$scope,
      needs_all_rows = isTRUE(old$formula$needs_all_rows)
    ))
  }
  plan <- new_draft(
    old$variables, old$named, old$width,
    imputes = !is.null(old$imputation), formula = formula,
    response = old$response, inputs = labels, terms = if (any(lengths(terms) > 1L)) terms
  )
  kept <- intersect(c("zero_based", "positions", "outcome", "continued"), names(old))
  plan[c(kept, "full", "rows")] <- c(old[kept], list(old$design$full, as.double(n_rows)))
  plan$records <- migrate_records(old, labels)
  if (plan$imputes) {
    # It covered the numbers alone, and now has a place for every input.
    kinds <- (old$design$kinds %||% rep("numeric", old$width))[number_inputs(plan)]
    numbers <- which(!kinds %in% c("categorical", "text"))
    plan$imputation <- list(
      centres = replace(numeric(length(kinds)), numbers, old$imputation$centres),
      flagged = numbers[old$imputation$flagged]
    )
    plan$imputation <- learn_imputation(plan, NULL)
  }
  new_blueprint(plan)
}

migrate_records <- function(old, labels) {
  records <- lapply(old$prototypes, function(x) {
    if (is.logical(x)) new_record("logical") else describe_column(x)
  })
  for (name in setdiff(old$formula$response_variables, old$variables)) {
    records[[name]] <- new_record("other")
  }
  for (name in names(which(unlist(old$units) != "days"))) {
    type <- if (is.null(records[[name]])) "numeric" else "hms"
    records[[name]] <- new_record(type, sub("/$", "", old$units[[name]]))
  }
  for (name in names(old$formula$factors)) {
    x <- old$formula$factors[[name]]
    records[[name]] <- new_record("character")
    records[[name]]$factor <- list(
      levels = levels(x), codes = attr(x, "positions") %||% seq_len(nlevels(x)),
      size = attr(x, "size") %||% nlevels(x), class = class(x)
    )
  }
  design <- old$design
  for (j in which(design$kinds != "numeric" | lengths(design$suffixes) > 1L)) {
    suffixes <- design$suffixes[[j]]
    type <- if (all(suffixes %in% c("FALSE", "TRUE", NA))) "logical" else "character"
    record <- records[[labels[j]]] %||% new_record(sub("categorical", type, design$kinds[j]))
    parts <- switch(design$kinds[j],
      text = list(type = "text", words = c(list(suffixes = suffixes), design$learnt[[j]])),
      # These counts keep an unseen level what it was: the level NA, or else no level at all.
      categorical = list(levels = suffixes, counts = as.double(is.na(suffixes))),
      list(names = suffixes)
    )
    records[[labels[j]]] <- replace(record, names(parts), parts)
  }
  records
}

# Format 1's blueprint, as format 2 had it.
migrate_blueprint_1 <- function(old) {
  empty <- list(
    categorical = character(), Date = .Date(numeric()), POSIXct = .POSIXct(numeric()),
    difftime = .difftime(numeric(), "")
  )
  kinds <- old$formula$kinds[old$formula$kinds %in% names(empty)]
  old$prototypes <- stats::setNames(empty[kinds], names(kinds))
  old$width <- length(old$variables)
  if (!old$named && is.null(old$design)) {
    old["variables"] <- list(NULL)
  }
  old$formula$response <- old$formula$written[[2L]]
  old
}
