"""Tests `confidence` against human evidence that no run reads, and prints that table of docs/quality.md."""

import csv
from collections import defaultdict

from sklearn.metrics import roc_auc_score

from tools.common import markdown_table
from tools.common.project import DATA
from tools.quality import rows
from tools.quality.quality import cluster
from tools.reference.oracle import read_rows

EVIDENCE = ("xlms-hek293", "xlms-jurkat", "proteomehd", "depmap")


def read_neighbors() -> dict[str, set[str]]:
    neighbors = defaultdict(set)
    for name in EVIDENCE:
        for first, second, *_ in read_rows(DATA / f"evidence/human-{name}.tsv.gz"):
            neighbors[first].add(second)
            neighbors[second].add(first)
    return neighbors


def main() -> None:
    neighbors, table = read_neighbors(), []
    for row in rows.cases() + rows.alone():
        if row.taxon != "human" or row.partner.startswith("human"):
            continue
        with (cluster(row.inputs) / "complexes.tsv").open() as file:
            complexes = [record for record in csv.DictReader(file, delimiter="\t") if record["network"] == row.network]
        confidences, outcomes = [], []
        for record in complexes:
            members = set(record["proteins"].split())
            measured = members & neighbors.keys()
            if len(measured) >= 3:
                confidences.append(float(record["confidence"]))
                outcomes.append(sum(bool(neighbors[name] & members) for name in measured) >= max(2, len(measured) / 2))
        fraction = sum(outcomes) / len(outcomes)
        table.append((row.network, row.partner, len(outcomes), fraction, roc_auc_score(outcomes, confidences)))
    print(markdown_table.table(("network", "partner", "complexes", "supported", "AUC"), table, ".2f"))


if __name__ == "__main__":
    main()
