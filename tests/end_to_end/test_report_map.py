"""What the report shows of a species' map: its screens, hierarchy, members and news. The run's tables are the truth."""

import pytest
from pages import drawn, listed, shown
from runs import read_table

from tools.common.project import ANNOTATIONS, DATA, ONTOLOGY, REFERENCES, asmodel, read_sets

SCREENS = ["yeast-collins", "yeast-dip"]


@pytest.fixture(scope="module")
def yeast(tmp_path_factory):
    folder = tmp_path_factory.mktemp("yeast")
    standards = ["--reference", DATA / REFERENCES["yeast"], "--annotations", DATA / ANNOTATIONS["yeast"]]
    networks = [DATA / f"{name}.tsv" for name in SCREENS]
    asmodel("cluster", *networks, *standards, "--ontology", DATA / ONTOLOGY, "-k", 100, "-o", folder)
    return folder


def interactions(screen):
    return {frozenset(row[:2]) for row in read_sets(DATA / f"{screen}.tsv") if row[0] != row[1]}


def cells(page, selector):
    rows = "[...document.querySelectorAll(arguments[0])].map((row) => [...row.cells].map((cell) => cell.textContent))"
    return page.evaluate(rows, f"{selector} tbody tr")


def test_screens_share_one_figure_that_shows_who_saw_what(page, yeast):
    edges = {screen: interactions(screen) for screen in SCREENS}
    row = next(row for row in read_table(yeast / "complexes.tsv") if 8 <= int(row["size"]) <= 20)
    members = row["proteins"].split()
    page.open(yeast / "report.html", f"#{row['complex']}")
    assert page.texts("#totals dd")[0] == f"{len({name for all in edges.values() for pair in all for name in pair}):,}"
    assert sorted(drawn(page)) == sorted(members)
    assert sorted(page.texts("#figure [data-protein] text")) == sorted(row["symbols"].split()) != sorted(members)
    for place, screen in enumerate(SCREENS):
        strands = page.texts(f"#figure .links[data-screen='{place}'] path")
        assert len(strands) == sum(pair <= set(members) for pair in edges[screen]) > 0
        assert screen in page.texts("#figure .legend text")


def test_a_part_stands_under_its_whole(page, yeast):
    parents = {row["complex"]: row["parent"] for row in read_table(yeast / "complexes.tsv")}
    page.open(yeast / "report.html")
    rows = listed(page)
    part = next(name for name in rows if parents[name])
    assert rows[rows.index(part) - 1] == parents[part]
    assert page.texts(f"tr[data-cluster={part}] .part")
    page.click(f"tr[data-cluster={part}]")
    shown(page, part)
    page.click(f"#evidence a[href='#{parents[part]}']")
    shown(page, parents[part])
    assert page.texts(f"#evidence a[href='#{part}']")


def test_members_have_their_role_support_and_observers(page, yeast):
    members = read_table(yeast / "members.tsv")
    name = next(row["complex"] for row in members if row["role"] == "attachment")
    members = {row["protein"]: row for row in members if row["complex"] == name}
    confidence = next(row["confidence"] for row in read_table(yeast / "complexes.tsv") if row["complex"] == name)
    page.open(yeast / "report.html", f"#{name}")
    assert float(page.text("#facts").split("confidence ")[1][:4]) == pytest.approx(float(confidence), abs=0.006)
    table = {row[0].split()[-1]: row[1:] for row in cells(page, "#members")}
    assert set(table) == set(members)
    for protein, (role, support, seen_by) in table.items():
        assert (role, seen_by) == (members[protein]["role"], members[protein]["seen_by"].replace("+", ""))
        assert float(support) == pytest.approx(float(members[protein]["support"]), abs=0.006)
    dashed = page.texts("#figure [data-protein]:has([stroke-dasharray]) title")
    assert set(dashed) == {protein for protein in drawn(page) if members[protein]["role"] == "attachment"}


def test_what_is_new_is_listed(page, yeast):
    statuses = {row["complex"]: row["status"] for row in read_table(yeast / "complexes.tsv")}
    page.open(yeast / "report.html")
    for status in ("known", "extended", "novel"):
        expected = [name for name in statuses if statuses[name] == status]
        assert [row[0].split()[0] for row in cells(page, f"#{status}")] == expected != []
    members = read_table(yeast / "members.tsv")
    candidates = [row for row in members if row["curated"] == "nowhere" and statuses[row["complex"]] == "extended"]
    for card, rows in {"#candidates": candidates, "#predicted": read_table(yeast / "predictions.tsv")}.items():
        assert sorted(row[0].split()[-1] for row in cells(page, card)) == sorted(row["protein"] for row in rows) != []


def test_a_run_without_complexes_says_why(page, tmp_path):
    (tmp_path / "net.tsv").write_text("".join(f"bait\tprey{number}\n" for number in range(40)))
    asmodel("cluster", tmp_path / "net.tsv", "-o", tmp_path)
    page.open(tmp_path / "report.html")
    assert "no complex was found, because" in page.find("#warnings").text
    page.click("#tab-complex")
    assert "no complex was found, because" in page.text("#nothing")


def test_a_candidate_opens_its_own_complex_and_is_marked(page, yeast):
    members = read_table(yeast / "members.tsv")
    page.open(yeast / "report.html")
    page.click("#candidates .unfold")
    rows = [(row[0].split()[-1], row[2].split()[0]) for row in cells(page, "#candidates")]
    first_complexes = {row["protein"]: row["complex"] for row in reversed(members)}
    # A candidate that is also in an earlier complex, if there is one.
    index = max(range(len(rows)), key=lambda index: first_complexes[rows[index][0]] != rows[index][1])
    page.click(f"#candidates tbody tr:nth-child({index + 1}) .protein")
    shown(page, rows[index][1])
    page.until(lambda: page.texts("#figure .hit title") == [rows[index][0]])
    assert "Candidate subunit" in page.texts("#figure .legend text")
    assert page.text("#verdict").startswith("Extended")
    assert {"support", "core", "attachment"} <= set(page.texts(".definitions dt"))


def test_on_a_phone_a_member_takes_one_line(page, yeast):
    page.open(yeast / "report.html", "#C1", 390)
    heights = page.evaluate("[...document.querySelectorAll('#members tbody tr')].map((row) => row.offsetHeight)")
    assert 0 < max(heights) < 40
