"""Lists the Rust files that import each other, directly or by way of others, and fails if there are any.

A module and the files below it may use each other. An item that a module only re-exports counts as coming from the
file that defines it. Cargo itself forbids circles between crates.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import networkx as nx

from tools.common.project import ROOT

# The names of the modules from a crate's root down to a file or an item.
Route = tuple[str, ...]

NOT_CODE = re.compile(r"""//[^\n]*|'\\?.'|r(#*)".*?"\1|"(?:\\.|[^"\\])*\"""", re.DOTALL)
TESTS = re.compile(r"#\[cfg\(test\)\]\s*mod \w+ \{.*", re.DOTALL)
USE = re.compile(r"\buse\s+([^;<]+);")
QUALIFIED = re.compile(r"\b(?:crate|super)(?:::\w+)+")


def expand(tree: str) -> Iterator[tuple[Route, str]]:
    """The route of each item in the tree of a `use`, with the name that it gets."""
    stack: list[Route] = [()]
    route: Route = ()
    for word, alias in re.findall(r"([\w*]+|[{},])(?:\s+as\s+(\w+))?", tree + ","):
        if word == "{":
            stack.append(route)
        elif word in ",}":
            if route != stack[-1]:
                yield route, route[-1]
            if word == "}":
                stack.pop()
            route = stack[-1]
        elif word == "self" and route:
            yield route, alias or route[-1]
        elif alias:
            yield (*route, word), alias
        else:
            route = (*route, word)


class Crate:
    """The modules of one crate, and the routes that each mentions."""

    def __init__(self, source: Path) -> None:
        self.files: dict[Route, Path] = {}
        self.names: dict[Route, dict[str, Route]] = {}
        self.mentions: dict[Route, list[Route]] = {}
        for path in sorted(source.rglob("*.rs")):
            module = path.relative_to(source).with_suffix("").parts
            module = () if module in (("lib",), ("main",)) else module
            code = TESTS.sub("", NOT_CODE.sub("", path.read_text()))
            used = [item for tree in USE.findall(code) for item in expand(tree)]
            inline = [tuple(text.split("::")) for text in QUALIFIED.findall(USE.sub("", code))]
            self.files[module] = path
            self.names[module] = {name: route for route, name in used}
            self.mentions[module] = [route for route, _ in used] + inline

    def home(self, module: Route, route: Route) -> Route | None:
        """The module that defines what `module` calls `route`, unless that is in another crate."""
        for place, word in enumerate(route):
            if word in ("crate", "super", "self"):
                module = {"crate": (), "super": module[:-1], "self": module}[word]
            elif (*module, word) in self.files:
                module = (*module, word)
            elif place == 0:
                return None
            elif word in self.names[module]:
                return self.home(module, self.names[module][word] + route[place + 1 :])
            else:
                break
        return module

    def circles(self) -> list[list[Path]]:
        """The groups of files that import each other."""
        imports = nx.DiGraph()
        for module, routes in self.mentions.items():
            for other in (self.home(module, route) for route in routes):
                # Of a module and one below it, the shorter route begins the longer.
                if other is not None and module[: len(other)] != other[: len(module)]:
                    imports.add_edge(self.files[module], self.files[other])
        return [sorted(group) for group in nx.strongly_connected_components(imports) if len(group) > 1]


def circles(root: Path) -> list[list[Path]]:
    """The circles of every crate under `root`."""
    return [circle for source in sorted(root.glob("crates/*/src")) for circle in Crate(source).circles()]


def main() -> None:
    found = circles(ROOT)
    for circle in found:
        print("these import each other:", *(path.relative_to(ROOT) for path in circle))
    sys.exit(1 if found else 0)


if __name__ == "__main__":
    main()
