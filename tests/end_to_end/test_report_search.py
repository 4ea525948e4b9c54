"""The report's search box, and its answer to a list."""

import csv
from itertools import combinations, pairwise

import pytest
from pages import highlighted, listed, shown
from runs import read_table

from tools.common.project import asmodel, read_sets

EXOSOME = ["EXOSC2", "EXOSC3", "EXOSC4", "EXOSC5", "EXOSC6", "DIS3"]
CLIQUES = {
    "exosome (RNase complex)": EXOSOME,
    "NF-kappaB complex": ["RELA", "RELB", "NFKB1", "NFKB2", "NFKBIA", "NFKBIB"],
    "nuclear pore": ["NUP107", "NUP133", "NUP160", "NUP85", "NUP43", "NUP37"],
    "proteasome": ["PSMA1", "PSMA2", "PSMA3", "PSMA4", "PSMA5", "PSMA6"],
}


@pytest.fixture(scope="module")
def human(tmp_path_factory):
    """Four complexes. REL and the gene C3 are in none, but on a long chain."""
    folder = tmp_path_factory.mktemp("human")
    chain = ["REL", "C3", *(f"X{number}" for number in range(60))]
    edges = [pair for members in CLIQUES.values() for pair in combinations(members, 2)]
    edges += pairwise(chain)
    (folder / "net.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in edges))
    (folder / "ids.tsv").write_text("".join(f"{name}\tP{11111 * (1 + at)}\n" for at, name in enumerate(EXOSOME)))
    (folder / "known.gmt").write_text("".join("\t".join([name, "na", *all]) + "\n" for name, all in CLIQUES.items()))
    asmodel(
        "cluster", folder / "net.tsv", "--id-map", folder / "ids.tsv", "--reference", folder / "known.gmt", "-o", folder
    )
    return folder


def holding(folder, *names):
    rows = read_table(folder / "complexes.tsv")
    return {row["complex"] for row in rows if set(names) & set(row["proteins"].split(" "))}


def test_a_protein_a_name_and_a_term_are_found(page, run):
    complexes = read_table(run / "complexes.tsv")
    terms = [row for name in ("alpha", "beta") for row in read_table(run / f"{name}.complexes.go.tsv")]
    protein = complexes[3]["proteins"].split(" ")[0]
    page.open(run / "report.html")
    page.paste("#search", protein.lower())
    assert set(listed(page)) == holding(run, protein)
    assert highlighted(page) == [protein]
    named = next(row for row in complexes[5:] if row["name"])
    page.paste("#search", named["name"])
    assert named["complex"] in listed(page)
    page.paste("#search", terms[0]["term"])
    enriched = (row for row in terms if row["term"] == terms[0]["term"] and int(row["count"]) > 1)
    assert set(listed(page)) == {row["cluster"] for row in enriched}


def test_an_alias_and_the_words_of_a_phrase_are_found(page, human):
    page.open(human / "report.html")
    page.paste("#search", "p33333")
    assert highlighted(page) == ["EXOSC4"]
    for phrase in ("exosome complex", '"Exosome complex"'):
        page.paste("#search", phrase)
        assert set(listed(page)) == holding(human, "EXOSC2")


@pytest.mark.parametrize("spell", ["{}, ".format, '"{}",'.format, "'{}' ".format, "{}\n".format])
def test_every_name_of_a_list_is_accounted_for(page, human, spell):
    page.open(human / "report.html")
    page.paste("#search", "".join(map(spell, ["EXOSC2", "PSMA1", "EXOSX3", "BRAC1", "NUP10", "REL"])))
    assert set(listed(page)) == holding(human, "EXOSC2", "PSMA1")
    assert page.text("#unknown").endswith(": EXOSX3, BRAC1, NUP10")
    assert "REL" in page.text("#alone")


def test_a_list_gets_the_answer_of_query(page, run):
    sets = [*read_sets(run / "alpha.complexes.txt")[:6], *read_sets(run / "beta.complexes.txt")[:2]]
    names = ",".join(name for count, members in enumerate(sets, 1) for name in members[:count])
    answer = list(csv.DictReader(asmodel("query", run, names).splitlines(), delimiter="\t"))
    page.open(run / "report.html")
    page.paste("#search", names)
    q_values = dict(zip(listed(page), map(float, page.texts("#rows tbody td:last-child")), strict=True))
    assert q_values == pytest.approx({row["complex"]: float(row["q_value"]) for row in answer}, rel=0.05, abs=0)
    leaders = [row["complex"] for row in answer if row["group"] == row["complex"]]
    assert page.texts("#rows tbody tr:not(:has(.part)) td:first-child") == leaders
    shown(page, answer[0]["complex"])


def test_typing_through_a_name_that_is_in_no_complex_ends_on_complexes(page, human):
    page.open(human / "report.html")
    page.find("#search").send_keys("REL")
    assert listed(page)[0].startswith("M")
    page.find("#search").send_keys("A")
    assert set(listed(page)) == holding(human, "RELA")


def test_a_gene_that_is_spelt_like_a_complex_is_found_too(page, human):
    page.open(human / "report.html")
    page.paste("#search", "C3")
    assert listed(page) == ["C3"]
    page.click("#alone a")
    assert highlighted(page) == ["C3"]


def test_no_match_leaves_no_drawing_and_a_filter_that_hides_one_says_so(page, human):
    page.open(human / "report.html")
    page.paste("#search", "RELA")
    highlighted(page)
    page.paste("#search", "zzzz")
    page.until(lambda: not page.texts("#figure svg, #evidence mark"))
    assert (listed(page), page.text("#nothing")) == ([], "Nothing matches.")
    page.paste("#least-size", "7")
    page.paste("#search", "RELA")
    assert listed(page) == [] and "hide 1 match" in page.text("#filtered")
    page.click("#clear-filters")
    assert highlighted(page) == ["RELA"]


def test_the_genome_case_has_a_small_report_that_finds_a_protein(page, genome):
    assert (genome / "report.html").stat().st_size < 10_000_000
    page.open(genome / "report.html")
    page.paste("#search", "EXOSC2")
    assert highlighted(page) == ["EXOSC2"]


@pytest.fixture(scope="module")
def similar_names(tmp_path_factory):
    """Each complex that a query means comes after one that only mentions it."""
    directory = tmp_path_factory.mktemp("names")
    names = {
        "TORC1 regulator": "MTORC",
        "proteasome-mediated anaphase-promoting complex": "ANAPC",
        "RNA polymerase II general transcription factor TFIIH": "GTF2H",
        "RNA polymerase III complex": "POLR3_",
        "origin recognition complex": "ORC",
        "proteasome complex": "PSMA",
        "RNA polymerase II, core complex": "POLR2_",
    }
    sizes = zip(names.items(), range(12, 5, -1), strict=True)
    sets = {name: [f"{stem}{number}" for number in range(size)] for (name, stem), size in sizes}
    edges = [pair for members in sets.values() for pair in combinations(members, 2)]
    edges += pairwise(f"X{number}" for number in range(60))
    (directory / "net.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in edges))
    (directory / "known.gmt").write_text("".join("\t".join([name, "na", *sets[name]]) + "\n" for name in sets))
    asmodel("cluster", directory / "net.tsv", "--reference", directory / "known.gmt", "-o", directory)
    return directory


def test_the_most_relevant_match_is_opened(page, similar_names):
    page.open(similar_names / "report.html")
    queries = {"ORC": "ORC1", "proteasome": "PSMA1", "RNA polymerase II": "POLR2_1", "26S proteasome": "PSMA1"}
    for query, member in queries.items():
        page.paste("#search", query)
        assert len(listed(page)) > 1 and {listed(page)[0]} == holding(similar_names, member), query
        assert not page.texts("#unknown")
