"""What an executor does with the tickscope binary.

Each function gives the same result however often it runs, so Spark may repeat it. tickscope
reports damage in its result, so any failure here is the machine's, and is raised to Spark.
"""

from __future__ import annotations

import json
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from find_profiles import Skipped

# The table's columns after the labels, each with its SQL type and its key in `top --json`.
COLUMNS = {
    "profiles": ("BIGINT", "profiles"),
    "name": ("STRING", "name"),
    "file": ("STRING", "file"),
    "line": ("BIGINT", "line"),
    "column": ("BIGINT", "column"),
    "kind": ("STRING", "kind"),
    "category": ("STRING", "category"),
    "self_ms": ("DECIMAL(18, 3)", "self_ms"),
    "own_ms": ("DECIMAL(18, 3)", "own_ms"),
    "total_ms": ("DECIMAL(18, 3)", "total_ms"),
    "self_ticks": ("BIGINT", "self"),
    "own_ticks": ("BIGINT", "own"),
    "total_ticks": ("BIGINT", "total"),
}


@dataclass(frozen=True)
class Account:
    """What became of some inputs. It travels with their sum, so that the two always agree."""

    profiles: int
    skipped: list[Skipped]
    notes: set[str]

    @staticmethod
    def total(accounts: Sequence[Account]) -> Account:
        return Account(
            sum(account.profiles for account in accounts),
            [skipped for account in accounts for skipped in account.skipped],
            {note for account in accounts for note in account.notes},
        )


@dataclass(frozen=True)
class Merged:
    pprof: bytes
    account: Account


def run(binary: str, arguments: Sequence[str]) -> tuple[dict[str, Any], list[str]]:
    """Returns the command's JSON and its notes."""
    done = subprocess.run(
        [binary, *arguments, "--json", "--jobs", "1"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode != 0:
        raise RuntimeError(f"{binary} ended with status {done.returncode}: {done.stderr}")
    return json.loads(done.stdout, parse_float=Decimal), done.stderr.splitlines()


def merge(binary: str, arguments: Sequence[str]) -> Merged:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "merged.pprof")
        result, notes = run(binary, ["merge", *arguments, "-o", str(output)])
        skipped = [Skipped(row["input"], row["reason"]) for row in result["skipped"]]
        return Merged(output.read_bytes(), Account(result["profiles"], skipped, set(notes)))


def merge_inputs(binary: str, options: Sequence[str], paths: Sequence[str]) -> Merged:
    return merge(binary, [*paths, *options, "--measure", "time", "--skip-damaged"])


def merge_parts(binary: str, parts: Sequence[Merged]) -> Merged:
    if len(parts) == 1:
        return parts[0]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{i}.pprof") for i in range(len(parts))]
        for path, part in zip(paths, parts, strict=True):
            path.write_bytes(part.pprof)
        # Source maps were applied when the inputs were read.
        merged = merge(binary, [*map(str, paths), "--no-source-maps"])
    return Merged(merged.pprof, Account.total([part.account for part in parts]))


def store(merged: Merged, path: Path, scratch: Path) -> Account:
    """Writes the profile unless it is empty. `scratch` is a folder on the same file system."""
    if merged.account.profiles > 0:
        # Two attempts may run at once, so each writes a file of its own and then renames it.
        written = Path(tempfile.mkdtemp(dir=scratch), "merged.pprof")
        written.write_bytes(merged.pprof)
        path.parent.mkdir(parents=True, exist_ok=True)
        written.replace(path)
    return merged.account


def function_rows(binary: str, path: Path) -> list[tuple[object, ...]]:
    """The values of COLUMNS for each function of a merged profile."""
    top, _ = run(binary, ["top", str(path), "--no-source-maps"])
    rows = ({**row, "profiles": top["profiles"]} for row in top["rows"])
    # JSON writes a whole number of milliseconds as an integer, which Spark takes for no decimal.
    return [
        tuple(Decimal(row[key]) if key.endswith("_ms") else row[key] for _, key in COLUMNS.values())
        for row in rows
    ]
