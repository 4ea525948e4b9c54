"""The report's table, figures, history, keyboard and printing."""

import io
import re
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread
from pages import drawn, highlighted, listed, shown
from runs import MARKUP, MARKUP_COMPLEX, MARKUP_NETWORK, cluster_markup, read_table
from selenium.webdriver import ActionChains, Keys

from tools.common.project import asmodel
from tools.manual.picture import FIXTURES

LONG_NAME = "positive regulation of the assembly of a very long and rather unlikely complex by nothing (4 of 14)"


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """One module of 400 proteins, a ring on which one clique has a long name."""
    folder, names = tmp_path_factory.mktemp("large"), [f"P{number:03}" for number in range(400)]
    edges = [*combinations(names[:8], 2), *((name, names[at - 1]) for at, name in enumerate(names))]
    (folder / "net.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in edges))
    (folder / "known.gmt").write_text("\t".join([LONG_NAME, "na", *names[:8]]) + "\n")
    asmodel("cluster", folder / "net.tsv", "--reference", folder / "known.gmt", "-k", 1, "-o", folder)
    return folder


def test_the_table_sorts_and_filters(page, run):
    complexes = {row["complex"]: row for row in read_table(run / "complexes.tsv")}
    page.open(run / "report.html")
    assert sorted(listed(page)) == sorted(complexes)
    for descending in (True, False):
        page.click("#sort-size")
        sizes = [int(complexes[name]["size"]) for name in listed(page)]
        assert sizes == sorted(sizes, reverse=descending)
    page.find("#network").send_keys("beta")
    page.paste("#least-size", "5")
    page.click("#only-conserved")
    passing = (r for r in complexes.values() if r["network"] == "beta" and int(r["size"]) >= 5 and r["conserved"])
    assert set(listed(page)) == {row["complex"] for row in passing} != set()


def test_a_selected_cluster_is_drawn_saved_and_linked(page, run):
    conserved = next(row for row in read_table(run / "conserved.tsv") if row["conserved"] == "S2")
    members = f"{conserved['proteins_a']} {conserved['proteins_b']}".split(" ")
    page.open(run / "report.html")
    page.click("#tab-conserved")
    page.click("tr[data-cluster=S2]")
    shown(page, "S2")
    assert drawn(page) == members
    assert page.texts("#figure .observed path") and page.texts("#figure .homology path")
    assert page.download("#save") == asmodel("export", run, "--cluster", "S2", "--format", "svg")
    page.open(run / "report.html", "#" + page.driver.current_url.split("#")[1])
    assert drawn(page) == members


@pytest.mark.parametrize("control", ["tr[data-cluster=C5]", "#tab-module", "#figure .nodes g", "nav [href='#methods']"])
def test_back_forward_and_reload_keep_the_cluster(page, run, control):
    def view():
        cluster = page.driver.current_url.split("#")[1]
        shown(page, cluster)
        return cluster, page.find("#search").get_property("value"), listed(page)

    page.open(run / "report.html")
    before = view()
    page.click(control)
    after = view()
    assert (after == before) == control.startswith("nav")
    for move, expected in [(page.driver.back, before), (page.driver.forward, after), (page.driver.refresh, after)]:
        move()
        assert view() == expected


def test_an_unknown_cluster_in_the_address_is_told(page, run):
    page.open(run / "report.html", "#C99999")
    assert page.find("#notice").is_displayed() and "C99999" in page.text("#notice")
    page.click("tr[data-cluster=C2]")
    assert not page.find("#notice").is_displayed()


def test_a_searched_protein_is_in_a_drawing_that_had_no_room_for_it(page, large):
    page.open(large / "report.html", "#M1")
    hidden = next(name for name in (f"P{number:03}" for number in range(8, 400)) if name not in drawn(page))
    links = len(page.texts("#figure .links path"))
    page.paste("#search", hidden)
    assert highlighted(page) == [hidden]
    assert len(page.texts("#figure .links path")) > links
    for figure in (page.download("#save"), asmodel("export", large, "--protein", hidden, "--format", "svg")):
        assert hidden in ElementTree.fromstring(figure).itertext()


def test_all_members_can_be_opened_and_are_printed(page, large):
    page.open(large / "report.html", "#M1")
    printed = subprocess.run(["pdftotext", "-", "-"], input=page.pdf(), capture_output=True, check=True).stdout.decode()
    assert all(f"P{number:03}" in printed for number in range(400))
    last = page.find("#evidence [data-protein='399']")
    assert not last.is_displayed()
    page.click("#evidence .unfold")
    assert last.is_displayed()
    page.click("#evidence .unfold")
    assert not last.is_displayed()


def test_a_saved_figure_has_its_whole_title_and_renders_in_librsvg(page, large, tmp_path):
    page.open(large / "report.html", "#C1")
    figure = page.download("#save")
    assert " ".join(line.text for line in ElementTree.fromstring(figure).find(".//*[@class='title']")).endswith(
        LONG_NAME
    )
    subprocess.run(["rsvg-convert", "-o", tmp_path / "figure.png"], input=figure.encode(), check=True)
    darkness = 1 - imread(tmp_path / "figure.png")[..., :3].min(axis=2)
    # Nothing reaches the edges, and the title's second line, the drawing and the legend all have ink.
    assert darkness[:, [0, -1]].max() == darkness[[0, -1]].max() == 0
    assert min(band.max() for band in (darkness[40:52], darkness[120:-60], darkness[-35:])) > 0.5


def test_the_legend_explains_white_proteins(page, run):
    conserved = next(row for row in read_table(run / "complexes.tsv") if row["conserved"])
    page.open(run / "report.html", f"#{conserved['complex']}")
    assert page.texts("#figure .nodes rect[fill='#fff']")
    assert "Homologue, not a member" in page.texts("#figure .legend text")


def test_the_keyboard_reaches_save_quickly_and_shows_where_it_is(page, run):
    def presses_to_save(*first):
        ActionChains(page.driver).send_keys(*first).perform()
        for count in range(30):
            if page.evaluate("document.activeElement.id") == "save":
                return count
            ActionChains(page.driver).send_keys(Keys.TAB).perform()
        pytest.fail("Save SVG is out of reach")

    page.open(run / "report.html")
    page.click("#search")
    presses_to_save(Keys.TAB)
    ring = "((style) => [style.outlineStyle, style.outlineOffset, style.outlineColor == style.backgroundColor])"
    assert page.evaluate(f"{ring}(getComputedStyle(document.activeElement))") == ["solid", "2px", False]
    page.evaluate("document.querySelector('#rows a').focus()")
    assert presses_to_save(Keys.DOWN, Keys.DOWN, Keys.ENTER) <= 3
    shown(page, listed(page)[2])


def test_plots_summary_and_methods_are_there(page, run):
    page.open(run / "report.html")
    assert len(page.texts("#plots svg")) == 6
    assert "NaN" not in page.find("#plots").get_property("innerHTML")
    assert ElementTree.fromstring(page.download("#plots button")).tag.endswith("}svg")
    for heading in ("Networks", "Scores against known complexes", "Match rates", "Files"):
        assert heading in page.texts("#summary h3")
    for part in (asmodel("--version").strip(), "k = ", "10.1186/1752-0509-8-S1-S9"):
        assert part in page.text("#methods-text")


@pytest.mark.parametrize("width", [360, 800, 1200])
def test_the_page_never_scrolls_sideways(page, run, width):
    for fragment in ("#M1", "#C1"):
        page.open(run / "report.html", fragment, width)
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_on_a_phone_a_wide_figure_opens_on_the_members_and_can_be_fitted(page, run):
    second = (row for row in read_table(run / "complexes.tsv") if row["network"] == "beta" and row["conserved"])
    largest = max(second, key=lambda row: int(row["size"]))
    page.open(run / "report.html", f"#{largest['complex']}", 360)
    box = page.find("#figure")
    assert box.get_property("scrollLeft") > 0
    page.click("#zoom")
    page.click(f"#evidence a[href='#{largest['conserved'].split()[0]}']")
    shown(page, largest["conserved"].split()[0])
    assert box.get_property("scrollWidth") == box.get_property("clientWidth")


@pytest.mark.parametrize("options", [("-k", 1), ("--method", "mcl"), ("--method", "ncut")])
def test_the_smallest_run_has_a_report(page, tmp_path, options):
    (tmp_path / "net.tsv").write_text("a\tb\n")
    asmodel("cluster", tmp_path / "net.tsv", *options, "-o", tmp_path)
    page.open(tmp_path / "report.html")
    assert "a" in drawn(page)
    assert "NaN" not in page.find("#plots").get_property("innerHTML")


def test_markup_in_names_stays_text(page, tmp_path):
    page.open(tmp_path / "report.html", f"#{cluster_markup(tmp_path)}")
    assert page.text("#title") == MARKUP_NETWORK
    assert page.text("#cluster-title").endswith(MARKUP_COMPLEX)
    assert set(MARKUP) <= set(drawn(page))
    assert MARKUP_NETWORK in page.text("#methods-text")
    page.paste("#search", MARKUP[0])
    assert page.until(lambda: page.text("#evidence mark")) == MARKUP[0]
    page.paste("#search", f"{MARKUP[2]} <b>nobody")
    assert page.text("#unknown").endswith("<b>nobody")
    assert page.texts("main img, main b, main i, main script") == []


def test_a_figure_is_saved_as_png(page, run):
    page.open(run / "report.html", "#C1")
    figure = ElementTree.fromstring(page.download("#save"))
    pixels = imread(io.BytesIO(page.download_bytes("#save-png", "png")))
    assert pixels.shape[:2] == (3 * int(figure.get("height")), 3 * int(figure.get("width")))
    assert pixels[..., :3].min() < 0.3 and pixels[0, 0].min() == 1


def test_no_legend_covers_a_curve(page, run):
    page.open(run / "report.html")
    edges = "[...document.querySelectorAll(`[aria-label=Confidence] ${arguments[0]}`)].map((e) => e.getBBox())"
    curves = page.evaluate(f"{edges}.map((box) => box.y + box.height)", "path[fill=none]")
    keys = page.evaluate(f"{edges}.map((box) => box.y)", "text[text-anchor=start]")
    assert len(keys) == 2 and min(keys) > max(curves)


def test_the_suggested_cut_gives_the_stated_f(page, tmp_path):
    def cluster(cut):
        inputs = [FIXTURES / "alpha.tsv", "--reference", tmp_path / "known.txt"]
        asmodel("cluster", *inputs, "--cut", cut, "-k", 10, "-o", tmp_path / "out")
        page.open(tmp_path / "out/report.html")

    # A reference that has only the ten best complexes is best served by a short list.
    asmodel("cluster", FIXTURES / "alpha.tsv", "-k", 10, "-o", tmp_path / "all")
    (tmp_path / "known.txt").write_text("".join((tmp_path / "all/alpha.complexes.txt").open().readlines()[:10]))
    cluster(0.01)
    cut, count, f = re.search(r"--cut (\S+) suits.* keeps (\d+) .* F of ([\d.]+),", page.text("#plots p")).groups()
    cluster(cut)
    assert len(read_table(tmp_path / "out/complexes.tsv")) == int(count)
    assert f"has the best F against this reference: {f}" in page.text("#plots p") and f in page.texts("#summary td")


def test_a_link_far_down_the_list_draws_only_the_rows_around_it(page, tmp_path):
    cliques = (combinations(range(start, start + 4), 2) for start in range(0, 3200, 4))
    (tmp_path / "net.tsv").write_text("".join(f"P{a}\tP{b}\n" for pairs in cliques for a, b in pairs))
    asmodel("cluster", tmp_path / "net.tsv", "-o", tmp_path)
    page.open(tmp_path / "report.html", "#M700")
    assert listed(page) == [f"M{number}" for number in range(600, 800)]
    assert page.text("#rows [aria-current=true] td:first-child") == "M700"
    page.click("#earlier")
    assert listed(page)[0] == "M400"
