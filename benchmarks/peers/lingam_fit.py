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
    model = lingam.ICALiNGAM(random_state=0) if options["method"] == "ica" else lingam.DirectLiNGAM()
    table = arrays[name]
    start = time.process_time()
    model.fit(table)
    results[name] = {
        "cpu": time.process_time() - start,
        "order": [int(variable) for variable in model.causal_order_],
        "arrows": np.argwhere(model.adjacency_matrix_.T).tolist(),
    }
print(json.dumps(results))
