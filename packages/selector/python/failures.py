"""What goes wrong with the compiler or the driver costs speed, and never the result."""

import warnings


class Failures:
    def __init__(self, consequence: str) -> None:
        self._consequence = consequence
        self._reasons: set[str] = set()

    def warn(self, error: object) -> str:
        """Warns of each kind of failure once, in full, and gives its first line as the reason."""
        reason = str(error).partition("\n")[0].rstrip(":")
        if reason not in self._reasons:
            self._reasons.add(reason)
            warnings.warn(f"{self._consequence}, since {error}", stacklevel=2)
        return reason
