"""Finds the profiles that a path pattern stands for, and the labels in their paths."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

Label = tuple[str, ...]  # One value for each name in the pattern.
Profile = list[str]  # The path of a run folder, or the paths of files that belong together.

RUN_FILES = {"tickscope-run.jsonl", "tickscope-run.jsonl.gz", "tickscope-run.jsonl.zst"}
# A label's name and value make one file name, and most file systems allow that 255 bytes.
LONGEST_NAME = 40
LONGEST_VALUE_BYTES = 200


class Skipped(NamedTuple):
    input: str
    reason: str


@dataclass
class Found:
    profiles: dict[Label, list[Profile]] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)


class Pattern:
    """A path in which {name} matches the value of a label, and * any part of one name."""

    def __init__(self, text: str) -> None:
        """Raises ValueError, with the remedy, if the text is no such pattern."""
        self.names: list[str] = re.findall(r"\{([^{}]*)\}", text)
        if "://" in text:
            raise ValueError("the pattern is a URL; mount that store, and give its path")
        if not self.names or re.search(r"[{}]", re.sub(r"\{[^{}]*\}", "", text)):
            raise ValueError("the pattern needs labels in braces, as in hosts/{service}/{version}")
        for name in self.names:
            if not re.fullmatch(r"[a-z][a-z0-9_]*", name) or len(name) > LONGEST_NAME:
                raise ValueError(
                    f"{{{name}}} is no label; use up to {LONGEST_NAME} small letters, digits and _"
                )
            if self.names.count(name) > 1:
                raise ValueError(f"{{{name}}} is in the pattern twice; rename one")
        parts = Path(text).parts
        fixed = next(i for i, part in enumerate(parts) if "{" in part or "*" in part)
        self.root = Path(*parts[:fixed]).resolve()
        self.steps = parts[fixed:]


def match_step(step: str, name: str) -> Label | None:
    """The label values in `name`, or None if it does not match this part of a pattern."""
    pieces = re.split(r"(\{\w+\}|\*)", step)
    regex = "".join(
        ".*" if piece == "*" else "(.+?)" if piece.startswith("{") else re.escape(piece)
        for piece in pieces
    )
    match = re.fullmatch(regex, name, re.DOTALL)
    return match.groups() if match else None


def family_of(file_name: str) -> str:
    """A key that is equal for the files of one process, and for a file and its compressed copy.

    `tickscope merge` decides which files are one profile, but it must be given them together.
    """
    process = re.match(r"isolate-[^-]*-(\d+)-|CPU\.[^.]*\.[^.]*\.(\d+)\.", file_name)
    if process:
        return f"/{process[1] or process[2]}"
    return re.sub(r"\.(gz|zst)$", "", file_name)


def why_unusable(entry: os.DirEntry[str], values: Label) -> str | None:
    if entry.name.startswith("."):
        return "it is hidden, as a copy in progress often is"
    if entry.is_symlink():
        return "it is a symbolic link, which could count a profile twice; use a hard link"
    if not entry.is_dir() and not entry.is_file():
        return "it is neither a file nor a folder"
    for value in values:
        stored = os.fsencode(value)
        if stored.decode(errors="replace") != value or len(stored) > LONGEST_VALUE_BYTES:
            return f"a label must be UTF-8 of at most {LONGEST_VALUE_BYTES} bytes; rename it"
    return None


def search(folder: str, steps: tuple[str, ...], label: Label, found: Found) -> None:
    """Adds all that is in `folder` to `found`. `steps` is the rest of the pattern."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except PermissionError:
        found.skipped.append(Skipped(folder, "the folder cannot be listed; check its permissions"))
        return
    if any(entry.name in RUN_FILES for entry in entries):
        if steps:
            reason = f"it is one recorded run, but the pattern goes on with {'/'.join(steps)}"
            found.skipped.append(Skipped(folder, reason))
        else:
            found.profiles.setdefault(label, []).append([folder])
        return
    families: dict[tuple[Label, str], Profile] = defaultdict(list)
    for entry in entries:
        values = match_step(steps[0], entry.name) if steps else ()
        if values is None:
            found.skipped.append(Skipped(entry.path, f"its name does not match {steps[0]}"))
        elif problem := why_unusable(entry, values):
            found.skipped.append(Skipped(entry.path, problem))
        elif entry.is_dir():
            search(entry.path, steps[1:], label + values, found)
        elif len(steps) > 1:
            reason = f"it is a file, but the pattern goes on with {'/'.join(steps[1:])}"
            found.skipped.append(Skipped(entry.path, reason))
        else:
            families[label + values, family_of(entry.name)].append(entry.path)
    for (whole_label, _), files in families.items():
        found.profiles.setdefault(whole_label, []).append(files)


def find_profiles(pattern: Pattern) -> Found:
    """Sorts all that lies below the pattern's root into profiles and skipped paths."""
    found = Found()
    search(str(pattern.root), pattern.steps, (), found)
    return found
