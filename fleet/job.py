"""Adds up a fleet's profiles on Spark: a merged profile for each label, and a table for SQL."""

from __future__ import annotations

import argparse
import json
import math
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pyspark import RDD
from pyspark.sql import SparkSession

import tasks
from find_profiles import Found, Label, Pattern, find_profiles
from tasks import COLUMNS, Account, Merged

FAN_IN = 8  # The most parts that one task merges, which bounds its memory.
READER_OPTIONS = ["--symbols", "--target", "--source-map", "--path-map"]

Place = tuple[int, int]  # The number of a label, and that of a part among the label's.


@dataclass(frozen=True)
class Settings:
    pattern: Pattern
    output: Path
    binary: str
    reader_options: list[str]
    profiles_per_task: int


def parse_arguments() -> Settings:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("pattern", help="where the profiles are, as in 'hosts/{service}/{version}'")
    parser.add_argument("output", type=Path, help="a folder that does not exist yet")
    parser.add_argument("--tickscope", default="tickscope", metavar="PATH", help="the binary")
    parser.add_argument("--profiles-per-task", type=int, default=64, metavar="N")
    for option in READER_OPTIONS:
        parser.add_argument(option, action="append", default=[], help="as for tickscope")
    parser.add_argument("--app", action="store_true", help="as for tickscope")
    given = parser.parse_args()

    try:
        pattern = Pattern(given.pattern)
    except ValueError as error:
        parser.error(str(error))
    if taken := sorted(COLUMNS.keys() & pattern.names):
        parser.error(f"{{{taken[0]}}} is a column of the table; give the label another name")
    if given.profiles_per_task < 1:
        parser.error("--profiles-per-task must be at least 1")
    if not pattern.root.is_dir():
        parser.error(f"{pattern.root}: no such folder; check the start of the pattern")
    output = given.output.resolve()
    if os.path.lexists(given.output) or output.exists():
        parser.error(f"{given.output}: it exists, and is never overwritten; name a new folder")
    if output.is_relative_to(pattern.root):
        parser.error(
            f"{output}: a later job would take it for input; put it outside {pattern.root}"
        )
    binary = shutil.which(given.tickscope)
    if binary is None:
        parser.error(f"{given.tickscope}: no such program; give its path with --tickscope")
    reader_options = [
        word
        for option in READER_OPTIONS
        for value in getattr(given, option[2:].replace("-", "_"))
        for word in (option, value)
    ] + (["--app"] if given.app else [])
    return Settings(
        pattern, output, os.path.abspath(binary), reader_options, given.profiles_per_task
    )


def merge_as_tree(
    spark: SparkSession, settings: Settings, found: Found
) -> RDD[tuple[Place, Merged]]:
    """One part for each label. Labels are numbered in the order of `found.profiles`."""
    size = settings.profiles_per_task
    batches = [
        (
            (number, start // size),
            [path for paths in profiles[start : start + size] for path in paths],
        )
        for number, profiles in enumerate(found.profiles.values())
        for start in range(0, len(profiles), size)
    ]
    parts = spark.sparkContext.parallelize(batches, len(batches)).mapValues(
        lambda paths: tasks.merge_inputs(settings.binary, settings.reader_options, paths)
    )

    def under_parent(item: tuple[Place, Merged]) -> tuple[Place, tuple[int, Merged]]:
        (number, index), part = item
        return (number, index // FAN_IN), (index, part)

    def merge_children(children: Iterable[tuple[int, Merged]]) -> Merged:
        # A shuffle delivers in any order. Sorting makes every attempt write the same bytes.
        return tasks.merge_parts(settings.binary, [part for _, part in sorted(children)])

    widths = [math.ceil(len(profiles) / size) for profiles in found.profiles.values()]
    while max(widths) > 1:
        widths = [math.ceil(width / FAN_IN) for width in widths]
        parts = parts.map(under_parent).groupByKey(sum(widths)).mapValues(merge_children)
    return parts


def profile_path(folder: Path, names: list[str], label: Label) -> Path:
    # A value holds no slash, and after its name it cannot be "..", hidden or taken for an option.
    steps = [f"{name}={value}" for name, value in zip(names, label, strict=True)]
    return Path(folder, "profiles", *steps[:-1], steps[-1] + ".pprof")


def write_table(spark: SparkSession, settings: Settings, labels: list[Label], folder: Path) -> None:
    names = settings.pattern.names
    rows = spark.sparkContext.parallelize(labels, len(labels)).flatMap(
        lambda label: [
            label + row
            for row in tasks.function_rows(settings.binary, profile_path(folder, names, label))
        ]
    )
    types = dict.fromkeys(names, "STRING") | {name: sql for name, (sql, _) in COLUMNS.items()}
    schema = ", ".join(f"`{name}` {sql}" for name, sql in types.items())
    # Without a scheme, a cluster would write to its default file system, such as HDFS.
    spark.createDataFrame(rows, schema).write.parquet(f"file://{folder}/functions")


def write_results(settings: Settings, found: Found, folder: Path, scratch: Path) -> Account:
    labels = list(found.profiles)
    paths = [profile_path(folder, settings.pattern.names, label) for label in labels]
    with SparkSession.builder.appName("tickscope").getOrCreate() as spark:
        spark.sparkContext.setLogLevel("WARN")
        for module in ("find_profiles.py", "tasks.py"):
            spark.sparkContext.addPyFile(str(Path(__file__).resolve().with_name(module)))
        accounts = (
            merge_as_tree(spark, settings, found)
            .map(lambda item: (item[0][0], tasks.store(item[1], paths[item[0][0]], scratch)))
            .collectAsMap()
        )
        if stored := [label for i, label in enumerate(labels) if accounts[i].profiles > 0]:
            write_table(spark, settings, stored, folder)

    account = Account.total([*accounts.values(), Account(0, found.skipped, set())])
    skipped_lines = (json.dumps(skipped._asdict()) + "\n" for skipped in sorted(account.skipped))
    (folder / "skipped.jsonl").write_text("".join(skipped_lines), "utf-8")
    (folder / "notes.txt").write_text(
        "".join(f"{note}\n" for note in sorted(account.notes)), "utf-8"
    )
    return account


def main() -> None:
    settings = parse_arguments()
    output = settings.output
    found = find_profiles(settings.pattern)
    if not found.profiles:
        path, reason = (
            found.skipped[0] if found.skipped else (settings.pattern.root, "it has no file")
        )
        sys.exit(f"No profile matches the pattern. {json.dumps(str(path))}: {reason}")

    # The output appears whole or not at all. A rename cannot replace a file or a folder's contents.
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(
        prefix=f"{output.name}.partial-", dir=output.parent
    ) as scratch:
        folder = Path(scratch, "output")
        folder.mkdir()
        account = write_results(settings, found, folder, Path(scratch))
        folder.rename(output)
    print(f"Merged {account.profiles:,} profiles into {output}.")
    print(f"Skipped paths: {len(account.skipped):,}, listed in skipped.jsonl.")
    print(f"Notes: {len(account.notes):,}, listed in notes.txt.")
    if account.profiles == 0:
        sys.exit("No profile could be read; skipped.jsonl gives the reasons.")


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"{error}; check the path, its permissions and free space")
