"""Moved to `oai`."""

from producer.sources.arxiv.oai import OaiRecord

__all__ = ["OaiRecord"]
