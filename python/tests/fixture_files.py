"""The fixtures' files, and the command that the package installs."""

import io
import subprocess
import sys
from pathlib import Path

import pandas as pd

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
ALPHA, BETA, HITS = FIXTURES / "alpha.tsv", FIXTURES / "beta.tsv", FIXTURES / "hits.m8"
REFERENCE, ANNOTATIONS, ONTOLOGY = FIXTURES / "alpha-reference.gmt", FIXTURES / "alpha.gaf", FIXTURES / "go.obo"
TABLES = ["complexes", "members", "modules", "conserved"]


def command(*arguments):
    words = [sys.executable, "-m", "asmodel", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout


def edges(path):
    return pd.read_csv(path, sep="\t", header=None)


def assert_same_table(frame, text):
    """The frame has the titles, the text and the numbers of the TSV."""
    expected = pd.read_csv(io.StringIO(text), sep="\t", dtype=str, keep_default_na=False)
    for title in frame.select_dtypes("number"):
        expected[title] = expected[title].replace("", "nan").astype(frame[title].dtype)
    pd.testing.assert_frame_equal(frame, expected, rtol=1e-8, atol=0)
