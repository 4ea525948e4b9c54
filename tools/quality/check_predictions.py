"""Hides the annotations of a tenth of the genes, and prints how often `cluster` predicts a term that they had."""

import csv
import gzip
import tempfile
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path

from tools.common.markdown_table import header, row
from tools.common.project import ANNOTATIONS, DATA, ONTOLOGY, asmodel, species

NETWORKS = ["yeast-biogrid-2019", "yeast-collins", "human-biogrid-2019", "human-bioplex-293t"]
HIDDEN_ONE_IN = 10
ASPECTS = ["biological_process", "cellular_component"]


def table(lines: Iterable[str]) -> list[dict[str, str]]:
    return list(csv.DictReader(lines, delimiter="\t"))


def annotation_rows(path: Path) -> list[str]:
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            text = archive.read(archive.namelist()[0])
    else:
        text = gzip.decompress(path.read_bytes())
    return [line for line in text.decode().splitlines() if not line.startswith("!")]


def check(name: str, folder: Path) -> None:
    network, whole = DATA / f"{name}.tsv", DATA / ANNOTATIONS[species(name)]
    kept = (line for line in annotation_rows(whole) if zlib.crc32(line.split("\t")[2].encode()) % HIDDEN_ONE_IN)
    (folder / "kept.gaf").write_text("\n".join(kept) + "\n")
    ontology = ["--ontology", DATA / ONTOLOGY]
    asmodel("cluster", network, "--annotations", folder / "kept.gaf", *ontology, "-o", folder / name)
    predictions = table((folder / name / "predictions.tsv").read_text().splitlines())

    # With each protein as a cluster, `enrich` lists every tested term that it really has.
    (folder / "proteins.txt").write_text("".join(f"{protein}\n" for protein in {one["protein"] for one in predictions}))
    listed = asmodel("enrich", folder / "proteins.txt", "--network", network, "--annotations", whole, *ontology)
    truth = {(one["proteins"], one["term"]): one for one in table(listed.splitlines())}
    # A protein with a process in the whole file got its prediction because that was hidden.
    hidden = {protein for (protein, _), one in truth.items() if one["aspect"] == ASPECTS[0]}
    terms = {one["term"]: one for one in table((folder / name / f"{name}.complexes.go.tsv").read_text().splitlines())}
    for aspect in ASPECTS:
        made = [one for one in predictions if one["protein"] in hidden and one["term"] in terms]
        made = [one for one in made if terms[one["term"]]["aspect"] == aspect]
        right = sum((one["protein"], one["term"]) in truth for one in made)
        chance = sum(int(terms[one["term"]]["network_count"]) / int(terms[one["term"]]["network_size"]) for one in made)
        row(name, aspect, len(made), f"{right / len(made):.0%}", f"{chance / len(made):.1%}")


def main() -> None:
    header("network", "aspect", "predictions", "right", "by chance")
    with tempfile.TemporaryDirectory() as folder:
        for name in NETWORKS:
            check(name, Path(folder))


if __name__ == "__main__":
    main()
