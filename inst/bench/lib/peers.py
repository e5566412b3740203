"""Runs the Python peers for speed.R: one JSON request a line in, one JSON answer a line out."""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from os import cpu_count
from types import SimpleNamespace

import mlpack
import numpy as np
import scipy.sparse
from sklearn.linear_model import Perceptron, SGDClassifier
from vowpalwabbit import Workspace

data = SimpleNamespace(x=None, y=None)


def timed(call):
    start = time.perf_counter()
    value = call()
    return time.perf_counter() - start, value


def accuracy(predicted):
    return float(np.mean(predicted == data.y))


def split_at(rows):
    """The first rows and their labels, and a function that gives a model's accuracy on the rest."""
    return data.x[:rows], data.y[:rows], lambda predict: float(
        np.mean(predict(data.x[rows:]) == data.y[rows:])
    )


def describe():
    """Versions, and the best rate at which all cores together read memory."""
    blocks = [np.ones(2**27 // cpu_count()) for _ in range(cpu_count())]
    with ThreadPoolExecutor(len(blocks)) as pool:
        readers = [lambda: list(pool.map(np.max, blocks)), lambda: [b @ b for b in blocks]]
        seconds = min(timed(read)[0] for read in readers for _ in range(5))
    names = ["scikit-learn", "mlpack", "vowpalwabbit"]
    return {
        "bandwidth": sum(block.nbytes for block in blocks) / seconds,
        "versions": ", ".join(f"{name} {version(name)}" for name in names),
    }


def load(path, rows, columns, sparse):
    """Turns R's columns into contiguous rows, which every peer trains on without a copy."""
    with open(path, "rb") as file:
        data.y = np.fromfile(file, np.int32, rows).astype(np.intp) - 1
        if sparse:
            starts = np.fromfile(file, np.int32, columns + 1)
            indices = np.fromfile(file, np.int32, starts[-1])
            parts = (np.fromfile(file, np.float64), indices, starts)
            data.x = scipy.sparse.csc_matrix(parts, (rows, columns)).tocsr()
        else:
            data.x = np.fromfile(file, np.float64).reshape(columns, rows).T.copy(order="C")
    return {}


def sklearn_ordered(epochs):
    model = Perceptron(max_iter=epochs, tol=None, shuffle=False)
    positive = data.y == 0
    # A start just below zero settles the first tie as myPerceptron.train() does.
    seconds, _ = timed(lambda: model.fit(data.x, positive, intercept_init=[-1e-300]))
    return {"seconds": seconds, "value": {"weights": [*model.intercept_, *model.coef_[0]]}}


def sklearn_averaged(epochs, rows):
    x, y, test = split_at(rows)
    model = SGDClassifier(
        loss="perceptron", penalty=None, learning_rate="constant", eta0=1, average=True,
        max_iter=epochs, tol=None, n_jobs=-1, random_state=1,
    )
    seconds, _ = timed(lambda: model.fit(x, y))
    return {"seconds": seconds, "value": {"accuracy": test(model.predict)}}


def sklearn_predict(weights, order):
    model = Perceptron(max_iter=1, tol=None).fit(data.x[:100], data.y[:100])
    model.intercept_, model.coef_ = np.array(weights[:1]), np.array([weights[1:]])
    x = np.asarray(data.x, order=order)
    seconds, predicted = timed(lambda: model.predict(x))
    return {"seconds": seconds, "value": {"accuracy": accuracy(predicted)}}


def mlpack_ordered(epochs, rows=None):
    x, y, test = split_at(rows)
    seconds, output = timed(lambda: mlpack.perceptron(training=x, labels=y, max_iterations=epochs))
    model = output["output_model"]
    right = test(lambda new: mlpack.perceptron(input_model=model, test=new)["predictions"])
    fitted = model.get_cpp_params()["PerceptronModel"]["p"]
    weights = [fitted["biases"][0, -1], *fitted["weights"][-1]]
    return {"seconds": seconds, "value": {"accuracy": right, "weights": weights}}


def vowpal_wabbit(path, epochs):
    """Plain gradient steps, its cheapest update; the first pass writes the cache."""
    seconds, model = timed(lambda: Workspace(
        data=path, passes=epochs, cache_file=path + ".cache", kill_cache=True, holdout_off=True,
        sgd=True, loss_function="hinge", quiet=True,
    ))
    weights = np.array([model.get_weight(j + 1) for j in range(data.x.shape[1])])
    epochs_run = model.get_weighted_examples() / len(data.y)
    model.finish()
    value = {"accuracy": accuracy(data.x @ weights <= 0), "epochs": epochs_run}
    return {"seconds": seconds, "value": value}


REQUESTS = {
    handler.__name__: handler
    for handler in (describe, load, sklearn_ordered, sklearn_averaged, sklearn_predict,
                    mlpack_ordered, vowpal_wabbit)
}

for line in sys.stdin:
    arguments = json.loads(line)
    print(json.dumps(REQUESTS[arguments.pop("request")](**arguments)), flush=True)
