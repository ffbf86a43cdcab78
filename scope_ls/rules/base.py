"""What a rule's file is written with."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from scope_ls.rules.findings import Finding, Fix, Related
from scope_ls.semantics.queries import Context
from scope_ls.semantics.trigger_sources import ACROSS_FILES, GATED_SOURCES, SOURCES
from scope_ls.syntax.source import Span

Check = Callable[[Any, Context], Iterable[Finding]]
CheckT = TypeVar("CheckT", bound=Check)


class Rule:
    """A rule is named after its file, whose docstring is its page in the manual.

    The page is Markdown: a summary line, the reason, then `## Example` and `## Fixed`, each
    with one block of Python.
    """

    def __init__(
        self, module: str, page: str | None, severity: str, raises: str | None, default: bool = True
    ) -> None:
        self.name = module.rpartition(".")[2].replace("_", "-")
        self.page = (page or "").strip()
        self.severity = severity
        self.raises = raises
        self.default = default
        self.checks: list[tuple[type, int, Check]] = []

    @property
    def summary(self) -> str:
        return self.page.partition("\n")[0]

    def on(self, *types: type, rank: int = 0) -> Callable[[CheckT], CheckT]:
        """Run a check on each trigger of these types. A node arrives as its `Candidate`.

        The check is skipped for a trigger on which one of a lower rank has reported.
        """
        sources = GATED_SOURCES if self.default else SOURCES
        known = [ACROSS_FILES, *(source.types for source in sources)]
        for trigger_type in types:
            if not any(trigger_type in types for types in known):
                kind = "a rule that is on by default" if self.default else "a rule"
                raise TypeError(
                    f"{self.name}: {trigger_type.__name__} never triggers {kind}; "
                    "see CANDIDATE_TYPES and trigger_sources.py"
                )

        def register(check: CheckT) -> CheckT:
            self.checks += [(trigger_type, rank, check) for trigger_type in types]
            return check

        return register

    def finding(
        self,
        span: Span,
        message: str,
        related: Iterable[Related] = (),
        propose_fixes: Callable[[], Iterable[Fix]] = tuple,
        *,
        severity: str | None = None,
        raises: str | None = "",
    ) -> Finding:
        """`severity` and `raises` are the rule's unless given."""
        raises = self.raises if raises == "" else raises
        severity = severity or self.severity
        return Finding(span, self.name, severity, raises, message, tuple(related), propose_fixes)
