"""The real networks on which complexes are scored, with the F of the best tuned peer on each."""

import csv
from pathlib import Path
from typing import NamedTuple

from tools.common.project import CASES, DATA, REFERENCES, species

# The best F of MCL, ClusterONE and Leiden, each over a grid of settings and, within a species, also on the two networks
# merged. They were measured once.
CASE_PEERS = {
    ("yeast", "yeast-dip"): 0.462,
    ("yeast", "yeast-biogrid-2011"): 0.490,
    ("human", "human-hprd"): 0.233,
    ("human", "human-pips"): 0.299,
    ("cross", "yeast-dip"): 0.418,
    ("cross", "human-hprd"): 0.233,
    ("weighted", "yeast-collins"): 0.667,
    ("weighted", "yeast-dip"): 0.525,
    ("genome", "yeast-biogrid-2019"): 0.410,
    ("genome", "human-biogrid-2019"): 0.193,
}
HUMAN_SCREENS = ("human-bioplex-293t", "human-bioplex-hct116", "human-opencell", "human-havugimana", "human-huri")


class Inputs(NamedTuple):
    """What one run reads: networks by name, and other files by their names in the data folder."""

    networks: tuple[str, ...]
    similarity: tuple[str, ...] = ()
    fasta: tuple[str, ...] = ()
    species: str = "auto"

    def arguments(self) -> list[object]:
        files = [f"--{key}={DATA / name}" for key in ("similarity", "fasta") for name in getattr(self, key)]
        return [*map(path_of, self.networks), *files, f"--species={self.species}"]


class Row(NamedTuple):
    """One network's list from one run, or with no network the map of them all."""

    inputs: Inputs
    network: str | None
    reference: str
    peer: float

    @property
    def taxon(self) -> str:
        return species(self.network or self.inputs.networks[0])

    @property
    def partner(self) -> str:
        return ", ".join(name for name in self.inputs.networks if name != self.network)


def path_of(network: str) -> Path:
    """The file of a network of the data folder. Any other is given by its path."""
    return Path(network) if "/" in network else DATA / f"{network}.tsv"


def table() -> list[dict[str, str]]:
    with (DATA / "rows.tsv").open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def alone() -> list[Row]:
    """Each network of rows.tsv by itself."""
    names = [(Path(row["network"]).stem, row) for row in table()]
    return [Row(Inputs((name,)), name, row["reference"], float(row["peer_f"])) for name, row in names]


def partnered() -> list[Row]:
    """Each network of rows.tsv that has a partner, with it."""
    rows = []
    for row in table():
        if row["partner"]:
            words = row["options"].split()
            given = list(zip(words[::2], words[1::2], strict=True))
            similarity, fasta, kinds = (
                tuple(value for key, value in given if key == option)
                for option in ("--similarity", "--fasta", "--species")
            )
            networks = (Path(row["network"]).stem, Path(row["partner"]).stem)
            inputs = Inputs(networks, similarity, fasta, *kinds)
            rows.append(Row(inputs, networks[0], row["reference"], float(row["peer_f_with_partner"])))
    return rows


def cases() -> list[Row]:
    """Both networks of each of the five cases."""
    return [
        Row(Inputs(CASES[case].networks, (CASES[case].similarity,)), network, REFERENCES[species(network)], peer)
        for (case, network), peer in CASE_PEERS.items()
    ]


def human_map() -> Row:
    """Five human screens together. The peer is the two best tiers of hu.MAP 2.0."""
    return Row(Inputs(HUMAN_SCREENS, species="same"), None, "human-portal-complexes.txt", 0.257)
