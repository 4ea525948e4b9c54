"""Turns the results of paper.py into tables, plots and a verdict on each of the paper's claims."""

from collections.abc import Iterator, Sequence
from itertools import product
from operator import attrgetter
from pathlib import Path
from statistics import mean, stdev
from string import Template
from typing import NamedTuple

import matplotlib
from matplotlib.figure import Figure

from tools.common.markdown_table import table

# The NMI of each pair, by method and noise level.
Noise = dict[str, dict[float, list[float]]]

# Each method's name, colour (Okabe & Ito) and line.
METHODS = {
    "asmodel": ("ASModel", "#0072B2", "-"),
    "asmodel-cross": ("ASModel, other species", "#0072B2", "--"),
    "walk": ("plain walk", "#E69F00", "-"),
    "walk-cross": ("plain walk, other species", "#E69F00", "--"),
    "ncut": ("NCut", "#009E73", "-"),
    "mcl": ("MCL", "#D55E00", "-"),
    "rmcl": ("RMCL", "#CC79A7", "-"),
    "complexes": ("second stage", "#000000", "-"),
    "complexes-cross": ("second stage, other species", "#000000", "--"),
}
MEASURES = {"f": "F", "matched": "matched", "terms": "GO terms", "strength": "GO curve"}
BASELINES = ("ncut", "mcl", "rmcl")
DIP, BIOGRID, HPRD, PIPS = NETWORKS = ("yeast-dip", "yeast-biogrid-2011", "human-hprd", "human-pips")
# The clusters over which an enrichment curve is averaged, and those that are drawn.
AVERAGED, DRAWN = 200, 400
# Within this share of its rival, a method counts as level with it.
LEVEL = 0.03


class Result(NamedTuple):
    """One method's clustering of one network."""

    network: str
    method: str
    setting: str
    clusters: int
    covered: int
    matched: int
    f: float
    terms: int
    # Each cluster's -log10 of its best p-value, descending.
    curve: list[float]

    @property
    def strength(self) -> float:
        return sum(self.curve[:AVERAGED]) / AVERAGED

    def show(self, measure: str) -> str:
        return format(getattr(self, measure), {"f": ".3f", "strength": ".1f"}.get(measure, ","))


class Grid(NamedTuple):
    """The values tried, as `asmodel sweep` takes them."""

    k: str
    inflation: str


class Claim(NamedTuple):
    """That `method` beats the best of `rivals` on each of `networks`, or at least is level with it."""

    text: str
    figure: str
    networks: Sequence[str]
    measures: Sequence[str]
    method: str = "asmodel"
    rivals: Sequence[str] = BASELINES
    level_is_enough: bool = False


class Comparison(NamedTuple):
    """One test of a claim."""

    network: str
    measure: str
    method: str
    rival: str
    outcome: str


COMPLEXES, GO, CROSS = ("f", "matched"), ("terms", "strength"), "asmodel-cross"
NOISE_CLAIM = Claim("Under heavy noise, ASModel beats the plain walk and NCut", "2", [], [], rivals=["walk", "ncut"])
HEAVY_NOISE = (0.5, 0.6)
CLAIMS = [
    Claim("It predicts complexes best on two yeast networks", "3", [DIP, BIOGRID], COMPLEXES),
    Claim("Its yeast clusters are the most enriched", "4, 5", [DIP, BIOGRID], GO),
    Claim("It is level with the best at complexes on HPRD", "6", [HPRD], COMPLEXES, level_is_enough=True),
    Claim("It predicts complexes best on PIPs", "6", [PIPS], COMPLEXES),
    Claim("Its human clusters are the most enriched", "7, 8", [HPRD, PIPS], GO),
    Claim("Joined with human, it still has the best F on DIP", "9", [DIP], ["f"], CROSS),
    Claim("Across species, its clusters are still the most enriched", "10, 11", [DIP, HPRD], GO, CROSS),
    Claim("A partner of the same species is better for complexes", "9", [DIP, HPRD], COMPLEXES, rivals=[CROSS]),
    Claim("A partner of the same species is better for enrichment", "10, 11", [DIP, HPRD], GO, rivals=[CROSS]),
]


def outcome(ours: float, theirs: float) -> str:
    if abs(ours - theirs) <= LEVEL * theirs:
        return "level"
    return "ahead" if ours > theirs else "behind"


def verdict(outcomes: Sequence[str], level_is_enough: bool = False) -> str:
    borne_out = [found == "ahead" or (found == "level" and level_is_enough) for found in outcomes]
    return "holds" if all(borne_out) else "holds in part" if any(borne_out) else "does not hold"


def name(method: str) -> str:
    return METHODS[method][0]


def noise_comparisons(noise: Noise) -> Iterator[Comparison]:
    for level, rival in product(HEAVY_NOISE, NOISE_CLAIM.rivals):
        ours, theirs = (mean(noise[method][level]) for method in (NOISE_CLAIM.method, rival))
        sides = f"{name(NOISE_CLAIM.method)}: {ours:.3f}", f"{name(rival)}: {theirs:.3f}"
        yield Comparison(f"noise {level}", "NMI", *sides, outcome(ours, theirs))


def comparisons(claim: Claim, results: list[Result]) -> Iterator[Comparison]:
    by_key = {(result.network, result.method): result for result in results}
    for network, measure in product(claim.networks, claim.measures):
        value = attrgetter(measure)
        subject, rival = by_key[network, claim.method], max((by_key[network, r] for r in claim.rivals), key=value)
        ours, theirs = (f"{name(side.method)}: {side.show(measure)}" for side in (subject, rival))
        yield Comparison(network, MEASURES[measure], ours, theirs, outcome(value(subject), value(rival)))


def claim_tables(noise: Noise, results: list[Result]) -> dict[str, str]:
    """The verdict on each claim, and the comparisons behind them."""
    tested = [(NOISE_CLAIM, list(noise_comparisons(noise)))]
    tested += [(claim, list(comparisons(claim, results))) for claim in CLAIMS]
    verdicts: list[list[object]] = []
    evidence: list[list[object]] = []
    for number, (claim, tests) in enumerate(tested, 1):
        outcomes = [test.outcome for test in tests]
        tally = ", ".join(f"{outcomes.count(word)} {word}" for word in sorted(set(outcomes)))
        verdicts.append([number, claim.text, claim.figure, f"**{verdict(outcomes, claim.level_is_enough)}**", tally])
        evidence += [[number, *test] for test in tests]
    return {
        "verdicts": table(["", "the paper's claim", "its figure", "here", "comparisons"], verdicts),
        "evidence": table(["claim", "network", "measure", "method", "best rival", "outcome"], evidence),
    }


def noise_table(noise: Noise) -> str:
    def row(level: float) -> list[object]:
        return [level, *(f"{mean(by[level]):.3f} ± {stdev(by[level]):.3f}" for by in noise.values())]

    return table(["noise", *map(name, noise)], map(row, noise["asmodel"]))


def of_network(results: list[Result], network: str) -> list[Result]:
    return [result for method in METHODS for result in results if result[:2] == (network, method)]


def network_table(results: list[Result], network: str) -> str:
    rows = (
        [name(r.method), r.setting, r.show("clusters"), r.show("covered"), *map(r.show, MEASURES)]
        for r in of_network(results, network)
    )
    return f"### {network}\n\n" + table(["method", "setting", "clusters", "proteins", *MEASURES.values()], rows)


def plot_noise(noise: Noise) -> Figure:
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    for method, by_level in noise.items():
        label, colour, _ = METHODS[method]
        means, spreads = ([summary(pairs) for pairs in by_level.values()] for summary in (mean, stdev))
        axes.errorbar(list(by_level), means, spreads, label=label, color=colour, capsize=3)
    axes.set(xlabel="share of interactions and links rewired", ylabel="NMI")
    axes.legend(frameon=False)
    return figure


def plot_networks(results: list[Result]) -> Figure:
    """A row for each network: F as bars, which also give the colours' key, and the enrichment curves."""
    figure = Figure(figsize=(10, 11), layout="constrained")
    for network, (bars, curves) in zip(NETWORKS, figure.subplots(len(NETWORKS), 2), strict=True):
        for result in of_network(results, network):
            label, colour, line = METHODS[result.method]
            fill = colour if line == "-" else "none"
            bar = bars.barh(label, result.f, facecolor=fill, edgecolor=colour, linestyle=line)
            bars.bar_label(bar, fmt="%.3f", padding=3)
            curve = result.curve[:DRAWN]
            curves.plot(range(1, len(curve) + 1), curve, color=colour, linestyle=line, linewidth=1.2)
        bars.invert_yaxis()
        bars.set(title=f"{network}: complexes", xlabel="F", xmargin=0.12)
        curves.set(title=f"{network}: GO", xlabel="clusters, best first", ylabel="-log10 p", yscale="log")
        curves.set_ylim(bottom=1)
    return figure


def write(noise: Noise, results: list[Result], grid: Grid, docs: Path) -> None:
    (docs / "images").mkdir(parents=True, exist_ok=True)
    # A fixed salt and no date make the same results give the same files.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "asmodel"})
    matplotlib.rcParams.update({"axes.spines.top": False, "axes.spines.right": False})
    for stem, figure in [("noise", plot_noise(noise)), ("networks", plot_networks(results))]:
        figure.savefig(docs / f"images/paper-{stem}.svg", metadata={"Date": None})
    page = Template(Path(__file__).with_name("paper_template.md").read_text()).substitute(
        claim_tables(noise, results) | grid._asdict(),
        margin=f"{LEVEL:.0%}",
        averaged=AVERAGED,
        pairs=len(noise["asmodel"][HEAVY_NOISE[0]]),
        noise=noise_table(noise),
        networks="\n\n".join(network_table(results, network) for network in NETWORKS),
    )
    (docs / "paper.md").write_text(page)
