"""The lines that end a check."""

from collections import Counter

from scope_ls.project.running.baseline import Entry
from scope_ls.project.running.outcome import Outcome, Report
from scope_ls.rules.findings import INFO, LIKELY, SAFE, SEVERITIES

_MANY_FILES = 5


def summary(
    outcomes: list[Outcome], elsewhere: list[list[Report]], fixed: bool, taken: int | None
) -> str:
    """Such as "Checked 12 files: 2 errors, 1 warning (1 fixable with --fix).".

    `taken` is the lowest grade of fix that the run applied or showed.
    """
    reports = [report for outcome in outcomes for report in outcome.get("reports", ())]
    reports += [report for each in elsewhere for report in each]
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
    return (f"{line} ({aside})." if aside else f"{line}.") + _advice(outcomes)


def _advice(outcomes: list[Outcome]) -> str:
    """A name that is unknown in many files is more likely a host's than the same slip each time."""
    files = Counter(
        name
        for outcome in outcomes
        if "reports" in outcome
        for name in {
            Entry(*each["entry"]).subject
            for each in outcome["reports"]
            if each["rule"] == "undefined-name"
        }
    )
    names = sorted(name for name, count in files.items() if count >= _MANY_FILES)
    if not names:
        return ""
    verb, them = ("is", "it") if len(names) == 1 else ("are", "them")
    return (
        f" {listed(list(map(repr, names)))} {verb} unknown in {_MANY_FILES} files or more: "
        f"if a host program provides {them}, add {them} to builtins or per-file-builtins."
    )


def listed(paths: list[str], most: int = 5) -> str:
    others = f" and {counted(len(paths) - most, 'other')}" if len(paths) > most else ""
    return ", ".join(paths[:most]) + others


def counted(count: int, noun: str, plural: str = "s") -> str:
    return f"{count} {noun}{'' if count == 1 else plural}"
