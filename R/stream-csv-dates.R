# Dates and times in delimited files. A value shows its own format, except for the order of day and
# month, and the century. All dates of a column must be written alike: where some differ, a
# spreadsheet has often read those in the wrong order.

weekday_pattern <- "^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* +"
standard_time <- "^\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:[-+:.\\dZ]+)?$"
clock_pattern <- "[T, ]+\\d{1,2}:\\d\\d.*$"

# Wider than what can be read, so that a date in another form is refused and not made a category.
is_like_date <- function(text, format = NULL) {
  day <- "[0-3]?\\d(st|nd|rd|th|\u65e5|\uc77c)?"
  name <- "(ma[iy]o?|(jan|ene|f.[bv]|m.r|a[pbv]r|ju[nli]|aug|ago|se[pt]|o[ck]t|nov|d.[cz])\\p{L}*)"
  month <- paste0("([01]?\\d|", name, ")")
  year <- "(\\d\\d|\\d{4}|[\u4ee4\u5e73\u662d].\\d+)"
  joined <- function(...) paste(..., sep = "([-/., \u5e74\u6708\ub144\uc6d4]{1,2}| de )")
  forms <- c(
    joined(year, month, day), joined(day, month, year), joined(month, day, year),
    paste0(day, c("-", ""), name, c("", year)), paste0(name, " +", day, " \\d\\d:.*"),
    "\\d{8}T\\d+z?"
  )
  pattern <- sprintf("(%s|^)(%s)\\.?([T, ]+\\d.*)?$", weekday_pattern, paste(forms, collapse = "|"))
  is_date <- grepl(pattern, text, perl = TRUE, ignore.case = TRUE)
  if (is.null(format)) is_date else is_date | !is.na(parse_times(text, format, "UTC"))
}

# A setting is one value for all columns, or values named by column. NULL if this one has none.
setting_for <- function(name, values) {
  if (!is.null(names(values))) values <- values[names(values) == name]
  if (length(values) > 0) values[[1]]
}

as_times <- function(column, type) {
  file <- column$file
  name <- column$name
  text <- column$values
  format <- setting_for(name, file$source$date_format)
  # One format for all columns leaves alone those in the standard form.
  is_standard <- grepl("^\\d{4}-\\d\\d-\\d\\d", text[1]) && is.null(names(file$source$date_format))
  if (is.null(format) || is_standard) {
    if (!is_standard) text <- short_month_names(text)
    format <- file$formats[[name]] %||% if (length(text) > 0) find_date_format(text, column)
    file$formats[[name]] <- format
  }
  zone <- if (type == "Date") "UTC" else time_zone_of(name, file$source$tz, file$wanted)
  times <- parse_times(text, format, zone)
  hint <- "Set `date_format` if they are written otherwise."
  if (type == "Date") {
    days <- .Date(replace(times, which(times %% 86400 != 0), NA) / 86400)
    return(check_values(days, column, "dates", hint))
  }
  hint <- c(hint, "An hour that a change of the clocks skipped needs another `tz`.")
  check_values(.POSIXct(times, zone), column, paste("times in", zone), hint)
}

short_month_names <- function(text) {
  words <- paste0(weekday_pattern, "|(?<=\\d)(st|nd|rd|th)")
  months <- sprintf("(%s)[a-z]*\\.?", paste(month.abb, collapse = "|"))
  text <- gsub(words, "", text, perl = TRUE, ignore.case = TRUE)
  sub(months, "\\1", text, perl = TRUE, ignore.case = TRUE)
}

# The format of the first date, with day and month in the order that reads more of `text`.
find_date_format <- function(text, column) {
  first <- Position(is_like_date, utils::head(text, 100), nomatch = 1)
  shape <- sub("\\d{4}", "%Y", sub(clock_pattern, "", text[first], perl = TRUE))
  shape <- sub("[A-Za-z]{3,}", "%b", gsub("%(?!Y)", "", shape, perl = TRUE))
  fill <- function(a, b) sub("\\d+", b, sub("\\d+", a, shape))
  may_start_with_day <- !startsWith(shape, "%Y") || grepl("%b", shape)
  formats <- c(if (may_start_with_day) fill("%d", "%m"), fill("%m", "%d"))
  formats <- formats[grepl("%Y", formats) & grepl("%d", formats) & !grepl("\\d", formats)]
  if (length(formats) == 2) {
    counts <- vapply(formats, function(format) sum(!is.na(parse_times(text, format, "UTC"))), 1)
    formats <- formats[counts == max(counts)]
  }
  if (length(formats) != 1) {
    hint <- paste(
      "Set `date_format`, such as \"%d/%m/%Y\" for 31/01/2024 or \"%m/%d/%y\" for 01/31/24.",
      "It must also describe a time that has no minutes, as \"%I%p\" does for 2pm."
    )
    problem <- "holds dates that do not show which part is the day, the month and the full year"
    abort_typed_cell(column, seq_along(text) == first, problem, hint)
  }
  formats
}

clock_formats <- c(" %H:%M:%OS", " %H:%M", " %I:%M:%OS %p", " %I:%M %p")

# Seconds since 1970, or NA. The time of day can differ in form from row to row: R leaves it out at
# midnight.
parse_times <- function(text, date_format, zone) {
  rlang::check_installed("readr", "to read dates.", version = "2.1.0", call = NULL)
  has_clock <- any(grepl("%[HIRT]", date_format))
  if (!has_clock) text <- sub("[T,] *(\\d\\d?:)", " \\1", sub("UTC$|GMT$", "Z", text), perl = TRUE)
  times <- rep(NA_real_, length(text))
  needs_clock <- !has_clock && any(has_match(":", text))
  clocks <- if (needs_clock) rbind(clock_formats, paste(clock_formats, "%z"))
  for (format in paste0(date_format, c(clocks, ""))) {
    left <- which(is.na(times))
    if (length(left) == 0) break
    parsed <- as.double(suppressWarnings(readr::parse_datetime(text[left], format, character())))
    times[left] <- if (grepl("%[zZs]", format)) parsed else clock_in_zone(parsed, zone)
  }
  times
}

time_zone_of <- function(name, tz, wanted) {
  # Sys.timezone() remembers its first answer, even after TZ is set.
  zones <- filled(c(setting_for(name, tz), wanted$zones[[name]], Sys.getenv("TZ")))
  if (length(zones) > 0) zones[1] else c(filled(suppressWarnings(Sys.timezone())), "")[1]
}

# The moments at which clocks in `zone` show what those in UTC show at `seconds`. That is NA in an
# hour that the clocks skipped, and the first of two in an hour that they repeated.
clock_in_zone <- function(seconds, zone) {
  offset_at <- function(moment) as.POSIXlt(.POSIXct(moment, zone))$gmtoff %||% (0 * moment)
  # Clocks change only on a quarter of an hour.
  quarters <- floor(seconds / 900) * 900
  clock <- unique(quarters)
  offsets <- rep(NA, length(clock))
  for (offset in list(offset_at(clock + 86400), offset_at(clock - 86400))) {
    offsets <- ifelse(offset_at(clock - offset) == offset, offset, offsets)
  }
  seconds - offsets[match(quarters, clock)]
}
