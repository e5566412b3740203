# lintr on every R file and vignette; any finding fails the script.

lints <- lintr::lint_dir(pattern = "[.](R|Rmd)$")
print(lints)
quit(status = as.integer(length(lints) > 0L))
