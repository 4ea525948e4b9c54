"""The installed test suites of SciPy, scikit-learn and networkx, with asmodel's solver and estimator swapped in."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

# The modules, the selection of their tests, the minimum number that call asmodel, and the fraction that must pass.
SUITES = {
    "eigsh": (["scipy.sparse.linalg._eigen.arpack.tests.test_arpack"], "not nonsymmetric", 400, 0.99),
    "svds": (["scipy.sparse.linalg._eigen.tests.test_svds"], "ARPACK or once", 100, 0.95),
    "SpectralClustering": (["sklearn.cluster.tests.test_spectral"], "", 15, 0.85),
    "networkx": (
        [
            "networkx.linalg.tests.test_algebraic_connectivity",
            "networkx.drawing.tests.test_layout",
            "networkx.generators.tests.test_expanders",
        ],
        "spectral or lanczos or fiedler or regular_expander or Connectivity",
        10,
        1.0,
    ),
}


@pytest.mark.parametrize("suite", SUITES)
def test_peer_suite_passes(suite, tmp_path):
    modules, selection, min_count, min_fraction = SUITES[suite]
    report = tmp_path / "report.tsv"
    search_path = os.pathsep.join(filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]))
    process = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "peer_suites", "-p", "no:cacheprovider", "--tb=line"]
        + ["-k", selection, "--pyargs", *modules],
        cwd=tmp_path,
        env=os.environ | {"PEER_SUITE_REPORT": str(report), "PYTHONPATH": search_path},
        capture_output=True,
        text=True,
        check=False,
    )
    assert report.exists(), process.stdout + process.stderr
    outcomes = [line.split("\t") for line in report.read_text().splitlines()]
    failed = [name for outcome, name in outcomes if outcome != "passed"]
    print(f"{suite}: {len(outcomes) - len(failed)} of {len(outcomes)} pass", *failed, sep="\n")
    assert len(outcomes) >= min_count
    assert 1 - len(failed) / len(outcomes) >= min_fraction, process.stdout[-6000:]
