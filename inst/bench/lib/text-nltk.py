"""Makes sets for text.R from NLTK's corpora, which conda-forge has as the package nltk_data.

Usage: text-nltk.py NLTK_DATA DIR

DIR/chosen gets the sets on which the defaults were chosen, and DIR/unseen those that had no part in
that. A set whose name ends in 300 has 300 training rows.
"""

import html
import random
import re
import sys
from pathlib import Path

corpora, target = Path(sys.argv[1], "corpora"), Path(sys.argv[2])
LANGUAGES = (
    "eng deu nld afr dan swe nob isl fra spa por_PT ita cat ron pol ces slk slv hrv hun fin est lit "
    "lav tur ind swh tgl eus cym"
).split()


def read(path, encoding="utf-8"):
    return (corpora / path).read_text(encoding, errors="replace")


def lines(path, encoding="latin1"):
    return [line.strip() for line in read(path, encoding).split("\n") if line.strip()]


def by_file(pattern, labels):
    return [(label, line) for label in labels.split() for line in lines(pattern.format(label))]


def files(pattern):
    return sorted(corpora.glob(pattern))


def write(name, rows, *sizes):
    """A quarter of the rows, or 2,500 at most, are the test. `sizes` limit the training rows."""
    rows = [(label, " ".join(text.split())) for label, text in rows if text.strip()]
    random.Random(1).shuffle(rows)
    n_test = min(2500, len(rows) // 4)
    for size in sizes:
        for part, chosen in ("train", rows[n_test:][:size]), ("test", rows[:n_test]):
            path = target / f"{name}{300 if size == 300 else ''}_{part}.tsv"
            path.parent.mkdir(parents=True, exist_ok=True)
            table = "".join(f"{label}\t{text}\n" for label, text in [("label", "text"), *chosen])
            path.write_text(table, "utf-8")


def names():
    """Names that are given to both genders are left out."""
    male, female = (set(lines(f"names/{gender}.txt")) for gender in ("male", "female"))
    yield from (("male", name) for name in sorted(male - female))
    yield from (("female", name) for name in sorted(female - male))


def three_words():
    for language in LANGUAGES:
        words = read(f"udhr2/{language}.txt").split()
        yield from ((language, " ".join(words[i : i + 3])) for i in range(0, len(words) - 2, 3))


def questions():
    for line in lines("qc/train.txt") + lines("qc/test.txt"):
        yield line.split(":")[0], line.split(" ", 1)[1]


def finnish_sittings():
    for path in files("europarl_raw/finnish/*"):
        yield from ((path.name, line) for line in lines(path, "utf-8") if len(line) > 40)


def pros_and_cons():
    for label, line in by_file("pros_cons/Integrated{}.txt", "Pros Cons"):
        yield label, re.sub("</?(Pros|Cons)>", "", line)


def chat_acts():
    for path in files("nps_chat/*.xml"):
        for act, post in re.findall(r'<Post class="(\w+)"[^>]*>(.*?)<terminals', read(path), re.S):
            yield act, html.unescape(post)


def bug_reports():
    for label, line in by_file("problem_reports/{}", "apache eclipse firefox linux openoffice"):
        yield label, " ".join(tagged.rsplit("/", 1)[0] for tagged in line.split())


def polish_genres():
    for path in files("pl196x/[a-e]-*.xml"):
        for sentence in re.findall(r"<s[ >].*?</s>", read(path), re.S):
            yield path.stem[2:], " ".join(re.findall(r"<[wc] [^>]*>([^<]*)<", sentence))


movies = [(path.parent.name, read(path)) for path in files("movie_reviews/*/*.txt")]
opinions = by_file("opinion_lexicon/{}-words.txt", "positive negative")
write("chosen/names", names(), None, 300)
write("chosen/languages", three_words(), 6000)
write("chosen/polarity", by_file("sentence_polarity/rt-polarity.{}", "pos neg"), 8000, 300)
write("chosen/qc", questions(), None, 300)
write("chosen/finnish", finnish_sittings(), 4000)
write("chosen/subjectivity", by_file("subjectivity/{}.tok.gt9.5000", "plot quote"), 7500, 300)
write("chosen/movies", movies, 1500, 300)
write("chosen/proscons", pros_and_cons(), 20000, 300)
write("unseen/chat", chat_acts(), 8000)
write("unseen/opinionwords", [row for row in opinions if not row[1].startswith(";")], None)
write("unseen/bugs", bug_reports(), 300)
write("unseen/polish", polish_genres(), 5000)
