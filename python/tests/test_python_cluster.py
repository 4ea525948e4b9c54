"""The calls give what the command gives, from any form of input."""

import json
import pickle
import re
import shutil
from xml.etree import ElementTree

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from fixture_files import (
    ALPHA,
    ANNOTATIONS,
    BETA,
    HITS,
    ONTOLOGY,
    REFERENCE,
    TABLES,
    assert_same_table,
    command,
    edges,
)

import asmodel
from asmodel import _options

GO = ["--annotations", ANNOTATIONS, "--ontology", ONTOLOGY]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("command")
    command("cluster", ALPHA, BETA, "--similarity", HITS, "--reference", REFERENCE, *GO, "-o", folder)
    return folder


@pytest.fixture(scope="module")
def result():
    return asmodel.cluster([ALPHA, BETA], HITS, reference=REFERENCE, annotations=ANNOTATIONS, ontology=ONTOLOGY)


@pytest.fixture(scope="module")
def weighted():
    frame = edges(ALPHA).iloc[:, :2].set_axis(["source", "target"], axis=1)
    return frame.assign(weight=np.random.default_rng(0).uniform(0.5, 1, len(frame)))


def assert_same_files(folder, expected):
    assert sorted(path.name for path in folder.iterdir()) == sorted(path.name for path in expected.iterdir())
    for path in expected.iterdir():
        if path.suffix in (".tsv", ".txt", ".bin"):
            assert (folder / path.name).read_bytes() == path.read_bytes(), path.name


@pytest.mark.parametrize("name", TABLES)
def test_tables_are_the_commands(result, folder, name):
    assert len(getattr(result, name))
    assert_same_table(getattr(result, name), (folder / f"{name}.tsv").read_text())


@pytest.mark.parametrize("kind", ["computed", "pickled", "loaded"])
def test_a_result_writes_queries_and_draws_as_the_command_does(result, folder, tmp_path, kind):
    found = {"computed": result, "pickled": pickle.loads(pickle.dumps(result)), "loaded": asmodel.load(folder)}[kind]
    for _ in range(2):
        found.write(tmp_path)
    assert_same_files(tmp_path, folder)
    assert found.record["networks"] == json.loads((folder / "run.json").read_text())["networks"]
    assert_same_table(found.query(["MZP1", "MZP2", "TTC1"]), command("query", folder, "MZP1,MZP2,TTC1"))
    assert found.draw("C1").svg == command("export", folder, "--cluster", "C1", "--format", "svg")


FORMS = {
    "titled": lambda frame: frame,
    "untitled": lambda frame: frame.set_axis(range(3), axis=1),
    "any titles": lambda frame: frame.set_axis(["p", "q", "w"], axis=1),
    "reordered": lambda frame: frame.assign(note="a\tb")[["note", "weight", "source", "target"]],
    "categories": lambda frame: frame.astype({"source": "category", "target": object}),
    "indexed": lambda frame: frame.set_index(["source", "target"]),
    "networkx": lambda frame: nx.from_pandas_edgelist(frame, edge_attr=True),
    "igraph": lambda frame: igraph.Graph.DataFrame(frame, directed=False, use_vids=False),
    "sparse": lambda frame: (nx.to_scipy_sparse_array(graph := FORMS["networkx"](frame)), list(graph)),
    "adjacency": lambda frame: nx.to_pandas_adjacency(FORMS["networkx"](frame)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_result_of_the_file(weighted, tmp_path, form):
    weighted.to_csv(tmp_path / "alpha.csv", index=False)
    expected = asmodel.cluster([tmp_path / "alpha.csv", BETA], HITS)
    found = asmodel.cluster({"alpha": FORMS[form](weighted), "beta": edges(BETA)}, edges(HITS))
    for name in TABLES:
        pd.testing.assert_frame_equal(getattr(found, name), getattr(expected, name))


def test_similarities_may_be_a_frame_or_a_matrix(tmp_path):
    hits = edges(HITS).query("index % 2 == 1").drop_duplicates([0, 1])
    scores = pd.DataFrame({"yeast": hits[0], "human": hits[1], "score": hits[2] / 100}).query("yeast != human")
    scores.to_csv(tmp_path / "scores.tsv", sep="\t", index=False, header=False)
    expected = asmodel.cluster([ALPHA, BETA], tmp_path / "scores.tsv")
    wide = scores.pivot(index="yeast", columns="human", values="score")
    assert len(expected.conserved)
    for form in (scores, wide, (wide.fillna(0).to_numpy(), wide.index, wide.columns)):
        pd.testing.assert_frame_equal(asmodel.cluster([ALPHA, BETA], form).conserved, expected.conserved)


def test_names_survive_as_they_are():
    awkward = [['say "x"', "two words"], ["ADE5,7", "two words"]]
    for rows, names in ((awkward, {*awkward[0], "ADE5,7"}), ([[1.0, 2], [30.0, 2]], {"1", "2", "30"})):
        found = asmodel.read_network(pd.DataFrame(rows, columns=["source", "target"]))
        assert {*found.protein_a, *found.protein_b} == names


def test_options_reach_the_run(tmp_path):
    flags = "-k 12 --seed 3 --max-fdr 0.5 --cut 0.1 --method ncut --solver lobpcg --max-memory 2G --unweighted"
    command("cluster", ALPHA, *flags.split(), "-o", tmp_path)
    options = {"max_fdr": 0.5, "cut": 0.1, "method": "ncut", "solver": "lobpcg", "max_memory": "2G"}
    found = asmodel.cluster(ALPHA, k=12, seed=3, unweighted=True, **options)
    assert found.record["parameters"] == json.loads((tmp_path / "run.json").read_text())["parameters"]
    assert_same_table(found.modules, (tmp_path / "modules.tsv").read_text())


def test_every_option_of_the_command_is_a_keyword():
    flags = {
        flag.replace("-", "_")
        for flag in re.findall(r"^ +(?:-\w, )?--([\w-]+)", command("cluster", "-h"), re.MULTILINE)
    }
    elsewhere = {"output", "similarity", "threads", "seed", "quiet", "verbose", "help"}
    assert flags - elsewhere == _options.Clustering.__optional_keys__ - {"search_folder"}


def test_a_query_takes_any_form_of_list_and_names_what_it_lacks(result, tmp_path):
    genes = ["MZP1", "MZP2", "MZP3"]
    table = pd.DataFrame({"change": [1.5, 2, None], "gene": genes})
    table.to_csv(tmp_path / "hits.csv", index=False)
    for form in ("mzp1, mzp2 mzp3", set(genes), pd.Series([*genes, None]), table, table.set_index("gene")):
        pd.testing.assert_frame_equal(result.query(form), result.query(tmp_path / "hits.csv"))
    with pytest.warns(asmodel.AsmodelWarning, match="NOBODY"):
        assert result.query([*genes, "NOBODY"]).hits[0] == " ".join(genes)


def test_a_protein_is_drawn_with_its_complex(result, tmp_path):
    result.draw(protein="MZP1").save(tmp_path / "figure.svg")
    assert {"MZP1", "MZP2"} <= {
        text.strip() for text in ElementTree.parse(tmp_path / "figure.svg").getroot().itertext()
    }
    with pytest.raises(ValueError, match="C9999"):
        result.draw("C9999")


def test_score_matches_and_enrich_are_the_commands(result, folder):
    listed = folder / "alpha.complexes.txt"
    sets = [line.split("\t") for line in listed.read_text().splitlines()]
    known = {cells[0]: cells[2:] for cells in (line.split("\t") for line in REFERENCE.read_text().splitlines())}
    scoring = ["score", listed, "--network", ALPHA, "--reference", REFERENCE]
    expected = json.loads(command(*scoring, "--json"))
    assert asmodel.score(listed, REFERENCE, ALPHA) == expected
    for clusters in (sets, dict(enumerate(sets)), result.complexes, result.members):
        assert asmodel.score(clusters, known, {"alpha": edges(ALPHA)})["f"] == expected["f"] > 0.5
    assert_same_table(asmodel.matches(sets, known, ALPHA), command(*scoring, "--matches"))
    terms = asmodel.enrich(sets, ANNOTATIONS, ALPHA, ontology=ONTOLOGY, top=2)
    assert_same_table(terms, command("enrich", listed, "--network", ALPHA, *GO, "--top", 2))
    assert set(asmodel.enrich(sets, known, ALPHA, max_q=0.01).term) <= set(known)


def test_a_comparison_is_the_commands(tmp_path):
    before = edges(ALPHA)
    after = before[~(before[0].str.startswith("MZP") & before[1].str.startswith("MZP"))]
    after.to_csv(tmp_path / "after.tsv", sep="\t", header=False, index=False)
    command("compare", ALPHA, tmp_path / "after.tsv", "-o", tmp_path / "command")
    found = asmodel.compare({"alpha": before, "after": after})
    for copy in (pickle.loads(pickle.dumps(found)), found):
        assert_same_table(copy.changes, (tmp_path / "command/changes.tsv").read_text())
        assert copy.draw("C1") == found.draw("c1")
        copy.write(tmp_path / "python")
        assert_same_files(tmp_path / "python", tmp_path / "command")


def test_one_species_is_read_from_a_biogrid_dump(tmp_path):
    titles = ["#BioGRID Interaction ID", "Experimental System", "Experimental System Type"]
    for title in ("BioGRID ID", "Official Symbol", "Organism ID"):
        titles += [f"{title} Interactor A", f"{title} Interactor B"]
    rows = [
        [1, "Two-hybrid", "physical", 1, 2, "RRP4", "RRP40", 559292, 559292],
        [2, "Synthetic Lethality", "genetic", 1, 3, "RRP4", "DIS3", 559292, 559292],
        [3, "Two-hybrid", "physical", 4, 5, "EXOSC2", "EXOSC3", 9606, 9606],
    ]
    dump = pd.DataFrame(rows, columns=titles)
    dump.to_csv(tmp_path / "dump.tab3.zip", sep="\t", index=False)
    for source in (tmp_path / "dump.tab3.zip", dump):
        assert asmodel.read_network(source, taxid=559292).to_numpy().tolist() == [["RRP4", "RRP40", 1.0]]
        with pytest.raises(ValueError, match="`taxid`"):
            asmodel.read_network(source)


def test_writing_spares_inputs_and_foreign_files(result, folder, tmp_path):
    (tmp_path / "complexes.tsv").write_text("mine")
    with pytest.raises(FileExistsError, match="complexes.tsv"):
        result.write(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    earlier = shutil.copytree(folder, tmp_path / "earlier")
    with pytest.raises(FileExistsError, match="is an input"):
        asmodel.cluster(ALPHA, reference=earlier / "alpha.complexes.txt").write(earlier)
