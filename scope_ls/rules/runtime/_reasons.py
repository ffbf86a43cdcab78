"""The words for why a finding is only an `info`."""

from scope_ls.rules.findings import INFO, Finding
from scope_ls.semantics.triggers import Reason

WORDS = {
    Reason.EMPTY_LOOP: "if a loop runs no times",
    Reason.FIRST_ITERATION: "if the first iteration gets past the test above",
    Reason.LISTED_CASES: "if a value occurs that no branch lists",
    Reason.SAME_TEST: "if the same test gives two answers",
    Reason.NAMED_EXIT: "if a call that is named like an exit returns",
    Reason.ENVIRONMENT: "on some versions or platforms",
    Reason.EARLIER_FAILURE: "though another variable's read fails first",
    Reason.UNKNOWN_CALLEE: "if the code that gets the function keeps it",
    Reason.DECLARED: "unless another module sets it",
    Reason.UNREACHABLE: "but this line can never run",
    Reason.LATER_CELL: "if the cells run in order",
    Reason.TOO_COMPLEX: "there are too many paths to follow",
}


def lowered(finding: Finding, reason: Reason | None) -> Finding:
    if reason is None:
        return finding
    return finding._replace(severity=INFO, message=f"{finding.message} ({WORDS[reason]})")
