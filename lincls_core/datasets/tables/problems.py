"""What can be wrong with a table, and how large it may be."""

from lincls_core.language import later, say

MAX_BYTES = 200_000_000
MAX_CELLS = 100_000_000
SAMPLE = 100  # rows that decide the separator, the header and the likely type of each column

SPACED = later("If something unusual lies between the cells, name it, as in separator=' '.")


class TableError(ValueError):
    """`problem` says what is wrong and where. `str()` adds the `advice`, which names arguments."""

    def __init__(self, problem: str, advice: str = "", /, **fields: object) -> None:
        self.problem, self.advice = say(problem, **fields), say(advice, **fields)
        super().__init__(f"{self.problem} {self.advice}".strip())


def check_cells(count: float) -> None:
    if count > MAX_CELLS:
        raise TableError(
            "The table would take more than {limit:,} cells, which is the limit. Use fewer "
            "rows, columns or categories, and delete any stray cell far outside the table.",
            limit=MAX_CELLS,
        )


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise TableError(
            "The file holds more than {limit} MB, or unpacks to more than that, which is the "
            "limit. Save a sample of the rows, or only the columns that you need.",
            limit=MAX_BYTES // 10**6,
        )
