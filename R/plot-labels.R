# Finding room for labels inside a panel.

# Each label stands beside one of its `anchors`, a matrix of places, on the side that is clearest of
# other labels and of the places `taken`. Labels with the same anchors are joined.
label_layer <- function(anchors, labels, taken, window, key = "number", colour = ink, size = 0.8) {
  same <- vapply(anchors, function(places) toString(signif(places, 10)), "")
  labels <- vapply(split(labels, match(same, same)), toString, "", width = 24, USE.NAMES = FALSE)
  spans <- window_spans(window)
  # Right, above, left and below, as `pos` numbers them.
  sides <- 4:1
  edges <- expand.grid(window$x$limits, window$y$limits[1] + spans[2] * 0:30 / 30)
  taken <- rbind(taken, as.matrix(edges))
  chosen <- matrix(0, 0, 3, dimnames = list(NULL, c("x", "y", "side")))
  for (i in seq_along(labels)) {
    places <- anchors[!duplicated(same)][[i]]
    places <- places[rep(seq_len(nrow(places)), each = 4), , drop = FALSE]
    # A letter takes about a fortieth of the panel's width.
    half <- nchar(labels[i]) / 80
    shifts <- cbind(c(1, 0, -1, 0) * (0.046 + half) * spans[1], c(0, 1, 0, -1) * 0.05 * spans[2])
    middles <- places + shifts[rep_len(1:4, nrow(places)), ]
    beside <- function(x) rbind(x, t(t(x) + c(half * spans[1], 0)), t(t(x) - c(half * spans[1], 0)))
    best <- roomiest(middles, beside(taken), window, 0.045)
    taken <- rbind(taken, beside(t(middles[best, ] + rbind(0, -1:1 * 0.025 * spans[2]))))
    chosen <- rbind(chosen, c(unname(places[best, ]), rep_len(sides, best)[best]))
  }
  data <- data.frame(chosen, key = rep(key, length(labels)), label = labels)
  new_layer("text", data, key, colour = colour, size = size)
}

# The number of the first of `choices` that is well clear of the places `taken` and of the window's
# edges, or else of the clearest.
roomiest <- function(choices, taken, window, enough = Inf) {
  others <- t(window_shares(taken, window))
  which.max(apply(window_shares(choices, window), 1, function(place) {
    min(enough, 2 * place, 2 - 2 * place, sqrt(colSums((others - place)^2)))
  }))
}

# The places at these shares of the way from the first of two `ends` to the second.
places_along <- function(ends, shares) cbind(1 - shares, shares, deparse.level = 0) %*% ends
