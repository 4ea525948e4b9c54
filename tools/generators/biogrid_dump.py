"""Writes a zip shaped like BIOGRID-ALL's TAB 3.0 download, with invented genes and papers.

The real release 5.0.258 has 2.9 million rows, 31% of them genetic, and takes about 183 MB zipped and 1.5 GB
unpacked. As there, rows come paper by paper and bait by bait, and a few are cross-species, self-loops or repeats.
"""

import argparse
import itertools
import random
import string
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROWS = 2_900_000
HEADER = (
    "#BioGRID Interaction ID|Entrez Gene Interactor A|Entrez Gene Interactor B|BioGRID ID Interactor A|"
    "BioGRID ID Interactor B|Systematic Name Interactor A|Systematic Name Interactor B|"
    "Official Symbol Interactor A|Official Symbol Interactor B|Synonyms Interactor A|Synonyms Interactor B|"
    "Experimental System|Experimental System Type|Author|Publication Source|Organism ID Interactor A|"
    "Organism ID Interactor B|Throughput|Score|Modification|Qualifications|Tags|Source Database|"
    "SWISS-PROT Accessions Interactor A|TREMBL Accessions Interactor A|REFSEQ Accessions Interactor A|"
    "SWISS-PROT Accessions Interactor B|TREMBL Accessions Interactor B|REFSEQ Accessions Interactor B|"
    "Ontology Term IDs|Ontology Term Names|Ontology Term Categories|Ontology Term Qualifier IDs|"
    "Ontology Term Qualifier Names|Ontology Term Types|Organism Name Interactor A|Organism Name Interactor B"
).replace("|", "\t")
PHYSICAL = {
    "Affinity Capture-MS": 55,
    "Two-hybrid": 12,
    "Proximity Label-MS": 12,
    "Affinity Capture-Western": 6,
    "Co-fractionation": 6,
    "Reconstituted Complex": 4,
    "Affinity Capture-RNA": 4,
    "Protein-RNA": 1,
}
GENETIC = ["Negative Genetic", "Positive Genetic", "Synthetic Lethality", "Dosage Rescue"]
PHENOTYPE = "APO:0000063\tcolony size\tphenotype\t-\t-\twild type"
NO_PHENOTYPE = "\t".join("-" * 6)
CROSS_SPECIES_PAPERS = 0.04
SELF_LOOPS = 0.004
SCREEN_ROWS = 200


class Organism(NamedTuple):
    taxid: int
    name: str
    genes: int
    share: float
    genetic: float
    isoforms: int


ORGANISMS = [
    Organism(9606, "Homo sapiens", 20_000, 47, 0.02, 4),
    Organism(559292, "Saccharomyces cerevisiae (S288c)", 6_000, 30, 0.72, 1),
    Organism(316407, "Escherichia coli (K12/W3110)", 4_000, 6, 0.9, 1),
    Organism(10090, "Mus musculus", 14_000, 4, 0.01, 3),
    Organism(284812, "Schizosaccharomyces pombe (972h)", 4_500, 3, 0.75, 1),
    Organism(3702, "Arabidopsis thaliana (Columbia)", 11_000, 3, 0.01, 2),
    Organism(7227, "Drosophila melanogaster", 9_000, 3, 0.2, 3),
    Organism(6239, "Caenorhabditis elegans", 7_000, 2, 0.1, 2),
    *(Organism(900_000 + n, f"Organismus fictus {n}", 100, 2 / 90, 0.0, 1) for n in range(90)),
]


class Gene(NamedTuple):
    entrez: int
    biogrid: int
    systematic: str
    symbol: str
    synonyms: str
    accessions: str


def word(rng: random.Random, least: int, most: int) -> str:
    return "".join(rng.choices(string.ascii_uppercase, k=rng.randint(least, most)))


def invent_genes(rng: random.Random, organism: Organism, numbers: Iterator[int]) -> list[Gene]:
    def gene(index: int) -> Gene:
        number = next(numbers)
        synonyms = [f"{word(rng, 2, 4)}{rng.randint(1, 30)}" for _ in range(rng.randint(0, organism.isoforms))]
        trembl = [f"A0A{rng.randrange(1000):03}{word(rng, 3, 3)}1" for _ in range(rng.randint(0, organism.isoforms))]
        first = rng.randrange(1_000_000)
        refseq = [f"NP_{first + n:06}" for n in range(rng.randint(1, organism.isoforms))]
        swissprot = f"{'OPQ'[number // 100_000]}{number % 100_000:05}" if rng.random() < 0.95 else "-"
        return Gene(
            entrez=7 * number,
            biogrid=100_000 + number,
            systematic="-" if organism.isoforms > 2 else f"ORF{number}",
            symbol=f"{word(rng, 2, 3)}{index}",
            synonyms="|".join(synonyms) or "-",
            accessions="\t".join([swissprot, "|".join(trembl) or "-", "|".join(refseq)]),
        )

    return [gene(index) for index in range(organism.genes)]


def papers(rows: int, seed: int) -> Iterator[str]:
    """The text of each paper's rows."""
    rng = random.Random(seed)
    numbers, evidence = itertools.count(1), itertools.count(1)
    genes = {organism: invent_genes(rng, organism, numbers) for organism in ORGANISMS}
    vocabulary = [word(rng, 2, 11).lower() for _ in range(2000)]
    shares = [organism.share for organism in ORGANISMS]

    def pick(organism: Organism) -> Gene:
        # Squaring makes hubs of the first genes.
        return genes[organism][int(organism.genes * rng.random() ** 2)]

    while rows:
        size = min(rows, int(5 * rng.paretovariate(0.6)), 5000)
        rows -= size
        first, other = rng.choices(ORGANISMS, shares, k=2)
        second = other if rng.random() < CROSS_SPECIES_PAPERS else first
        is_genetic, is_screen = rng.random() < first.genetic, size >= SCREEN_ROWS
        assay = rng.choice(GENETIC) if is_genetic else rng.choices(list(PHYSICAL), list(PHYSICAL.values()))[0]
        note = " ".join(rng.choices(vocabulary, k=rng.randint(5, 55))) if is_screen else "-"
        middle = (
            f"{assay}\t{'genetic' if is_genetic else 'physical'}\t{word(rng, 4, 9).title()} {word(rng, 1, 2)} "
            f"({rng.randint(1995, 2026)})\tPUBMED:{rng.randrange(10_000_000, 40_000_000)}\t{first.taxid}\t"
            f"{second.taxid}\t{'High' if is_screen else 'Low'} Throughput"
        )
        end = f"{PHENOTYPE if is_genetic else NO_PHENOTYPE}\t{first.name}\t{second.name}\n"
        has_scores = is_screen and (is_genetic or rng.random() < 0.9)
        lines, a = [], pick(first)
        for _ in range(size):
            a = pick(first) if rng.random() < 0.2 else a
            b = a if first == second and rng.random() < SELF_LOOPS else pick(second)
            score = f"{rng.uniform(-is_genetic, 1):.9f}" if has_scores else "-"
            lines.append(
                f"{next(evidence)}\t{a.entrez}\t{b.entrez}\t{a.biogrid}\t{b.biogrid}\t{a.systematic}\t"
                f"{b.systematic}\t{a.symbol}\t{b.symbol}\t{a.synonyms}\t{b.synonyms}\t{middle}\t{score}\t-\t"
                f"{note}\t-\tBIOGRID\t{a.accessions}\t{b.accessions}\t{end}"
            )
        yield "".join(lines)


def write(path: Path, rows: int = ROWS, seed: int = 0) -> None:
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("BIOGRID-ALL-0.0.0.tab3.txt", "w", force_zip64=True) as member,
    ):
        for text in itertools.chain([HEADER + "\n"], papers(rows, seed)):
            member.write(text.encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--rows", type=int, default=ROWS)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    write(arguments.output, arguments.rows, arguments.seed)


if __name__ == "__main__":
    main()
