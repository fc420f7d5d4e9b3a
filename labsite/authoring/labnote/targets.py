"""Reads a target as it is given on the command line."""

import os
from pathlib import Path

from labsite.errors import LabsiteError
from labsite.model.labnote.bars import parse_bar
from labsite.model.labnote.metrics import as_json_number, as_number
from labsite.model.records import JsonObject, without_unset
from labsite.sources.json_files import JsonError, decoded, parse_json

_EXAMPLE = '{"metric": "F1", "threshold": 0.92, "eval_set": "test"}'


def read_target(given: str) -> JsonObject:
    """A JSON file, JSON itself, a bar, or a bare threshold."""
    if not given.strip():
        return {}
    if os.path.isfile(given):  # noqa: PTH113
        return _from_json(decoded(Path(given).read_bytes()), given)
    if given.lstrip().startswith("{"):
        return _from_json(given, "the target")
    if as_number(given) is not None:
        return {"threshold": as_json_number(given.strip())}
    bar = parse_bar(given, {})
    if bar is None or bar.op not in (">=", "<=") or bar.unit:
        raise LabsiteError(f'"{given}" is neither a file nor a target, such as {_EXAMPLE}.')
    return {
        "metric": bar.metric,
        "threshold": as_json_number(str(bar.threshold)),
        **without_unset(eval_set=bar.split, direction=bar.op == "<=" and "minimize"),
    }


def _from_json(text: str, place: str) -> JsonObject:
    try:
        target = parse_json(text)
    except JsonError as error:
        raise LabsiteError(
            f"{place}:{error.line}: it is not valid JSON ({error}). Write it as {_EXAMPLE}."
        ) from error
    if not isinstance(target, dict):
        raise LabsiteError(f"{place}:1: it is not a JSON object. Write it as {_EXAMPLE}.")
    inner = target.get("target_score")
    return inner if isinstance(inner, dict) else target
