"""How long each lesson's page takes to run again when a control changes, with nothing cached.

python -m benchmarks.lessons
"""

import statistics

from threadpoolctl import threadpool_limits

from tests.pages.driver import checked, open_page
from tests.pages.test_learn import SANDBOXES, SCREENS

from .common import print_table, timed

if __name__ == "__main__":
    rows = []
    with threadpool_limits(1):
        for query in (*SCREENS, *SANDBOXES):
            app = open_page("learn", query=query)
            fresh = [timed(app.number_input(key="seed").set_value(seed).run).cpu for seed in range(100, 105)]
            cached = timed(checked(app).run).cpu
            rows.append(
                {
                    "Screen": " ".join(query.values()),
                    "New (CPU s)": statistics.median(fresh),
                    "Cached": cached,
                }
            )
    print_table(rows)
