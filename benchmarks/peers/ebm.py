"""Fit interpret's EBM on each fold of one table, and print its held-out predictions and CPU seconds."""

import json
import sys
import time
import warnings

import numpy as np
from interpret.glassbox import ExplainableBoostingClassifier, ExplainableBoostingRegressor

warnings.simplefilter("ignore")
arrays, options = np.load(sys.argv[1]), json.loads(sys.argv[2])
x, y, folds = arrays["x"], arrays["y"], arrays["folds"]
kinds = ["nominal" if each else "continuous" for each in arrays["is_category"]]
learner = ExplainableBoostingClassifier if options["chance"] else ExplainableBoostingRegressor
means = np.empty(len(y))
start = time.process_time()
for fold in np.unique(folds):
    held = folds == fold
    model = learner(feature_types=kinds, outer_bags=2, n_jobs=1, random_state=0).fit(x[~held], y[~held])
    means[held] = model.predict_proba(x[held])[:, 1] if options["chance"] else model.predict(x[held])
print(json.dumps({"means": means.tolist(), "cpu": time.process_time() - start}))
