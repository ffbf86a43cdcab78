"""Matching findings with the comments that reach them."""

import re
from collections.abc import Iterator
from functools import cached_property, partial

from scope_ls.engine.suppressions.comments import Comments
from scope_ls.engine.suppressions.directives import (
    BLOCK,
    END_BLOCK,
    FILE,
    LINE,
    NEXT_LINE,
    Foreign,
    Ours,
    foreign_directives,
    our_directives,
)
from scope_ls.rules import all_rules, default_rules
from scope_ls.rules.advice import unused_suppression
from scope_ls.rules.findings import SILENCING, SYNTAX_ERROR, Finding, Fix
from scope_ls.rules.reclassified import excusing_rules
from scope_ls.semantics.scopes.module import Module
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Span

_MAY_REACH_FAR = re.compile(r"#[^#\n]*?(?:pylint|pyright|flake8|ruff)[ \t]*:", re.IGNORECASE)
_MAY_SILENCE_LINE = re.compile(r"#[^#\n]*?(?:noqa|ignore|pylint)", re.IGNORECASE)
_UNUSED = unused_suppression.RULE.name


class Silencer:
    """One pass over a file's findings."""

    def __init__(self, module: Module, our_lines: list[int]) -> None:
        self._module = module
        self._source = module.source
        self._comments = Comments(module)
        self._ours = {
            line: list(our_directives(self._source.line(line), line, start))
            for line in our_lines
            if (start := self._comments.start(line)) is not None
        }
        self._all_ours = [ours for directives in self._ours.values() for ours in directives]
        self._file_wide = [ours for ours in self._all_ours if ours.reach == FILE]
        self._used: dict[Ours, set[str]] = {}

    def apply(self, findings: list[Finding]) -> list[Finding]:
        kept = [
            finding._replace(propose_fixes=partial(self._fixes, finding))
            for finding in findings
            if not self._silences(finding)
        ]
        # Text that is set aside has no findings, so its comments would only seem unused.
        if self._all_ours and not any(finding.rule == SYNTAX_ERROR for finding in kept):
            kept += self._unused()
            kept.sort(key=lambda finding: finding.span)
        return kept

    def _silences(self, finding: Finding) -> bool:
        excusing, line = excusing_rules(finding.rule), finding.span.line
        lines = {line, self._comments.home(line) if self._may_speak_for_earlier_lines else line}
        near = [ours for number in lines for ours in self._ours.get(number, ())]
        covering = [
            (ours, rule) for ours in near + self._file_wide if (rule := ours.covering(excusing))
        ]
        for ours, rule in covering:
            self._used.setdefault(ours, set()).add(rule)
        return (
            bool(covering)
            or any(
                reach == LINE and (rules is None or not rules.isdisjoint(excusing))
                for number in lines
                for reach, rules in self._foreign(number)
            )
            or any(self._in_silenced_range(rule, lines) for rule in excusing)
        )

    @cached_property
    def _may_speak_for_earlier_lines(self) -> bool:
        """Whether any directive may follow a long string or a backslash. Seldom so."""
        line = self._source.line
        return any(
            '"""' in line(number) or "'''" in line(number) or line(number - 1).endswith("\\")
            for number in self._source.lines_matching(_MAY_SILENCE_LINE)
        )

    def _foreign(self, line: int) -> tuple[Foreign, ...]:
        text = self._source.line(line)
        # Asking the tree where the comment starts costs more than reading all that might be one.
        if "#" not in text or not foreign_directives(text[text.index("#") :]):
            return ()
        start = self._comments.start(line)
        return () if start is None else foreign_directives(text[start:])

    def _in_silenced_range(self, rule: str, lines: set[int]) -> bool:
        silenced = False
        for reach, first, last in self._ranges.get(None, []) + self._ranges.get(rule, []):
            if any(first <= line <= last for line in lines):
                if reach == FILE:
                    return True
                silenced = reach != END_BLOCK
        return silenced

    @cached_property
    def _ranges(self) -> dict[str | None, list[tuple[str, int, int]]]:
        """By rule, the reach, first line and last line of other tools' comments, in order."""
        ranges: dict[str | None, list[tuple[str, int, int]]] = {}
        for line in self._source.lines_matching(_MAY_REACH_FAR):
            for reach, rules in self._foreign(line):
                if reach != LINE:
                    for rule in [None] if rules is None else rules:
                        ranges.setdefault(rule, []).append((reach, *self._extent(reach, line)))
        return ranges

    def _extent(self, reach: str, line: int) -> tuple[int, int]:
        """As pylint has it: a comment alone holds to the end of its block, as does a header's."""
        end = len(self._source.lines)
        if reach == NEXT_LINE:
            return line + 1, line + 1
        if reach not in (BLOCK, END_BLOCK):
            return 1, end
        column = self._comments.start(line) or 0
        around = self._comments.statement_around(line, column)
        code = self._source.line(line)[:column].strip()
        if not code:
            return line, around.end_line if around else line if column else end
        return line, around.end_line if around and code.endswith(":") else line

    def _unused(self) -> Iterator[Finding]:
        options = self._module.options
        running = default_rules() if options.rules is None else options.rules
        if _UNUSED not in running or any(ours.names_rule(_UNUSED) for ours in self._file_wide):
            return
        if self._module.has_unknown_star:
            running -= {"undefined-name", "undefined-export"}
        for ours in self._all_ours:
            if any(other.names_rule(_UNUSED) for other in self._ours[ours.line]):
                continue
            for finding in self._unused_parts(ours, running):
                yield finding._replace(severity=options.severities.get(_UNUSED, finding.severity))

    def _unused_parts(self, ours: Ours, running: frozenset[str]) -> Iterator[Finding]:
        used = self._used.get(ours, set())
        remove_all = partial(self._removal, ours)
        if not ours.names:
            if not used and (ours.names is not None or running >= default_rules()):
                span = Span(ours.line, ours.column, ours.line, ours.end_column)
                yield unused_suppression.unused_comment(span, remove_all)
            return
        for index, (name, column) in enumerate(ours.names):
            if name not in used and (name in running or name not in all_rules()):
                span = Span(ours.line, column, ours.line, column + len(name))
                remove = remove_all if len(ours.names) == 1 else partial(ours.name_span, index)
                yield unused_suppression.unused_name(span, name, remove)

    def _removal(self, ours: Ours) -> Span:
        """The directive with its reason, up to the next `#`; the line, if nothing else is on it."""
        line, text = ours.line, self._source.line(ours.line)
        following = text.find("#", ours.end_column)
        if following >= 0:
            return Span(line, ours.column, line, following)
        code = text[: ours.column].rstrip()
        if not code and line < len(self._source.lines):
            return Span(line, 0, line + 1, 0)
        return Span(line, len(code), line, len(text))

    def _fixes(self, finding: Finding) -> Iterator[Fix]:
        yield from finding.propose_fixes()
        if finding.rule != SYNTAX_ERROR:
            edits = (self._silencing_edit(finding),)
            yield Fix(f"Silence {finding.rule} on this line", edits, SILENCING)

    def _silencing_edit(self, finding: Finding) -> Edit:
        line = self._comments.home(finding.span.line)
        for ours in self._ours.get(line, ()):
            if ours.reach == LINE and ours.names:
                end = ours.names[-1].end
                return Edit(Span(line, end, line, end), f", {finding.rule}")
        # It goes last, since `# type: ignore` counts only at the start of a comment.
        text = self._source.line(line)
        span = Span(line, len(text.rstrip()), line, len(text))
        return Edit(span, f"  # scope-ls: ignore[{finding.rule}]")
