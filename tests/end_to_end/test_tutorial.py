"""Runs the tutorials' commands on small stand-ins for its downloads, made from the real data."""

import gzip
import os
import random
import re
import subprocess
import zipfile
from xml.etree import ElementTree

import nbformat
from nbclient import NotebookClient
from runs import read_table

from tools.common.project import ANNOTATIONS, BINARY, DATA, ONTOLOGY, ROOT, SHARED, read_sets

TAXIDS = {"yeast": "559292", "human": "9606"}
MACHINES = re.compile(r"EXOSC|DIS3|RRP|SKI|CSL4|MTR|PSM|PRE|RPT|RPN|MCM|ORC|RFC|ARP|COG|TAF|SEC|VPS|NUP")


def proteome(species):
    """The accession, symbol and sequence of each protein of some machines, by its name in the network."""
    text = gzip.decompress((DATA / f"{species}.fasta.gz").read_bytes()).decode()
    entries = (entry.split("\n", 1) for entry in text.split("\n>")[1:])
    named = ((title.split()[:2], sequence) for title, sequence in entries)
    chosen = [(names[0], names[-1], sequence) for names, sequence in named if MACHINES.match(names[-1])]
    letter = "P" if species == "yeast" else "Q"
    return {name: (f"{letter}{place:05}", symbol, sequence) for place, (name, symbol, sequence) in enumerate(chosen)}


def write_downloads(folder):
    header, sample = read_sets(next((SHARED / "formats/biogrid_tab3").iterdir()))[:2]
    rows = [header]
    for species, taxid in TAXIDS.items():
        proteins = proteome(species)
        with gzip.open(folder / f"{species}.fasta.gz", "wt") as fasta:
            for accession, symbol, sequence in proteins.values():
                fasta.write(
                    f">sp|{accession}|{symbol}_{species.upper()} A protein OX={taxid} GN={symbol}\n{sequence}\n"
                )
        for ends in read_sets(DATA / f"{species}-biogrid-2019.tsv"):
            if all(end in proteins for end in ends):
                row = {
                    title: "-" if "Interactor" in title else cell for title, cell in zip(header, sample, strict=True)
                }
                for side, end in zip("AB", ends, strict=True):
                    accession, symbol, _ = proteins[end]
                    cells = {"BioGRID ID": taxid + accession[1:], "Official Symbol": symbol, "Organism ID": taxid}
                    cells["SWISS-PROT Accessions"] = accession
                    row |= {f"{title} Interactor {side}": cell for title, cell in cells.items()}
                rows.append(row.values())
    with zipfile.ZipFile(folder / "BIOGRID-ALL-LATEST.tab3.zip", "w") as archive:
        archive.writestr("BIOGRID-ALL.tab3.txt", "".join("\t".join(row) + "\n" for row in rows))
    draw, symbols = random.Random(0), [symbol for _, symbol, _ in proteome("human").values()]
    scores = (f'"{symbol}",{draw.gauss(-4 if symbol.startswith("EXOSC") else 0)}\n' for symbol in symbols)
    (folder / "results.csv").write_text('"","log2FoldChange"\n' + "".join(scores))
    links = {
        "pombe.fasta.gz": "pombe.fasta.gz",
        "YEAST-mod.gaf.gz": ANNOTATIONS["yeast"],
        "HUMAN-uniprot.gaf.gz": ANNOTATIONS["human"],
        "go-basic.obo": ONTOLOGY,
    }
    for name, target in links.items():
        (folder / name).symlink_to(DATA / target)


def follow(page, folder):
    """Runs the commands of a page, but for its downloads."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    script = "".join(block for block in blocks if not block.startswith("curl"))
    environment = {**os.environ, "PATH": f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["sh", "-ec", script], cwd=folder, env=environment, check=True)


def test_the_tutorial_ends_in_a_figure_of_both_exosomes_a_query_and_a_third_species(tmp_path):
    write_downloads(tmp_path)
    follow("tutorial.md", tmp_path)
    labels = set(ElementTree.parse(tmp_path / "exosome.svg").getroot().itertext())
    assert {"yeast", "human", "EXOSC2", "RRP4"} <= labels
    hits = {name for row in read_table(tmp_path / "hit-complexes.tsv")[:4] for name in row["hit_symbols"].split()}
    assert {"EXOSC2", "MCM2"} <= hits

    best = read_table(tmp_path / "shifts.tsv")[0]
    assert "EXOSC2" in best["symbols"].split() and float(best["effect"]) < 0
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(block) for block in blocks])
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": str(tmp_path)}}).execute()
    for figure in ((tmp_path / "shifts.svg").read_text(), notebook.cells[-1].outputs[-1].data["image/svg+xml"]):
        nodes = ElementTree.fromstring(figure).iterfind(".//*[@data-protein]")
        red, _, blue = bytes.fromhex(next(node[1].get("fill")[1:] for node in nodes if node[2].text == "EXOSC2"))
        assert blue > red + 30 and "log2FoldChange" in figure
    # The second path, on the same downloads: pombe's rrp4 and rrp40 are in an exosome that its sources name.
    exosome = {"SPAC2F7.14c", "SPAC22A12.12c"}
    assert any(exosome <= set(members) for members in read_sets(tmp_path / "out/pombe.complexes.txt"))
    rows = [row for row in read_table(tmp_path / "out/complexes.tsv") if exosome <= set(row["proteins"].split())]
    assert any("exosome" in row["name"] for row in rows)


def test_a_pull_down_leads_to_its_complexes(tmp_path, genome):
    (tmp_path / "list.txt").write_bytes(gzip.decompress((DATA / "evidence/human-hippo-saint.txt.gz").read_bytes()))
    (tmp_path / "out").symlink_to(genome)
    follow("pull-down.md", tmp_path)
    assert any("STRN3" in row["hits"].split() for row in read_table(tmp_path / "pulled.tsv")[:5])
    assert "STRN3" in ElementTree.parse(tmp_path / "dots.svg").getroot().itertext()
    assert ElementTree.parse(tmp_path / "best.svg").findall(".//*[@data-protein]")
    assert any("STRN3" in row["proteins"].split() for row in read_table(tmp_path / "own/complexes.tsv"))
