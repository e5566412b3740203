"""Regenerate the scikit-learn fixtures: python tools/sklearn-fixtures.py"""

import csv
from pathlib import Path

import numpy as np
import sklearn
from sklearn.linear_model import PassiveAggressiveClassifier, Perceptron, SGDClassifier

FIXTURES = Path(__file__).resolve().parent.parent / "tests" / "testthat" / "fixtures"
IN_ORDER = {"shuffle": False, "tol": None, "max_iter": 7}


def overlapping_classes(rows=80):
    """No plane separates these, so both libraries run every epoch."""
    random = np.random.RandomState(1)
    x = np.round(random.normal(size=(rows, 4)) * [1, 3, 0.5, 2] + [0, 1, 0, -1], 6)
    y = (x @ [1, -0.5, 2, 0.3] + random.normal(scale=1.5, size=rows) > 0).astype(int)
    return x, y, np.round(random.uniform(0.2, 3, size=rows), 3)


def sgd(loss="perceptron", eta0=1.0, penalty=None, **options):
    return SGDClassifier(
        loss=loss, learning_rate="constant", eta0=eta0, penalty=penalty, **options, **IN_ORDER
    )


def passive_aggressive(loss):
    return PassiveAggressiveClassifier(C=0.05, loss=loss, fit_intercept=False, **IN_ORDER)


def write(name, header, rows):
    with open(FIXTURES / name, "w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def main():
    x, y, weight = overlapping_classes()
    fits = {
        "plain": Perceptron(**IN_ORDER).fit(x, y),
        "rate": Perceptron(eta0=0.3, **IN_ORDER).fit(x, y),
        "averaged": sgd(average=True).fit(x, y),
        "margin": sgd("hinge", eta0=0.1).fit(x, y),
        "l2": sgd(eta0=0.5, penalty="l2", alpha=0.01).fit(x, y),
        "weights": Perceptron(**IN_ORDER).fit(x, y, sample_weight=weight),
        "class_weights": Perceptron(class_weight={0: 0.7, 1: 2.3}, **IN_ORDER).fit(x, y),
        "passive_aggressive_1": passive_aggressive("hinge").fit(x, y),
        "passive_aggressive_2": passive_aggressive("squared_hinge").fit(x, y),
    }
    columns = ["x1", "x2", "x3", "x4"]
    write(
        "sklearn-data.csv",
        [*columns, "y", "weight"],
        zip(*x.T.tolist(), y.tolist(), weight.tolist()),
    )
    write(
        "sklearn-coefficients.csv",
        ["case", "version", "intercept", *columns],
        [
            [case, sklearn.__version__, *fit.intercept_.tolist(), *fit.coef_[0].tolist()]
            for case, fit in fits.items()
        ],
    )


if __name__ == "__main__":
    main()
