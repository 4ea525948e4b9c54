"""Fixtures that several end-to-end test files use."""

import pytest

from tools.common.browsers import BROWSERS, browser
from tools.common.project import CASES, DATA, asmodel
from tools.manual.picture import cluster_fixtures


@pytest.fixture(scope="module", params=BROWSERS)
def tab(request):
    with browser(request.param) as page:
        yield page


@pytest.fixture
def page(tab):
    """A page in each browser, on which the report must raise no error and ask for nothing but itself."""
    yield tab
    assert tab.evaluate("faults") == []


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    """The fixtures, clustered with their references and annotations."""
    folder = tmp_path_factory.mktemp("run")
    cluster_fixtures(folder)
    return folder


@pytest.fixture(scope="session")
def genome(tmp_path_factory):
    folder, case = tmp_path_factory.mktemp("genome"), CASES["genome"]
    networks = [DATA / f"{name}.tsv" for name in case.networks]
    asmodel("cluster", *networks, "--similarity", DATA / case.similarity, "-o", folder)
    return folder
