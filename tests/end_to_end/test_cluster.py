"""`cluster` on the real networks, judged by the oracle."""

import json
import sys

from tools.common.project import CASES, DATA, REFERENCES, asmodel, run

YEAST = CASES["yeast"]


def cluster_yeast(folder, *options):
    networks = [DATA / f"{name}.tsv" for name in YEAST.networks]
    asmodel("cluster", *networks, "--similarity", DATA / YEAST.similarity, "-k", 500, *options, "-o", folder)


def test_the_yeast_partition_finds_known_complexes_on_any_number_of_threads(tmp_path):
    cluster_yeast(tmp_path)
    for name in YEAST.networks:
        files = tmp_path / f"{name}.modules.txt", DATA / REFERENCES["yeast"], DATA / f"{name}.tsv"
        assert json.loads(run(sys.executable, "-m", "tools.reference.oracle", "score", *files))["f"] >= 0.24
    cluster_yeast(tmp_path / "again", "--threads", 3)
    for name in ("modules.tsv", "complexes.tsv", "conserved.tsv"):
        assert (tmp_path / name).read_bytes() == (tmp_path / "again" / name).read_bytes()
