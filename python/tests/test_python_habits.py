"""Exceptions, warnings, Ctrl-C, threads, processes, notebooks and imports."""

import logging
import multiprocessing
import os
import re
import runpy
import shutil
import signal
import subprocess
import sys
import threading

import nbformat
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from fixture_files import ALPHA, BETA, FIXTURES, HITS
from nbclient import NotebookClient

import asmodel

# A ring of this many proteins takes minutes at this k, so a test that ends has stopped it.
RING, K = 60_000, 3000


def ring(order=RING):
    return pd.DataFrame({"a": np.arange(order), "b": (np.arange(order) + 1) % order})


@pytest.mark.parametrize(
    ("networks", "options", "kind", "words"),
    [
        ("no-such-file.tsv", {}, FileNotFoundError, "no-such-file"),
        (42, {}, TypeError, "got a int"),
        ({}, {}, ValueError, "at least one"),
        (pd.DataFrame({"a": [], "b": []}), {}, ValueError, "network"),
        (pd.DataFrame(), {}, ValueError, "network"),
        (nx.Graph(), {}, ValueError, "network"),
        (pd.DataFrame({"a": ["x"], "b": ["y"], "weight": [-1.0]}), {}, ValueError, "negative.*`min_score`"),
        ((np.eye(3), ["x", "y"]), {}, ValueError, "shape"),
        ({"a/b": ALPHA}, {}, ValueError, "a/b"),
        (ALPHA, {"k": 0}, ValueError, "k cannot be 0: .* 1 or more"),
        (ALPHA, {"k": -1}, ValueError, "k cannot be -1"),
        (ALPHA, {"k": "many"}, TypeError, "k cannot be 'many'"),
        (ALPHA, {"cut": -1}, ValueError, "cut cannot be -1: .* 0 or more"),
        (ALPHA, {"method": "best"}, ValueError, "mcl"),
        (ALPHA, {"method": "mcl,rmcl"}, ValueError, "method cannot be 'mcl,rmcl'"),
        (ALPHA, {"solver": ["dense", "lanczos"]}, ValueError, "solver cannot be"),
        (ALPHA, {"ontology": ALPHA}, ValueError, "require `annotations`"),
        (ALPHA, {"exclude_evidence": "XYZ"}, ValueError, "IEA"),
        (ALPHA, {"threads": 0}, ValueError, "threads"),
        (ALPHA, {"max_memory": "1M"}, MemoryError, "MB"),
        (ALPHA, {"taxon": 9606}, TypeError, "unexpected keyword argument 'taxon'"),
    ],
)
def test_faults_are_exceptions_that_name_their_cause(networks, options, kind, words):
    with pytest.raises(kind, match=words):
        asmodel.cluster(networks, **options)


def test_warnings_point_at_the_callers_line_and_messages_are_logged(caplog, capfd):
    with caplog.at_level(logging.INFO, "asmodel"), pytest.warns(asmodel.AsmodelWarning, match="`inflation`") as caught:
        result = asmodel.cluster(ALPHA, method="mcl", k=5)
    assert {warning.filename for warning in caught} == {__file__}
    assert result.record["warnings"] == [str(warning.message) for warning in caught]
    assert "interactions" in caplog.text
    assert capfd.readouterr() == ("", "")


def test_another_thread_runs_meanwhile_and_its_ctrl_c_stops_the_run():
    # A shell's background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    has_begun, counts = threading.Event(), []

    def interrupt():
        has_begun.wait()
        counts.append(sum(range(1000)))
        os.kill(os.getpid(), signal.SIGINT)

    class Started(logging.Handler):
        def emit(self, record):
            if "eigenpairs" in record.getMessage():
                has_begun.set()

    log, handler = logging.getLogger("asmodel"), Started()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        asmodel.cluster(ring(), k=K)
    log.removeHandler(handler)
    log.setLevel(logging.NOTSET)
    assert counts
    assert len(asmodel.cluster(ALPHA).complexes)


def test_progress_is_told_on_the_callers_thread_and_may_stop_the_run():
    def observe(task, done, total):
        raise StopIteration(task, done <= total, threading.current_thread())

    with pytest.raises(StopIteration) as stop:
        asmodel.cluster(ring(), k=K, progress=observe)
    assert stop.value.args[1:] == (True, threading.current_thread())


def test_a_forked_child_computes_and_returns_its_result():
    expected = asmodel.cluster([ALPHA, BETA], HITS, threads=1)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.apply_async(asmodel.cluster, ([ALPHA, BETA], HITS)).get(120)
    pd.testing.assert_frame_equal(found.members, expected.members)


def test_a_notebook_shows_progress_a_table_and_a_drawing():
    cells = [
        "import asmodel, asmodel._calls, networkx; asmodel._calls.BAR_DELAY_SECONDS = 0",
        "result = asmodel.cluster(networkx.ring_of_cliques(1000, 6), k=1000); result.complexes",
        "result.draw('C1')",
    ]
    notebook, shown = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells]), []

    class Client(NotebookClient):
        def process_message(self, message, *others):
            shown.extend(message["content"].get("data", {}).values())
            return super().process_message(message, *others)

    Client(notebook, timeout=300).execute()
    for tag in ("<progress", "<table", "<svg"):
        assert any(tag in text for text in shown)
    assert "<progress" not in str(notebook)


def test_only_numpy_and_pandas_are_needed():
    script = f"""
import sys
sys.modules.update(dict.fromkeys(["scipy", "sklearn", "networkx", "igraph"]))
import asmodel.__main__
assert "numpy" not in sys.modules
from asmodel import *
assert len(cluster({str(ALPHA)!r}).complexes) and round(eigsh([[2, 1], [1, 2]], 1)[0][0], 9) == 3
asmodel.SpectralClustering
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert done.stderr.endswith("pip install scikit-learn\n")


def test_the_command_keeps_its_exit_codes_and_cleans_up_after_ctrl_c(tmp_path):
    program = [sys.executable, "-m", "asmodel", "cluster", "-o", tmp_path / "out"]
    for arguments, code in (([], 2), ([tmp_path / "absent.tsv"], 1)):
        assert subprocess.run(program + arguments, capture_output=True, check=False).returncode == code
    ring().to_csv(tmp_path / "ring.csv", index=False, header=False)
    with subprocess.Popen([*program, tmp_path / "ring.csv", "-k", str(K)], stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == -signal.SIGINT
    assert not (tmp_path / "out").exists()


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    shutil.copytree(FIXTURES, tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)
    manual = "".join((FIXTURES.parent / "docs" / page).read_text() for page in ("python.md", "eigsh.md"))
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "examples.py").write_text("\n".join(examples))
    assert set(runpy.run_path("examples.py")["labels"]) == {0, 1}
    assert (tmp_path / "out/report.html").exists()
