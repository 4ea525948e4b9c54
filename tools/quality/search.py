"""The search for complexes under any constants, through the `calibrate` example, which solves each input once."""

import json
import os
import subprocess
from typing import Any

from tools.common.project import DATA, ROOT
from tools.quality.rows import Inputs, Row, path_of

Constants = dict[str, Any]
# These shape the ties and the candidates, so a change in one repeats the whole search.
EARLY = (
    "weight_exponent",
    "merged_median_weight",
    "min_relative_similarity",
    "direct_edge_weight",
    "neighbor_pseudocount",
    "local_scaling_exponent",
    "min_relative_affinity",
    "core_density_exponent",
)


class Search:
    def __init__(self) -> None:
        program = os.environ.get("ASMODEL_CALIBRATE", ROOT / "target/release/examples/calibrate")
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.early: dict[Inputs, list[object]] = {}

    def ask(self, row: Row, constants: Constants, cut: float = 0.2, listed: bool = False) -> dict[str, Any]:
        """The `score` of a row, and if `listed` all that was `found` and the nodes' `names`."""
        inputs, early = row.inputs, [constants.get(name) for name in EARLY]
        question = {
            "inputs": {
                "networks": [str(path_of(name)) for name in inputs.networks],
                "similarity": [str(DATA / name) for name in inputs.similarity],
                "fasta": [str(DATA / name) for name in inputs.fasta],
                "species": inputs.species,
            },
            "constants": constants,
            "anew": self.early.get(inputs) != early,
            "cut": cut,
            "network": inputs.networks.index(row.network) if row.network else None,
            "reference": str(DATA / row.reference),
            "listed": listed,
        }
        self.early[inputs] = early
        if self.process.stdin is None or self.process.stdout is None:
            raise RuntimeError("the example has no pipes")
        print(json.dumps(question), file=self.process.stdin, flush=True)
        answer: dict[str, Any] = json.loads(self.process.stdout.readline())
        return answer
