"""The source keeps names and folders that a newcomer can find their way in."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
MODULES = [path for name in ("bot", "engine") for path in (ROOT / name).rglob("*.py")]


def test_no_two_public_classes_share_a_name():
    names = Counter(
        node.name
        for path in MODULES
        for node in ast.parse(path.read_text("utf-8")).body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_no_two_modules_differ_only_by_a_plural():
    names = {path.stem for path in MODULES}
    assert {name for name in names if f"{name}s" in names} == set()


def test_no_folder_has_over_twenty_modules():
    sizes = Counter(path.parent for path in MODULES if path.stem != "__init__")
    assert [folder for folder, size in sizes.items() if size > 20] == []


def test_no_test_imports_a_benchmark():
    for path in (ROOT / "tests").rglob("*.py"):
        lines = path.read_text("utf-8").splitlines()
        assert not any(line.startswith(("from benchmarks", "import benchmarks")) for line in lines)
