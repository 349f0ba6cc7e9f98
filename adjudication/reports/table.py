"""A table of plain text, shown as HTML and copied as Markdown or LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from harnesslab.commands import printable
from harnesslab.stats import Estimate

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$!@]|:(?=//)|(?<=www)\.")
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "–": "--", "τ": r"$\tau$", "²": "$^2$"}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}  # at the start of a row they would be read as part of the line break
)


@dataclass(frozen=True)
class Link:
    text: str
    url: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Table:
    key: str
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]
    numeric: Sequence[int] = ()
    """The columns that are set to the right."""

    def laid_out(self) -> list[list[tuple[str, str, bool]]]:
        """The headings, then the rows. A cell is its text, its address and whether it is a number."""
        return [
            [(str(cell), cell.url if isinstance(cell, Link) else "", n in self.numeric) for n, cell in enumerate(row)]
            for row in (self.headings, *self.rows)
        ]

    def markdown(self) -> str:
        head, *rows = ([_MARKDOWN.sub(r"\\\g<0>", cell) for cell in row] for row in self._texts())
        rule = ["---:" if column in self.numeric else "---" for column in range(len(head))]
        return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *rows))

    def latex(self) -> str:
        head, *rows = (" & ".join(cell.translate(_LATEX) for cell in row) + r" \\" for row in self._texts())
        columns = "".join("r" if column in self.numeric else "l" for column in range(len(self.headings)))
        opening = rf"\begin{{tabular}}{{{columns}}}"
        return "\n".join([opening, r"\hline", head, r"\hline", *rows, r"\hline", r"\end{tabular}"])

    def _texts(self) -> list[list[str]]:
        return [[printable(" ".join(str(cell).split())) for cell in row] for row in (self.headings, *self.rows)]


def coefficient_text(estimate: Estimate | None) -> str:
    return f"{estimate.value:.2f} ({estimate.low:.2f} to {estimate.high:.2f})" if estimate else "undefined"


def points_text(estimate: Estimate) -> str:
    return f"{estimate.value * 100:+.1f} ({estimate.low * 100:+.1f} to {estimate.high * 100:+.1f})"
