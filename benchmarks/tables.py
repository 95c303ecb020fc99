"""Time `load_table` against plain pandas: python -m benchmarks.tables"""

import csv
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from lincls_core.datasets import load_table

ROWS = 100_000
REPEATS = 5


def cases() -> Iterator[tuple[str, pd.DataFrame, dict, dict]]:
    """A name, a simulated table of 20 columns, how to write it, and what read_csv must be told."""
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(50, 20, (ROWS, 19)).round(4)).add_prefix("x")
    numbers["label"] = rng.choice(["pass", "fail", "retest"], ROWS)
    measured = list(numbers.columns[:19])
    towns = ["Seoul", "Busan", "Daegu", "Incheon, west", "Jeju"]
    mixed = numbers.assign(**{f"x{j}": rng.choice(towns, ROWS) for j in range(5)})
    mixed = mixed.assign(x5=[f"order {n}" for n in range(ROWS)]).rename(columns={"x5": "comment"})
    korean = numbers.assign(label=rng.choice(["양품", "불량"], ROWS))
    gaps = numbers.mask((rng.random(numbers.shape) < 0.01) & numbers.columns.isin(measured))
    prices = numbers.assign(x0=[f"${price:,.2f}" for price in rng.uniform(0, 1e5, ROWS)])
    european = {"sep": ";", "decimal": ","}

    yield "Numbers", numbers, {}, {}
    yield "Windows line ends", numbers, {"lineterminator": "\r\n"}, {}
    yield "Small whole numbers", numbers.astype(dict.fromkeys(measured, int)), {}, {}
    yield "Semicolons and decimal commas", numbers, european, european
    yield "Six text columns, some quoted", mixed, {}, {}
    yield "Every cell quoted", numbers, {"quoting": csv.QUOTE_ALL}, {}
    yield "1% of cells NA", gaps, {"na_rep": "NA"}, {}
    yield "One column like $1,234.50", prices, {}, {}
    yield "CP949", korean, {"encoding": "cp949"}, {"encoding": "cp949"}
    yield "Numbers, 300 rows", numbers[:300], {}, {}


def cpu_seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def print_row(name: str, theirs: Callable[[], object], path: Path) -> None:
    calls = theirs, partial(load_table, path, label="label")
    plain, ours = np.min([list(map(cpu_seconds, calls)) for _ in range(REPEATS)], axis=0)
    print(f"| {name} | {plain * 1e3:,.0f} ms | {ours * 1e3:,.0f} ms | {ours / plain:.2f}× |")


def main() -> None:
    print(f"Process CPU time, best of {REPEATS}; {ROWS:,} rows by 20 columns unless stated.\n")
    print("| File | pandas | `load_table` | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, frame, writing, reading in cases():
            frame.to_csv(path, index=False, **writing)
            print_row(name, partial(pd.read_csv, path, **reading), path)
        path = path.with_suffix(".xlsx")
        next(cases())[1][:20_000].to_excel(path, index=False)
        print_row("Workbook, 20,000 rows", partial(pd.read_excel, path, engine="openpyxl"), path)


if __name__ == "__main__":
    main()
