"""GitLab's code quality report."""

import json
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256

from scope_ls.cli.formats import Reports, message_with_cell
from scope_ls.cli.formats.json import array
from scope_ls.cli.terminal import Palette

_SEVERITIES = {"error": "critical", "warning": "major", "info": "info"}


def render(reports: Reports, palette: Palette) -> str:
    return array(
        {
            "description": message_with_cell(report),
            "check_name": report["rule"],
            "fingerprint": fingerprint,
            "severity": _SEVERITIES[report["severity"]],
            "location": {
                "path": path,
                "lines": {"begin": 1 if "cell" in report else report["line"]},
            },
        }
        for (path, report), fingerprint in zip(reports, fingerprints(reports), strict=True)
    )


def fingerprints(reports: Reports) -> Iterator[str]:
    """One for each finding: unlike any other, and the same after lines move."""
    seen: Counter[str] = Counter()
    for path, report in reports:
        identity = json.dumps([path, *report["entry"]])
        seen[identity] += 1
        yield sha256(f"{identity}{seen[identity]}".encode()).hexdigest()
