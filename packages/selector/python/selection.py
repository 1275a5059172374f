"""Stands in for the selector and its kernels' plans, which an export writes here."""

from .catalog import Catalog

CATALOG = Catalog(0, "", [], {}, lambda _source: "")
