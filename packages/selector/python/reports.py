"""Counts of the calls that were served and declined."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any

# Past this many lines, further problems are counted together.
_MOST_LINES = 4096


@dataclass
class Line:
    operator: str
    # Empty where the call could not be stated as a problem.
    problem: str
    served: bool
    reason: str
    # The GPU's time for one call, where the two were raced.
    micros: float | None = None
    pytorch_micros: float | None = None
    calls: int = 0


class Report(list[dict[str, Any]]):
    """A list with a dict for each kind of call, which prints as a table."""

    def __repr__(self) -> str:
        if not self:
            return "No calls were seen."
        lines = [f"{'calls':>9}  {'outcome':8}  {'ours µs':>8}  {'PyTorch':>8}  operator"]
        for row in self:
            outcome = "served" if row["served"] else "declined"
            times = ("" if row[key] is None else f"{row[key]:.1f}" for key in _TIMES)
            figures = "  ".join(f"{time:>8}" for time in times)
            subject = f"{row['operator']} {row['problem']}".rstrip()
            lines.append(f"{row['calls']:9}  {outcome:8}  {figures}  {subject}: {row['reason']}")
        return "\n".join(lines)


_TIMES = ("micros", "pytorch_micros")


class Tally:
    def __init__(self) -> None:
        self._lines: dict[tuple[str, str, bool, str], Line] = {}

    def line(self, operator: str, problem: str, served: bool, reason: str) -> Line:
        key = (operator, problem, served, reason)
        if key not in self._lines and len(self._lines) >= _MOST_LINES:
            key = (operator, "and further problems", served, reason)
        return self._lines.setdefault(key, Line(*key))

    def has_served(self, operator: str) -> bool:
        lines = list(self._lines.values())
        return any(line.operator == operator and line.served and line.calls for line in lines)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """PyTorch's side of a race may pass through the hooks, with calls that nobody asked for."""
        counts = {key: line.calls for key, line in list(self._lines.items())}
        try:
            yield
        finally:
            for key, line in list(self._lines.items()):
                line.calls = counts.get(key, 0)

    def report(self) -> Report:
        used = [line for line in list(self._lines.values()) if line.calls]
        return Report(map(asdict, sorted(used, key=lambda line: (not line.served, -line.calls))))
