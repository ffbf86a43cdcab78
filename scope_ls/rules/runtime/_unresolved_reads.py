"""What the rules on names that nothing binds share."""

from scope_ls.rules.findings import ERROR, WARNING
from scope_ls.semantics.triggers import UnresolvedRead


def severity_of(trigger: UnresolvedRead) -> str:
    return ERROR if trigger.is_evaluated and trigger.is_certain else WARNING
