"""The table, the chart, and their place in the manual."""

import os
import platform
import re
from dataclasses import KW_ONLY, dataclass
from importlib.metadata import version
from pathlib import Path
from xml.sax.saxutils import escape

DOCS = Path(__file__).parent.parent / "docs"

HEADER = (
    "| Work | Baseline | Baseline ms | motes ms | Ratio | On screen |\n|---|---|--:|--:|--:|--:|"
)


def verdict(text: str) -> str:
    """How a figure stands to its target: for the end of a printed line, and not for the manual."""
    return f" [target: {text}]"


def for_manual(text: str) -> str:
    return re.sub(r" \[target: .*\]$", "", text, flags=re.M)


@dataclass
class Row:
    work: str
    baseline: str
    baseline_seconds: float | list[float]
    seconds: list[float]  # on one thread and, where drawing is timed, on two
    target: float | None = None
    goal: float | None = None
    _: KW_ONLY
    cost: bool = False  # whether the ratio is motes over the baseline, so that lower is better
    on_screen: float | None = None

    @property
    def bases(self) -> list[float]:
        base = self.baseline_seconds
        return base if isinstance(base, list) else [base]

    @property
    def ratios(self) -> list[float]:
        pairs = zip(self.bases * len(self.seconds), self.seconds, strict=False)
        return [time / base if self.cost else base / time for base, time in pairs]

    def _mark(self, bound: float) -> str:
        met = [ratio <= bound if self.cost else ratio >= bound for ratio in self.ratios]
        if all(met) or not any(met):
            return f"{bound:g}x {'met' if met[0] else 'MISSED'}"
        return f"{bound:g}x met on {'one thread' if met[0] else 'two threads'} only"

    def __str__(self) -> str:
        goal = "" if self.goal is None else f"; goal {self._mark(self.goal)}"
        target = "" if self.target is None else verdict(self._mark(self.target) + goal)
        cells = [
            self.work,
            self.baseline,
            *(" / ".join(_figure(1000 * s) for s in times) for times in (self.bases, self.seconds)),
            " / ".join(f"{_figure(r)}x" for r in self.ratios) + (" the time" if self.cost else ""),
            "" if self.on_screen is None else f"{self.on_screen:.0%}",
        ]
        return f"| {' | '.join(cells)} |{target}"


def _figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def hardware() -> str:
    cpus = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpus.read_text()) if cpus.exists() else None
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "llvmlite", "pygame-ce"))
    return (
        f"Measured on {os.cpu_count()} cores of {model[1] if model else platform.processor()}, "
        f"{platform.system()}, Python {platform.python_version()}, {packages}."
    )


def chart(rows: list[Row]) -> str:
    """Bars for the rows that have a goal and say how many times faster motes is."""
    rows = [row for row in rows if row.goal and not row.cost]
    unit = 430 / max(max(row.ratios) for row in rows)
    parts = ['<text x="12" y="24" font-weight="bold">Times faster than the baseline</text>']
    legend = (("#8ab8e6", "one thread, or default"), ("#1f6fbf", "two threads"))
    for index, (color, label) in enumerate(legend):
        parts.append(
            f'<rect x="{420 + 180 * index}" y="14" width="10" height="10" fill="{color}"/>'
        )
        parts.append(f'<text x="{435 + 180 * index}" y="24">{label}</text>')
    for index, row in enumerate(rows):
        top = 48 + 42 * index
        for offset, color, text in (
            (12, "#222", row.work),
            (27, "#777", f"against {row.baseline}"),
        ):
            label = escape(text.replace("`", ""))
            parts.append(
                f'<text x="410" y="{top + offset}" text-anchor="end" fill="{color}">{label}</text>'
            )
        for (color, _), offset, ratio in zip(legend, (0, 15), row.ratios, strict=False):
            y, width = top + offset + 7 * (len(row.ratios) == 1), ratio * unit
            parts.append(f'<rect x="420" y="{y}" width="{width:.0f}" height="14" fill="{color}"/>')
            end = 425 + width
            parts.append(f'<text x="{end:.0f}" y="{y + 12}">{_figure(ratio)}x</text>')
    size = f'width="900" height="{56 + 42 * len(rows)}"'
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    )
    return "\n".join([opening, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])


def write(section: str, text: str) -> None:
    """Replace what lies between a section's markers in the manual."""
    page = DOCS / "performance.md"
    before, _, rest = page.read_text().partition(f"<!-- {section} -->\n")
    _, end, after = rest.partition(f"<!-- end of {section} -->")
    page.write_text(f"{before}<!-- {section} -->\n{for_manual(text)}\n{end}{after}")
