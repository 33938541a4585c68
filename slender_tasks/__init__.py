"""Named entity benchmarks for lm-evaluation-harness.

Every Python start imports this module (see `harness/import_hook.py`), so it loads its exports on first use.
"""

_EXPORTS = {
    "Entity": "corpora.rows",
    "NameCollector": "formats.base",
    "OnePassFormat": "formats.base",
    "Row": "corpora.rows",
    "SlenderError": "errors",
    "add_dataset": "adding",
    "describe_datasets": "corpora.describing",
    "export": "reporting.exporting",
    "extract": "running.extracting",
    "metric_path": "locations",
    "prompt": "prompting.showing",
    "register": "harness.discovery",
    "report": "reporting.leaderboard",
    "run": "running.grid",
    "score": "scoring.scorer",
}
__all__ = sorted(_EXPORTS)


def __getattr__(name: str) -> object:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
