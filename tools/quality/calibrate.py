"""Checks the search's fitted constants by leaving one taxon out, and prints the tables of docs/quality.md."""

import argparse
import math
from collections.abc import Iterator, Sequence
from statistics import mean
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from tools.common import markdown_table
from tools.common.project import DATA, read_sets
from tools.quality import rows
from tools.quality.rows import Row, path_of
from tools.quality.search import EARLY, Constants, Search

# Each constant is tried at these multiples of its value.
FACTORS = (0.7, 1.4)
# The cut is tried at these distances, in its logarithm, from the one that keeps the lists' length.
SHIFTS = (-0.4, -0.2, 0.0, 0.2, 0.4)
MATCH = 0.25
# The parameters that were fitted to curated complexes, apart from the cut.
FITTED = (
    *EARLY,
    "affinity_exponent",
    "density_exponent",
    "evidence_exponent",
    "isolation_exponent",
    "external_pseudocount",
    "degree_exponent",
    "evenness_exponent",
    "size_exponent",
    "similarity_exponent",
    "similarity_pseudocount",
    "subtree_bonus",
    "triple_penalty",
    "threshold_slope",
    "hub_degree_ratio",
    "hub_adjacent_fraction",
    "hub_relative_affinity",
)

Table = Iterator[Sequence[object]]
Array = np.typing.NDArray[Any]


class Trial(NamedTuple):
    """Some constants, with each row's F over its peer's and the mean logarithm of the lists' lengths."""

    constants: Constants
    ratios: Array
    length: float


class Example(NamedTuple):
    """A complex and its best match, if any. It is testable if the reference has three and half of its members."""

    members: list[str]
    match: frozenset[str]
    is_testable: bool
    features: Array
    member_features: Array


class Check:
    def __init__(self) -> None:
        self.search, self.rows = Search(), rows.alone() + rows.partnered()
        self.defaults: Constants = self.search.ask(self.rows[0], {})["constants"]
        self.base = self.trial(self.defaults)

    def trial(self, constants: Constants) -> Trial:
        scores = [self.search.ask(row, constants)["score"] for row in self.rows]
        ratios = np.array([score["f"] / row.peer for score, row in zip(scores, self.rows, strict=True)])
        return Trial(constants, ratios, mean(math.log1p(score["predicted"]) for score in scores))

    def levelled(self, changes: Constants) -> Trial:
        """The defaults with `changes`, and with the cut moved to keep the lists' length, which would mask them."""
        trial = self.trial(self.defaults | changes)
        for _ in range(2):
            # A list shortens by about a third for each unit of the cut.
            trial = self.trial(
                trial.constants
                | {
                    "threshold_intercept": trial.constants["threshold_intercept"]
                    + 2.5 * (trial.length - self.base.length)
                }
            )
        return trial

    def constants(self) -> Table:
        """Without a taxon, every constant and then the cut is chosen again; the taxon is scored under that choice."""
        names = list(FITTED)
        names.sort(key=EARLY.__contains__)
        tried = {name: [self.levelled({name: self.defaults[name] * by}) for by in FACTORS] for name in names}
        left_out = np.zeros(len(self.rows))
        for taxon in sorted({row.taxon for row in self.rows}):
            others = np.array([row.taxon != taxon for row in self.rows])

            def best(trials: list[Trial], others: Array = others) -> Trial:
                return max(trials, key=lambda trial: trial.ratios[others].mean())

            chosen = self.levelled({name: best([self.base, *tried[name]]).constants[name] for name in names}).constants
            final = best(
                [
                    self.trial(chosen | {"threshold_intercept": chosen["threshold_intercept"] + shift})
                    for shift in SHIFTS
                ]
            )
            left_out[~others] = final.ratios[~others]
        alone = np.array([not row.partner for row in self.rows])
        yield "F / peer", "alone", "with the partner"
        yield "the defaults", self.base.ratios[alone].mean(), self.base.ratios[~alone].mean()
        yield "each taxon left out", left_out[alone].mean(), left_out[~alone].mean()
        worst = min((trial for trials in tried.values() for trial in trials), key=lambda trial: trial.ratios.mean())
        yield "the worst change of one constant", worst.ratios[alone].mean(), worst.ratios[~alone].mean()

    def list_examples(self, row: Row) -> Iterator[Example]:
        """Each complex of the row's species. Unit coefficients make the search return one feature at a time."""
        answers = [
            self.search.ask(row, {"confidence": unit, "support": unit}, listed=True) for unit in ([0, 1, 0], [0, 0, 1])
        ]
        names = answers[0]["names"]
        curated = [frozenset(line) & frozenset(names) for line in read_sets(DATA / row.reference)]
        known = frozenset().union(*curated)
        for versions in zip(*(answer["found"]["complexes"] for answer in answers), strict=True):
            members = [names[node] for node in versions[0]["members"]]
            if versions[0]["networks"][0] == 0:
                overlaps = {
                    len(own.intersection(members)) ** 2 / len(own) / len(members): own
                    for own in curated
                    if len(own) > 2
                }
                yield Example(
                    members,
                    overlaps[max(overlaps)] if max(overlaps) > MATCH else frozenset(),
                    len(known.intersection(members)) >= max(3, len(members) / 2),
                    log_odds([version["confidence"] for version in versions]),
                    log_odds([[member["support"] for member in version["subunits"]] for version in versions]).T,
                )

    def confidence(self) -> Table:
        """The logistic models are fitted without a taxon and applied to it."""
        complexes, subunits, counts = [], [], []
        for row in self.rows:
            pairs = {frozenset(line[:2]) for name in row.inputs.networks for line in read_sets(path_of(name))}
            for members, match, is_testable, features, member_features in self.list_examples(row):
                complexes.append((row.taxon, features, bool(match), is_testable))
                for name, values in zip(members, member_features, strict=True) if match and is_testable else ():
                    subunits.append((row.taxon, values, name in match, True))
                    counts.append(sum(frozenset((name, other)) in pairs for other in members))
        predicted, matched = cross_validate("confidence", complexes)
        yield "", "complexes", "mean `confidence`", "fraction that match"
        for number, fifth in enumerate(np.array_split(np.argsort(predicted), 5), 1):
            yield f"fifth {number}", len(fifth), predicted[fifth].mean(), matched[fifth].mean()
        support, curated = cross_validate("support", subunits)
        print(f"area under the ROC curve for {len(curated)} members: `support` {roc_auc_score(curated, support):.3f},")
        print(f"inside interactions {roc_auc_score(curated, counts):.3f}\n")


def log_odds(chances: object) -> Array:
    bounded = np.clip(np.array(chances), 1e-12, 1 - 1e-12)
    return np.asarray(np.log(bounded / (1 - bounded)))


def cross_validate(name: str, cases: list[tuple[str, Array, bool, bool]]) -> tuple[Array, Array]:
    """Each testable case's probability by a fit to the other taxa, and its outcome. Prints the fit to all taxa.

    The features are weighted on all cases, so that the order also holds for proteins that no curator knows. The
    intercept and the scale are then fitted to the testable cases.
    """
    taxa, features, outcomes, is_testable = (np.array(column) for column in zip(*cases, strict=True))

    def fit_coefficients(is_training: Array) -> Array:
        weights = LogisticRegression(C=100).fit(features[is_training], outcomes[is_training]).coef_[0]
        selected = is_training & is_testable
        scale = LogisticRegression(C=100).fit((features @ weights)[selected, None], outcomes[selected])
        return np.asarray(np.r_[scale.intercept_, scale.coef_[0] * weights])

    probabilities = np.zeros(len(cases))
    for taxon in set(taxa):
        intercept, *weights = fit_coefficients(taxa != taxon)
        probabilities[taxa == taxon] = 1 / (1 + np.exp(-intercept - features[taxa == taxon] @ weights))
    print(f"{name}, fitted to all taxa: {fit_coefficients(np.full(len(cases), True)).round(2)}")
    return probabilities[is_testable], outcomes[is_testable]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=("confidence", "constants"), default=("confidence", "constants"))
    names, check = parser.parse_args().only, Check()
    for name in names:
        titles, *lines = getattr(check, name)()
        print(f"{name}\n\n{markdown_table.table(titles, lines, '.3f')}\n", flush=True)


if __name__ == "__main__":
    main()
