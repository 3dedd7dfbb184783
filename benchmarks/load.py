"""A class on one server: visitors move through lessons, sandboxes and samples while two more run heavy work.

Everything runs on loopback, and stops by itself.
"""

import asyncio
import random
import time
from collections import defaultdict
from contextlib import suppress

import numpy as np
import pandas as pd
import psutil
from streamlit.proto.Slider_pb2 import Slider

from tests.browser.driver import serving

from .common import parser, print_table
from .visitor import Visitor

PAGES = ["", "drivers", "fit", "causes", "what_if", "forecast", "changed", *["learn"] * 7]
PAUSE_SECONDS = (3, 9)
"""How long a visitor looks at the screen between two interactions."""


async def touch(visitor: Visitor, dice: random.Random) -> float | None:
    """Move a slider, switch the view, or pick another lesson or series, as a student would."""
    sliders = [each for each in visitor.find("slider") if len(each.default) == 1]
    lists = [
        each
        for label in (
            "Lesson",
            "Show",
            "If I change",
            "What happens to",
            "Predict",
            "What goes with",
            "Look at",
        )
        for each in visitor.find("selectbox", label)
    ]
    if not (widgets := [*sliders, *sliders, *visitor.find("button_group"), *lists]):
        return None
    widget = dice.choice(widgets)
    if widget in lists:
        return await visitor.change(widget, string_value=dice.choice(widget.options))
    if widget not in sliders:
        return await visitor.change(
            widget, string_array_value={"data": [dice.choice(widget.options).content]}
        )
    if widget.type == Slider.SELECT_SLIDER:
        return await visitor.change(widget, string_array_value={"data": [dice.choice(widget.options)]})
    steps = round((widget.max - widget.min) / widget.step)
    value = min(widget.max, round(widget.min + widget.step * dice.randint(0, steps), 9))
    return await visitor.change(widget, double_array_value={"data": [value]})


async def student(url: str, seed: int, times: dict[str, list[float]], errors: list[str]) -> None:
    dice = random.Random(seed)
    await asyncio.sleep(dice.uniform(0, 10))
    async with Visitor(url) as visitor:
        visitor.errors = errors
        while True:
            page = dice.choice(PAGES)
            took: float | None = await visitor.open(page)
            if lessons := visitor.find("selectbox", "Lesson"):
                times[page].append(took or 0)
                await asyncio.sleep(1)
                lesson = dice.choice(lessons[0].options)
                page = page if lesson[0].isdigit() or lesson == "Exercises" else "sandboxes"
                took = await visitor.change(lessons[0], string_value=lesson)
            for _ in range(5):
                if took is None:
                    break
                times[page or "data"].append(took)
                await asyncio.sleep(dice.uniform(*PAUSE_SECONDS))
                took = await touch(visitor, dice)


def causal_table(seed: int) -> bytes:
    from core.questions.causes.simulation import simulate

    names = [f"x{number}" for number in range(25)]
    arrows = {
        (cause, effect): 0.5 for step in (1, 4) for cause, effect in zip(names, names[step:], strict=False)
    }
    return simulate(names, arrows, 10_000, noise="mixed", seed=seed).round(4).to_csv(index=False).encode()


def panel_table(seed: int) -> bytes:
    noise = np.random.default_rng(seed)
    day = np.sin(np.arange(1000) * 2 * np.pi / 24)[:, None]
    values = 50 + day * noise.uniform(5, 20, 500) + noise.normal(size=(1000, 500)).cumsum(axis=0) / 5
    index = pd.date_range("2024-01-01", periods=1000, freq="h", name="hour")
    return pd.DataFrame(values, index).add_prefix("Sales of shop ").round(2).to_csv().encode()


async def analyst(url: str, page: str, times: list[float], errors: list[str]) -> None:
    """Upload one new large table after another, so that no result is ever in the cache."""
    async with Visitor(url) as visitor:
        visitor.errors = errors
        for seed in range(10_000):
            content = await asyncio.to_thread(causal_table if page == "causes" else panel_table, seed)
            await visitor.open("")
            await visitor.upload(f"{seed}.csv", content)
            took = await visitor.open(page)
            if page == "causes":
                took += await visitor.change(visitor.find("number_input", "Resamples")[0], int_value=1000)
            else:
                took += await visitor.change(
                    visitor.find("button_group", "View")[0], string_array_value={"data": ["Accuracy"]}
                )
            times.append(took)


async def measure(url: str, server: psutil.Process, visitors: int, minutes: float) -> None:
    async with Visitor(url) as teacher:  # Comes first, and finds the server started.
        for page in dict.fromkeys(PAGES):
            await teacher.open(page)
    light: dict[str, list[float]] = defaultdict(list)
    heavy: dict[str, list[float]] = {"causes": [], "forecast": []}
    errors: list[str] = []
    memory: list[float] = []
    cpu, start = sum(server.cpu_times()[:2]), time.monotonic()
    with suppress(TimeoutError):
        async with asyncio.timeout(60 * minutes), asyncio.TaskGroup() as group:
            for seed in range(visitors):
                group.create_task(student(url, seed, light, errors))
            for page, times in heavy.items():
                group.create_task(analyst(url, page, times, errors))
            while True:
                memory.append(server.memory_info().rss / 2**20)
                await asyncio.sleep(1)
    cores = (sum(server.cpu_times()[:2]) - cpu) / (time.monotonic() - start)
    groups = {**light, "all light": [took for times in light.values() for took in times]}
    groups |= {f"heavy {page}": times for page, times in heavy.items() if times}
    print_table(
        [
            {
                "Page": page,
                "Interactions": len(times),
                "Median (s)": float(np.median(times)),
                "95th percentile (s)": float(np.quantile(times, 0.95)),
                "Within 2 s": f"{np.mean(np.array(times) <= 2):.1%}",
            }
            for page, times in groups.items()
        ]
    )
    print("Peak MB in each tenth of the run:", *(round(max(part)) for part in np.array_split(memory, 10)))
    print(f"Cores used by the server: {cores:.2f}. Errors: {len(errors)}", *sorted(set(errors)), sep="\n")


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--visitors", type=int, default=30)
    options.add_argument("--minutes", type=float, default=10)
    given = options.parse_args()
    with serving() as address:
        asyncio.run(measure(address, psutil.Process().children()[0], given.visitors, given.minutes))
