"""Fit DoubleML to each array (outcome, lever, then what is held fixed), with scikit-learn's boosting.

Prints each one's estimate, its 95% interval and its CPU seconds.
"""

import json
import sys
import time
import warnings

import doubleml
import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

warnings.simplefilter("ignore")
arrays, options = np.load(sys.argv[1]), json.loads(sys.argv[2])


def is_binary(values):
    return set(np.unique(values)) == {0, 1}


def learner(values):
    kind = HistGradientBoostingClassifier if is_binary(values) else HistGradientBoostingRegressor
    return kind(max_iter=60, max_leaf_nodes=8, random_state=0)


results = {}
for name in arrays.files:
    table = arrays[name]
    outcome, lever = table[:, 0], table[:, 1]
    data = doubleml.DoubleMLData.from_arrays(table[:, 2:], outcome, lever)
    np.random.seed(0)  # noqa: NPY002  DoubleML draws its folds from the global state.
    start = time.process_time()
    if is_binary(lever):
        score = "ATTE" if name in options["treated"] else "ATE"
        model = doubleml.DoubleMLIRM(data, learner(outcome), learner(lever), score=score)
    else:
        model = doubleml.DoubleMLPLR(data, learner(outcome), learner(lever))
    model.fit()
    results[name] = [model.coef[0], *model.confint().iloc[0], time.process_time() - start]
print(json.dumps(results))
