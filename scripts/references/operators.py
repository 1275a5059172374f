"""Writes the cases of our own, with onnxruntime's results."""

import sys
from pathlib import Path

from cases import write_cases
from contributed import contributed_cases
from patterns import pattern_cases
from random_graphs import random_cases
from unusual import unusual_cases

if __name__ == "__main__":
    cases = [*contributed_cases(), *unusual_cases(), *pattern_cases(), *random_cases(40)]
    write_cases(Path(sys.argv[1]) / "operators.jsonl", cases)
