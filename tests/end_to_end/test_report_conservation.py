"""What the report shows of families and of a species without a network. The run's tables are the truth."""

import pytest
from pages import drawn, shown
from runs import read_table

from tools.common.project import asmodel
from tools.manual.picture import FIXTURES


@pytest.fixture(scope="module")
def three_species(tmp_path_factory):
    directory = tmp_path_factory.mktemp("species")
    similarities = ["--similarity", FIXTURES / "hits.m8", "--similarity", FIXTURES / "gamma-hits.m8"]
    proteome = ["--proteome", f"gamma={FIXTURES / 'gamma-proteome.txt'}"]
    asmodel("cluster", FIXTURES / "alpha.tsv", FIXTURES / "beta.tsv", *proteome, *similarities, "-o", directory)
    return directory


def test_the_matrix_has_the_states_of_the_table(page, three_species):
    rows = read_table(three_species / "conservation.tsv")
    page.open(three_species / "report.html")
    while page.find("#more-families").is_displayed():
        page.click("#more-families")
    assert page.texts("#matrix th")[1:] == ["alpha", "beta", "gamma"]
    assert [text.split()[1] for text in page.texts("#matrix .state")] == [row["state"] or "unknown" for row in rows]
    page.find("#family-pattern").send_keys("Absent")
    absent = [row for row in rows if row["state"] == "absent"]
    assert [text.split()[0] for text in page.texts("#matrix td:first-child")] == list(
        dict.fromkeys(row["family"] for row in absent)
    )[:25]
    page.click("#matrix button.absent")
    assert f"absent in {absent[0]['network']}" in page.text("#family-note")


def test_an_inferred_complex_names_its_sources_everywhere(page, three_species):
    row = next(
        row for row in read_table(three_species / "conservation.tsv") if row["network"] == "gamma" and row["complex"]
    )
    name = row["complex"]
    page.open(three_species / "report.html")
    page.paste("#family-search", row["proteins"].split()[0])
    page.click(f"#matrix a[href='#{name}']")
    shown(page, name)
    tag = page.text("#facts .borrowed")
    assert tag in {"inferred from alpha", "inferred from beta", "inferred from alpha and beta"}
    assert page.text(f"tr[data-cluster={name}] .borrowed") == tag
    assert all(text.startswith("inferred") for text in page.texts("#members td:last-child"))
    assert set(row["proteins"].split()) <= set(drawn(page))
    assert "Inferred member" in page.texts("#figure .legend text")
    assert "(inferred from " in asmodel("export", three_species, "--cluster", name, "--format", "svg").replace(
        "\n", " "
    )
    assert not page.texts("#evidence a[href^='#M']")


def test_a_protein_without_a_network_or_a_complex_is_known(page, three_species):
    members = {row["protein"] for row in read_table(three_species / "members.tsv")}
    protein = next(name for name in (FIXTURES / "gamma-proteome.txt").read_text().split() if name not in members)
    page.open(three_species / "report.html")
    page.paste("#search", protein)
    assert protein in page.text("#alone") and not page.texts("#unknown")
