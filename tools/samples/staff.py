"""Who leaves a company within a year. The table is simulated, so its drivers are known."""

import numpy as np
import pandas as pd
from scipy.special import expit

DEPARTMENTS = ("Engineering", "Operations", "Sales", "Support", "Finance")
SATISFACTION = ("Low", "Medium", "High", "Very high")


def table(rows: int = 1500) -> pd.DataFrame:
    """Overtime, a first year, low satisfaction, a long commute and Sales raise the odds of leaving.

    Overtime weighs more on the unsatisfied. Age, salary, training and the office do nothing themselves, and
    the exit interview follows from leaving.
    """
    random = np.random.default_rng(15)
    department = random.choice(len(DEPARTMENTS), rows, p=[0.28, 0.24, 0.22, 0.18, 0.08])
    years = np.floor(random.gamma(1.5, 3.6, rows)).clip(0, 30)
    age = (21 + years + random.gamma(3, 3.2, rows)).clip(21, 66).round()
    overtime = random.random(rows) < np.array([0.25, 0.35, 0.35, 0.25, 0.15])[department]
    satisfaction = random.choice(len(SATISFACTION), rows, p=[0.15, 0.27, 0.36, 0.22])
    commute = (5 + random.gamma(2.5, 11, rows)).round()
    usual_pay = np.array([68, 44, 52, 38, 58])[department] * 1000
    salary = (usual_pay * np.exp(0.02 * years + random.normal(0, 0.16, rows))).round(-2)
    log_odds = (
        -3.2
        + overtime * (1.5 + 0.7 * (satisfaction < 2))
        + 1.9 * np.exp(-years / 2)
        - 0.5 * (satisfaction - 1.5)
        + 0.04 * np.maximum(commute - 35, 0)
        + 0.8 * (department == DEPARTMENTS.index("Sales"))
    )
    left = random.random(rows) < expit(log_odds)
    interviewed = left & (random.random(rows) < 0.97)
    return pd.DataFrame(
        {
            "Employee ID": np.arange(10_001, 10_001 + rows),
            "Department": np.array(DEPARTMENTS)[department],
            "Office": random.choice(["North", "Central", "South"], rows),
            "Age": age.astype(int),
            "Years at company": years.astype(int),
            "Salary": [f"${each:.0f}" for each in salary],
            "Overtime": np.where(overtime, "Yes", "No"),
            "Satisfaction": np.array(SATISFACTION)[satisfaction],
            "Commute (minutes)": commute.astype(int),
            "Training days": random.poisson(3, rows),
            "Exit interview": np.where(interviewed, "Yes", "No"),
            "Left": np.where(left, "Yes", "No"),
        }
    )
