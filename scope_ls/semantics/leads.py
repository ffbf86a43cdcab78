"""What a unit offers to the rules."""

from collections.abc import Container

from scope_ls.semantics.questions import Context


def find_leads(context: Context, wanted: Container[type]) -> list[tuple[type, object]]:
    """The leads of the wanted types, each with its type."""
    unit = context.unit
    leads: list[tuple[type, object]] = [
        (type(site.node), site) for site in unit.sites if type(site.node) in wanted
    ]
    if type(unit) in wanted:
        leads.append((type(unit), unit))
    return leads
