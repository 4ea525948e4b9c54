"""Times `asmodel pack` against polars on a BioGRID zip, and checks that both find the same pairs.

Without a zip, it generates one of the real size. polars does what a user's script would: unzip to memory, read
only the columns needed, filter, and drop repeats.
"""

import argparse
import sys
import tempfile
import zipfile
from pathlib import Path

import polars as pl

from tools.common.project import BINARY, asmodel, cost
from tools.generators import biogrid_dump

HUMAN = 9606
OPENINGS = 21


def polars_pairs(dump: Path, taxid: int) -> pl.DataFrame:
    """The distinct pairs of BioGRID gene numbers with physical evidence within one species."""
    a, b = (pl.col(f"BioGRID ID Interactor {end}") for end in "AB")
    with zipfile.ZipFile(dump) as archive:
        text = archive.read(archive.namelist()[0])
    rows = pl.scan_csv(text, separator="\t", quote_char=None, infer_schema=False)
    kept = rows.filter(
        pl.col("Experimental System Type") == "physical",
        ~pl.col("Experimental System").str.ends_with("-RNA"),
        *(pl.col(f"Organism ID Interactor {end}") == str(taxid) for end in "AB"),
        a != b,
    )
    ends = a.cast(pl.Int64), b.cast(pl.Int64)
    return kept.select(pl.min_horizontal(ends).alias("u"), pl.max_horizontal(ends).alias("v")).unique().collect()


def packed_pairs(dump: Path, taxid: int, folder: Path) -> set[tuple[int, int]]:
    asmodel("pack", dump, "--taxid", taxid, "--id", "biogrid", "-o", folder / "numbers.asn")
    rows = (line.split("\t") for line in asmodel("info", folder / "numbers.asn", "--edges").splitlines())
    return {(min(int(a), int(b)), max(int(a), int(b))) for a, b, *_ in rows}


def compare(dump: Path, folder: Path, repeats: int) -> None:
    packed = folder / "human.asn"
    ours = cost(BINARY, "pack", "-q", dump, "--taxid", HUMAN, "-o", packed, repeats=repeats)
    peer = cost(sys.executable, "-m", "tools.timing.compare_polars", dump, "--only-polars", repeats=repeats)
    opening = cost(BINARY, "info", packed, repeats=OPENINGS).wall
    for name, (wall, cpu, megabytes) in [("asmodel pack", ours), ("polars", peer)]:
        print(f"{name:<14}{wall:6.2f} s{cpu:6.2f} s of CPU{megabytes:6.0f} MB")
    print(f"polars takes {peer.wall / ours.wall:.1f} times as long")
    print(f"`asmodel info` on the packed network takes {1000 * opening:.1f} ms")
    pairs = packed_pairs(dump, HUMAN, folder)
    if pairs != set(polars_pairs(dump, HUMAN).iter_rows()):
        sys.exit("the pairs differ")
    print(f"both find the same {len(pairs):,} pairs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path, nargs="?")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only-polars", action="store_true", help="run the peer once, to be timed from outside")
    arguments = parser.parse_args()
    if arguments.only_polars:
        polars_pairs(arguments.dump, HUMAN)
        return
    with tempfile.TemporaryDirectory() as folder:
        dump = arguments.dump or Path(folder) / "dump.tab3.zip"
        if not arguments.dump:
            biogrid_dump.write(dump)
        compare(dump, Path(folder), arguments.repeats)


if __name__ == "__main__":
    main()
