"""The lines that end a check."""

from collections import Counter

from scope_ls.project.running.outcome import Outcome
from scope_ls.rules.findings import INFO, LIKELY, SAFE, SEVERITIES


def summary(outcomes: list[Outcome], fixed: bool, taken: int | None) -> str:
    """Such as "Checked 12 files: 2 errors, 1 warning (1 fixable with --fix).".

    `taken` is the lowest grade of fix that the run applied or showed.
    """
    reports = [report for outcome in outcomes for report in outcome.get("reports", ())]
    severities = Counter(report["severity"] for report in reports)
    found = [
        f"{count} info" if severity == INFO else counted(count, severity)
        for severity in SEVERITIES
        if (count := severities[severity])
    ]
    fix_count = sum(outcome["fixed"]["count"] for outcome in outcomes if "fixed" in outcome)
    grades = Counter(fix["grade"] for report in reports for fix in report["fixes"][:1])
    notes = {
        f"{counted(fix_count, 'fix', 'es')} {'applied' if fixed else 'to apply'}": fix_count,
        f"{grades[SAFE]} fixable with --fix": grades[SAFE] and taken is None,
        f"{grades[LIKELY]} fixable with --fix --unsafe-fixes": grades[LIKELY] and taken != LIKELY,
    }
    if baselined := sum(outcome.get("baselined", 0) for outcome in outcomes):
        notes[f"{baselined} more in the baseline"] = True
    aside = ", ".join(note for note, applies in notes.items() if applies)
    checked = sum("problems" not in outcome for outcome in outcomes)
    partly = f"{checked} of " if checked < len(outcomes) else ""
    line = f"Checked {partly}{counted(len(outcomes), 'file')}: {', '.join(found) or 'no findings'}"
    return f"{line} ({aside})." if aside else f"{line}."


def listed(paths: list[str], most: int = 5) -> str:
    others = f" and {counted(len(paths) - most, 'other')}" if len(paths) > most else ""
    return ", ".join(paths[:most]) + others


def counted(count: int, noun: str, plural: str = "s") -> str:
    return f"{count} {noun}{'' if count == 1 else plural}"
