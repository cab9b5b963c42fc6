"""How a pattern sorts a tree of files into labels, profiles and skipped paths."""

import os
import tempfile
import unittest
from pathlib import Path

from find_profiles import Label, Pattern, find_profiles


class FindProfilesTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name).resolve()

    def create(self, *paths: str) -> None:
        for path in paths:
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).touch()

    def find(self, pattern: str) -> tuple[dict[Label, list[list[str]]], dict[str, str]]:
        """The profiles of each label, and the reason for each skipped path."""
        found = find_profiles(Pattern(f"{self.root}/{pattern}"))
        profiles = {
            label: sorted([os.path.relpath(path, self.root) for path in paths] for paths in listed)
            for label, listed in found.profiles.items()
        }
        return profiles, {os.path.relpath(path, self.root): why for path, why in found.skipped}

    def test_all_below_a_match_has_its_label(self) -> None:
        self.create("cart/1/a.log", "cart/1/eu/b.log", "cart/2/c.log")
        profiles, skipped = self.find("{service}/{version}")
        self.assertEqual(profiles["cart", "1"], [["cart/1/a.log"], ["cart/1/eu/b.log"]])
        self.assertEqual(profiles["cart", "2"], [["cart/2/c.log"]])
        self.assertEqual(skipped, {})

    def test_labels_can_be_parts_of_a_name(self) -> None:
        self.create("h1/cart-1.0-rc[1].log", "h1/cart-2xlog")
        profiles, skipped = self.find("*/{service}-{version}.log")
        self.assertEqual(list(profiles), [("cart", "1.0-rc[1]")])
        self.assertIn("does not match {service}-{version}.log", skipped["h1/cart-2xlog"])

    def test_a_run_or_a_process_is_one_profile(self) -> None:
        families = [
            [
                "a/CPU.20250101.120000.7.0.001.cpuprofile",
                "a/CPU.20250101.120001.7.1.002.cpuprofile",
            ],
            ["a/isolate-0x1-8-v8.log", "a/isolate-0x2-8-v8.log"],
            ["a/isolate-0x3-9-v8.log"],
            ["a/run"],
            ["a/v8.log", "a/v8.log.gz"],
        ]
        self.create("a/run/tickscope-run.jsonl", "a/run/isolate-0x1-8-8-1-v8.log")
        self.create(*(path for family in families for path in family if path != "a/run"))
        self.assertEqual(self.find("{service}"), ({("a",): families}, {}))

    def test_every_other_path_is_skipped_with_its_reason(self) -> None:
        reasons = {
            "README": "it is a file, but the pattern goes on with *",
            "a/.b.log.part": "hidden",
            "x" * 201: "at most 200 bytes",
            os.fsdecode(b"caf\xe9"): "UTF-8",
        }
        self.create(*reasons, "run/tickscope-run.jsonl")
        (self.root / "latest").symlink_to("a")
        os.mkfifo(self.root / "a/pipe.log")
        reasons |= {"latest": "symbolic link", "a/pipe.log": "neither", "run": "one recorded run"}
        profiles, skipped = self.find("{service}/*")
        self.assertEqual((profiles, skipped.keys()), ({}, reasons.keys()))
        for path, reason in reasons.items():
            self.assertIn(reason, skipped[path])

    def test_a_bad_pattern_is_refused_with_the_remedy(self) -> None:
        for pattern, remedy in {
            "hosts/*": "needs labels",
            "hosts/{a}/{b": "needs labels",
            "hosts/{My service}": "small letters",
            "hosts/{a/b}": "small letters",
            "{a}/{a}": "twice",
            "s3://hosts/{a}": "mount",
        }.items():
            with self.subTest(pattern), self.assertRaisesRegex(ValueError, remedy):
                Pattern(pattern)
