# Building and testing need only cargo. The other recipes read the real data in ../shared, or in $ASMODEL_SHARED.

python := ".venv/bin/python"
peers := env("ASMODEL_PEERS", ".peers")

[private]
default:
    @just --list

# Build the release binary
build:
    cargo build --release

# Run the tests that need only cargo
test:
    cargo test

# Run every check, as CI does
ci:
    .ci/run

# Time the kernels beside the machine's peak
kernels:
    cargo bench --package asmodel-benches

# Time our eigensolver against SLEPc, ARPACK, PRIMME, SciPy's LOBPCG, LAPACK and faer, on other matrices and on walks
peers *options: peer-environment
    cargo build --release --workspace --bins --examples
    {{ peers }}/bin/python -m tools.solvers.peers {{ options }}

# Time whole commands against SLEPc followed by scikit-learn
pipeline *options: build peer-environment
    {{ peers }}/bin/python -m tools.solvers.compare_pipeline {{ options }}

# Time every command, and whole runs on real, awkward and tenfold inputs, on one and two threads, and against mcl
scale *options: build environment
    {{ python }} -m tools.timing.scale {{ options }}

# Time cluster with 5 and 50 proteomes, and with 10 and 100 species
species *options: build environment
    {{ python }} -m tools.timing.species {{ options }}

# Measure each phase's serial time and parallel loops; needs perf, as root
serial-share *options: build environment
    {{ python }} -m tools.timing.serial_share {{ options }}

# Compare the CPU time of `eigsh` with SciPy's; needs the package installed in .venv
compare-eigsh *options: environment
    {{ python }} -m tools.solvers.compare_eigsh {{ options }}

# Time one feature against its peer: mcl, goatools, sweep, polars or python
compare feature *options: build environment
    {{ python }} -m tools.timing.compare_{{ feature }} {{ options }}

# Measure the report's size, its cost and its time to load
report-cost *options: build environment
    {{ python }} -m tools.timing.report_cost {{ options }}

# Measure how often `compare` finds planted losses, and false ones
planted-changes *options: build environment
    {{ python }} -m tools.quality.planted_changes {{ options }}

# Score the complexes against known ones, beside MCL and Leiden
quality *options: build environment
    {{ python }} -m tools.quality.quality {{ options }}

# Check the search's constants by leaving one taxon out
calibrate *options: environment
    cargo build --release --package asmodel-benches --example calibrate
    {{ python }} -m tools.quality.calibrate {{ options }}

# Fuzz the readers for longer than the tests do
fuzz cases="100000":
    PROPTEST_CASES={{ cases }} PROPTEST_RNG_SEED=1 cargo test --release --package asmodel-inputs fuzz -- --include-ignored

# Install the command and the Python package in every way, and run each outside the checkout
installs: wheel
    python3 -m tools.checks.check_install
    python3 -m tools.checks.check_wheel

# Build the Python package in dist/: a wheel for glibc 2.17, and the source distribution
wheel: environment
    .venv/bin/maturin sdist --out dist
    PATH="$PWD/.venv/bin:$PATH" maturin build --release --locked --zig --compatibility manylinux2014 --out dist

# Rerun the paper's experiments and write docs/paper.md
paper *options: build environment
    {{ python }} -m tools.manual.paper {{ options }}

[private]
environment:
    python3 -m venv .venv
    .venv/bin/pip install --quiet --requirement tools/requirements.txt

[private]
peer-environment:
    test -d {{ peers }} || micromamba create --yes --prefix {{ absolute_path(peers) }} --channel conda-forge \
        python=3.12 slepc4py mpi4py scipy scikit-learn pyamg pip
    {{ peers }}/bin/pip install --quiet primme
