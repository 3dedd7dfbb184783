"""Fit lingam to each array, and print its order, its arrows (cause, effect) and its CPU seconds."""

import json
import sys
import time
import warnings

import lingam
import numpy as np

warnings.simplefilter("ignore")
arrays, options = np.load(sys.argv[1]), json.loads(sys.argv[2])
results = {}
for name in arrays.files:
    model = {"ica": lingam.ICALiNGAM(random_state=0), "rcd": lingam.RCD()}.get(
        options["method"], lingam.DirectLiNGAM()
    )
    table = arrays[name]
    start = time.process_time()
    model.fit(table)
    results[name] = {
        "cpu": time.process_time() - start,
        "order": [int(variable) for variable in getattr(model, "causal_order_", ())],
        "arrows": np.argwhere(model.adjacency_matrix_.T).tolist(),
        "hidden": np.argwhere(np.isnan(model.adjacency_matrix_)).tolist(),
    }
print(json.dumps(results))
