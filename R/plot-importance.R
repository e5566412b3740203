# A bar for each of the `top` most important inputs, the longest at the top.
importance_picture <- function(fit, view, call = view$call) {
  top <- view$top %||% 20
  check_number(top, min = 1, max = 100, whole = TRUE, call = call)
  importance <- importance_table(fit, view$data, call = call)
  shown <- utils::head(importance, top)
  bars <- Map(function(length, height) {
    cbind(c(0, length, length, 0), height + c(-0.35, -0.35, 0.35, 0.35))
  }, shown$importance, rev(seq_len(nrow(shown))))
  longest <- if (shown$importance[1] > 0) shown$importance[1] else 1
  subtitle <- if (nrow(shown) < nrow(importance)) {
    gettextf("The first %d of %s inputs.", nrow(shown), show_count(nrow(importance)))
  }
  name <- gettext("Standard deviation of the input's part of the score")
  x <- new_axis(name, c(0, 1.05 * longest), view$xlim)
  y <- category_axis(NULL, rev(cut_short(shown$term, 24L)))
  layers <- area_layer(bars, "bar", view_colours(view, 1))
  new_picture(layers, list(x = x, y = y), gettext("Importance of the inputs"), subtitle)
}
