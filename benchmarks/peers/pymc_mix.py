"""Fit PyMC-Marketing's model, with its default priors, and print each payback with its 95% interval."""

import json
import sys
import time
import warnings

import numpy as np
import pandas as pd
from pymc_marketing.mmm import GeometricAdstock, LogisticSaturation
from pymc_marketing.mmm.multidimensional import MMM

warnings.simplefilter("ignore")
frame, levers = pd.DataFrame(dict(np.load(sys.argv[1]))), json.loads(sys.argv[2])["levers"]
frame["Price"] -= frame["Price"].mean()
frame["Trend"] = np.linspace(-0.5, 0.5, len(frame))

start = time.process_time()
model = MMM(
    date_column="Week",
    target_column="Revenue",
    channel_columns=levers,
    control_columns=["Price", "Trend"],
    adstock=GeometricAdstock(l_max=12),
    saturation=LogisticSaturation(),
    yearly_seasonality=2,
)
fit = model.fit(
    frame.drop(columns="Revenue"),
    frame["Revenue"],
    chains=2,
    draws=500,
    tune=500,
    random_seed=0,
    nuts_sampler="nutpie",
    progressbar=False,
)
brought = fit.posterior["channel_contribution"].sum("date").sel(channel=levers).stack(each=("chain", "draw"))
paybacks = brought.to_numpy().T * frame["Revenue"].abs().max() / frame[levers].sum().to_numpy()
lower, upper = np.quantile(paybacks, [0.025, 0.975], axis=0).tolist()
seconds = time.process_time() - start
print(
    json.dumps(
        {"payback": paybacks.mean(axis=0).tolist(), "lower": lower, "upper": upper, "seconds": seconds}
    )
)
