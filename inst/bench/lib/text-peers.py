"""Times one peer on one text set for text.R, and prints the result as JSON.

Usage: text-peers.py words|characters|both|fastText TRAIN TEST

The first three are scikit-learn, with those terms.
"""

import json
import lzma
import os
import re
import sys
import tempfile
import time

# Japanese, Chinese and Thai are cut into characters, since neither peer does that itself.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
TOKEN = f"[{UNSPACED}]|[^\\W{UNSPACED}]+|[^\\w\\s]"


def read(path):
    opener = lzma.open if path.endswith(".xz") else open
    with opener(path, "rt", encoding="utf-8", newline="\n") as file:
        return zip(*(line.rstrip("\n").split("\t", 1) for line in list(file)[1:]))


def timed(call):
    start = time.perf_counter()
    value = call()
    return time.perf_counter() - start, value


def scikit_learn(labels, texts, new_texts):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    unspaced = sum(bool(re.search(f"[{UNSPACED}]", text)) for text in texts) > len(texts) / 2
    shared = {"min_df": 2, "sublinear_tf": True}
    words = TfidfVectorizer(analyzer="char" if unspaced else "word", ngram_range=(1, 2), **shared)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), **shared)
    terms = {"words": words, "characters": characters, "both": make_union(words, characters)}[peer]
    # In a list of single words none comes twice, and scikit-learn refuses an empty vocabulary.
    if not unspaced and sum(" " in text for text in texts) < len(texts) / 2:
        words.min_df = 1
    fit, model = timed(lambda: make_pipeline(terms, LinearSVC()).fit(texts, labels))
    return fit, *timed(lambda: model.predict(new_texts))


def fast_text(labels, texts, new_texts):
    """Its tokens are cut beforehand, and that is not timed."""
    import fasttext

    def cut(text):
        return " ".join(re.findall(TOKEN, text.lower()))

    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "train.txt")
        with open(path, "w", encoding="utf-8") as file:
            file.writelines(f"__label__{y} {cut(text)}\n" for y, text in zip(labels, texts))
        fit, model = timed(
            lambda: fasttext.train_supervised(
                path, epoch=25, lr=0.5, wordNgrams=2, thread=os.cpu_count(), verbose=0
            )
        )
    tokens = [cut(text) for text in new_texts]
    predict, (found, _) = timed(lambda: model.predict(tokens))
    return fit, predict, [best[0].removeprefix("__label__") for best in found]


peer, train, test = sys.argv[1:]
truth, new_texts = read(test)
run = fast_text if peer == "fastText" else scikit_learn
fit, predict, predicted = run(*read(train), list(new_texts))
accuracy = sum(a == b for a, b in zip(truth, predicted)) / len(truth)
print(json.dumps({"accuracy": float(accuracy), "fit": fit, "predict": predict}))
