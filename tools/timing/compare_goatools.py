"""Times `asmodel enrich` and goatools on 1,000 human clusters, reading of the files included.

Both get the same plain-text files and settings: is_a and part_of, no NOT, ND or IPI rows, the network's proteins
as the background, a one-sided test and Benjamini-Hochberg. goatools tests only the terms that pass the
information-content filter, as asmodel does.
"""

import argparse
import contextlib
import gzip
import io
import math
import tempfile
import zipfile
from collections import defaultdict
from pathlib import Path

from goatools.anno.gaf_reader import GafReader
from goatools.go_enrichment import GOEnrichmentStudy
from goatools.obo_parser import GODag

from tools.common.project import ANNOTATIONS, DATA, ONTOLOGY, asmodel, read_sets, timed

CLUSTERS = 1000
MIN_IC = 2.0
ROOTS = {"biological_process": "GO:0008150", "molecular_function": "GO:0003674", "cellular_component": "GO:0005575"}


def unpack(path: Path, folder: Path) -> Path:
    """goatools reads only plain text."""
    plain = folder / path.stem
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            plain.write_bytes(archive.read(archive.namelist()[0]))
    else:
        plain.write_bytes(gzip.decompress(path.read_bytes()))
    return plain


def genes_by_name(reader: GafReader) -> dict[str, set[str]]:
    """The genes with each symbol or synonym. The yeast network's names are synonyms; the human file has none."""
    genes: dict[str, set[str]] = defaultdict(set)
    for row in reader.associations:
        for name in (row.DB_Symbol, *row.DB_Synonym):
            genes[name].add(row.DB_ID)
    return genes


def load_study(network: Path, gaf: Path, obo: Path) -> GOEnrichmentStudy:
    proteins = {protein for row in read_sets(network) for protein in row[:2]}
    with contextlib.redirect_stdout(io.StringIO()):
        dag = GODag(str(obo), optional_attrs={"relationship"}, prt=None)
        reader = GafReader(str(gaf), prt=None)
        genes = genes_by_name(reader)
        terms: dict[str, set[str]] = {protein: set() for protein in proteins}
        for of_gene in reader.get_ns2assc(ev_exclude={"IPI"}, prt=None).values():
            for protein in proteins:
                terms[protein].update(*(of_gene.get(gene, ()) for gene in genes.get(protein, ())))
        settings = {"relationships": {"part_of"}, "methods": ["fdr_bh"], "alternative": "greater", "log": None}
        return GOEnrichmentStudy(proteins, terms, dag, **settings)


def informative(study: GOEnrichmentStudy) -> set[str]:
    """Equation 12 of the paper."""
    counts = {term: len(proteins) for term, proteins in study.go2popitems.items()}
    return {t for t, count in counts.items() if math.log(counts[ROOTS[study.obo_dag[t].namespace]] / count) >= MIN_IC}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--network", type=Path, default=DATA / "human-biogrid-2019.tsv")
    parser.add_argument("--sample", type=int, default=CLUSTERS, help="stop goatools after this many clusters")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        gaf, obo = (unpack(DATA / file, folder) for file in (ANNOTATIONS["human"], ONTOLOGY))
        asmodel("cluster", f"human={args.network}", "-k", CLUSTERS, "-o", folder / "run")
        modules = folder / "run/human.modules.txt"
        files = ["--network", args.network, "--annotations", gaf, "--ontology", obo]
        ours = timed(asmodel, "enrich", modules, *files, "-o", folder / "enrichment.tsv")
        sample = read_sets(modules)[:: CLUSTERS // args.sample]

        def goatools() -> None:
            study = load_study(args.network, gaf, obo)
            tested = informative(study)
            for cluster in sample:
                study.run_study(cluster, selected_goids=tested)

        theirs = timed(goatools)
    print(f"asmodel enrich, {CLUSTERS} clusters: {ours.wall:.2f} s ({ours.cpu:.2f} s of CPU)")
    print(f"goatools, {len(sample)} clusters: {theirs.wall:.1f} s ({theirs.cpu:.1f} s of CPU)")
    print(f"ratio: {theirs.wall / ours.wall:.0f} ({theirs.cpu / ours.cpu:.0f} by CPU time)")


if __name__ == "__main__":
    main()
