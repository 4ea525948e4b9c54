"""What docs/quality.md promises, on the real networks and by the oracle's own score."""

import json
import sys
from collections import Counter
from pathlib import Path
from statistics import mean

import pytest
from runs import read_table

from tools.common.project import DATA, read_sets, run
from tools.quality import rows, transfer
from tools.quality.quality import cluster, listed, rewiring, scored
from tools.quality.rows import Inputs, path_of

CASES = dict(zip(rows.CASE_PEERS, rows.cases(), strict=True))
GENOME = CASES["genome", "human-biogrid-2019"]

# Subunits, as yeast ORFs and human symbols.
MACHINES = {
    "proteasome core": (
        "YGL011C YML092C YGR135W YOL038W YGR253C YMR314W YOR362C YJL001W YOR157C YER094C YER012W YPR103W YBL041W",
        "PSMA1 PSMA2 PSMA3 PSMA4 PSMA5 PSMA6 PSMA7 PSMB1 PSMB2 PSMB3 PSMB4 PSMB5 PSMB6 PSMB7",
    ),
    "proteasome base": (
        "YKL145W YDL007W YDR394W YOR259C YOR117W YGL048C YHR027C YIL075C",
        "PSMC1 PSMC2 PSMC3 PSMC4 PSMC5 PSMC6 PSMD1 PSMD2",
    ),
    "exosome": (
        "YHR069C YOL142W YGR195W YDL111C YCR035C YDR280W YGR095C YGR158C YNL232W YOL021C YOR001W",
        "EXOSC1 EXOSC2 EXOSC3 EXOSC4 EXOSC5 EXOSC6 EXOSC7 EXOSC8 EXOSC9 EXOSC10 DIS3",
    ),
    "RNA polymerase II": (
        "YDL140C YOR151C YIL021W YJL140W YBR154C YPR187W YDR404C YOR224C YGL070C YOR210W YOL005C YHR143W-A",
        "POLR2A POLR2B POLR2C POLR2D POLR2E POLR2F POLR2G POLR2H POLR2I POLR2J POLR2K POLR2L",
    ),
}


def ratio(chosen):
    return mean(scored(row)["f"] / row.peer for row in chosen)


@pytest.mark.parametrize("row", CASES.values(), ids=map("-".join, CASES))
def test_no_row_is_below_the_best_tuned_peer_or_repeats_itself(row):
    found, network = cluster(row.inputs) / f"{row.network}.complexes.txt", path_of(row.network)
    oracle = json.loads(
        run(sys.executable, "-m", "tools.reference.oracle", "score", found, DATA / row.reference, network)
    )
    assert oracle["f"] >= row.peer
    assert oracle["worst_redundancy"] <= 0.5
    assert scored(row)["f"] == pytest.approx(oracle["f"])


def test_the_means_are_above_the_best_tuned_peers():
    assert ratio(rows.cases()) >= 1.25
    assert ratio(rows.partnered()) >= 1.2
    assert ratio(rows.alone()) >= 1.04


@pytest.mark.parametrize("case", ["yeast", "cross", "weighted"])
def test_a_rewired_partner_changes_nothing_and_has_almost_no_complexes(case):
    inputs = next(row.inputs for (name, _), row in CASES.items() if name == case)
    first, partner = inputs.networks[0], rewiring(inputs.networks[1])
    both = inputs._replace(networks=(first, partner))
    assert listed(both, first) == listed(Inputs((first,)), first)
    assert len(listed(both, partner)) <= 3
    assert len(listed(Inputs((partner,)), partner)) <= 3


def test_rewiring_keeps_every_degree_and_few_interactions():
    real, rewired = read_sets(path_of("yeast-dip")), read_sets(Path(rewiring("yeast-dip")))
    assert Counter(name for row in real for name in row) == Counter(name for row in rewired for name in row)
    assert len(set(map(frozenset, real)) & set(map(frozenset, rewired))) < 0.05 * len(real)


def conserved_pairs(inputs):
    return [[pair.split("=") for pair in row["pairs"].split()] for row in read_table(cluster(inputs) / "conserved.tsv")]


@pytest.mark.parametrize("machine", MACHINES)
def test_machines_that_yeast_and_human_share_are_conserved(machine):
    yeast, human = (subunits.split() for subunits in MACHINES[machine])
    sets = conserved_pairs(CASES["cross", "yeast-dip"].inputs)
    assert max(sum(a in yeast and b in human for a, b in pairs) for pairs in sets) >= 3


@pytest.mark.parametrize("family", ["MED", "TRAPPC"])
def test_mediator_and_trapp_are_conserved(family):
    assert max(sum(human.startswith(family) for _, human in pairs) for pairs in conserved_pairs(GENOME.inputs)) >= 3


@pytest.mark.parametrize(
    ("busy", "others"), [("COPS5", "GPS1 COPS2 COPS3 COPS4"), ("ACTL6A", "SMARCB1 SMARCC1 SMARCE1")]
)
def test_busy_subunits_are_in_the_best_entry_of_their_complex(busy, others):
    assert busy in next(own for own in listed(GENOME.inputs, GENOME.network) if own >= set(others.split()))


@pytest.mark.parametrize(("index", "min_f", "min_matches"), [(0, 0.64, 160), (1, 0.60, 140), (2, 0.29, 48)])
def test_proteomes_get_the_complexes_of_other_species(index, min_f, min_matches):
    case = transfer.CASES[index]
    _, f, matches = transfer.score_sets((row["proteins"].split() for row in transfer.run_case(case)), case.species)
    assert f >= min_f
    assert matches >= min_matches
