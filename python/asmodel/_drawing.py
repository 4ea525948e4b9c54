"""A figure that a notebook shows."""

import os
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Drawing:
    """A figure. A notebook shows it when it is the last value of a cell."""

    svg: str = field(repr=False)
    """The figure as an SVG document."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the figure to a file whose name ends in .svg."""
        if Path(path).suffix.lower() != ".svg":
            raise ValueError(f"a drawing is saved as SVG, so the name must end in .svg, but it is {os.fspath(path)!r}")
        Path(path).expanduser().write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg
