"""Finds the calls of `tr`, `trn`, `trc` and `mark` in source code."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from string import Formatter

_TEXTS = {"tr": 1, "mark": 1, "trn": 2, "trc": 2}
"""How many of each function's first arguments are text for the catalogue."""
_COMMENT = re.compile(r"# Translators:(.*(?:\n *#.*)*)")


@dataclass(frozen=True)
class Call:
    line: int
    context: str | None
    forms: tuple[str, ...]
    """The message and any plural. Empty if it is built at run time, so cannot be translated."""
    keywords: frozenset[str] | None
    """The placeholders that it fills, if that can be told."""
    comment: str = ""

    @property
    def fault(self) -> str:
        if not self.forms:
            return "the message is not a literal"
        counted = {"count"} if len(self.forms) > 1 else set()
        wanted = set().union(*map(placeholders, self.forms)) - counted
        if self.keywords is not None and self.keywords - counted != wanted:
            return f"it gives {sorted(self.keywords)} for {sorted(wanted)}"
        return ""


def placeholders(text: str) -> set[str]:
    """A stray brace raises ValueError."""
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def calls_in(source: str) -> Iterator[Call]:
    """In the order of the source. A "Translators:" comment goes with the next message."""
    comments = {
        source.count("\n", 0, found.start()) + 1: re.sub(r"\n *#", "", found[1]).strip()
        for found in _COMMENT.finditer(source)
    }
    nodes = [
        (node.func.id, node)
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _TEXTS
    ]
    for function, node in sorted(nodes, key=lambda each: (each[1].lineno, each[1].col_offset)):
        given = node.args[: _TEXTS[function]]
        if function == "tr" and not isinstance(given[0], ast.Constant | ast.JoinedStr | ast.BinOp):
            if any(isinstance(each, ast.Constant) for each in _branches(given[0])):
                yield Call(node.lineno, None, (), None)
            continue  # A constant, which is found where it is marked.
        texts = [str(each.value) for each in given if isinstance(each, ast.Constant)]
        if len(texts) < len(given):
            yield Call(node.lineno, None, (), None)
            continue
        names = [keyword.arg for keyword in node.keywords]
        above = [line for line in comments if line <= given[-1].lineno]
        yield Call(
            node.lineno,
            texts.pop(0) if function == "trc" else None,
            tuple(texts),
            None if function == "mark" or None in names else frozenset(filter(None, names)),
            " ".join(map(comments.pop, above)),
        )


def _branches(node: ast.expr) -> list[ast.expr]:
    return [node.body, *_branches(node.orelse)] if isinstance(node, ast.IfExp) else [node]
