"""Markdown tables, whole or printed a row at a time."""

from collections.abc import Iterable, Sequence


def line(cells: Iterable[object], floats: str = ".3g") -> str:
    """One row. `floats` is the format of the cells that are floating-point numbers."""
    return f"| {' | '.join(format(cell, floats) if isinstance(cell, float) else str(cell) for cell in cells)} |"


def table(titles: Sequence[object], rows: Iterable[Iterable[object]] = (), floats: str = ".3g") -> str:
    return "\n".join([line(titles), "|---" * len(titles) + "|", *(line(cells, floats) for cells in rows)])


def header(*titles: object) -> None:
    """Prints the start of a table, after an empty line."""
    print("\n" + table(titles))


def row(*cells: object, floats: str = ".3g") -> None:
    """Prints one row at once, since the next can take minutes."""
    print(line(cells, floats), flush=True)
