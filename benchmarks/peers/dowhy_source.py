"""Rank the columns by DoWhy's anomaly scores given their parents, averaged over the odd rows."""

import json
import sys
import warnings

import networkx as nx
import numpy as np
import pandas as pd
from dowhy import gcm

warnings.simplefilter("ignore")
gcm.config.disable_progress_bars()
arrays, results = np.load(sys.argv[1]), []
for place in range(json.loads(sys.argv[2])["count"]):
    usual, odd = (pd.DataFrame(arrays[f"{rows}{place}"]).dropna() for rows in ("usual", "odd"))
    graph = nx.from_numpy_array(arrays[f"arrows{place}"], create_using=nx.DiGraph)
    model = gcm.InvertibleStructuralCausalModel(graph)
    for node in graph:
        linear = gcm.AdditiveNoiseModel(gcm.ml.create_linear_regressor())
        model.set_causal_mechanism(node, linear if graph.in_degree[node] else gcm.EmpiricalDistribution())
    gcm.fit(model, usual)
    scores = gcm.anomaly_scores(model, odd, num_samples_conditional=500, num_samples_unconditional=500)
    results.append({"order": sorted(graph, key=lambda node: -np.mean(scores[node]))})
print(json.dumps(results))
