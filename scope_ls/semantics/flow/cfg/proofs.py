"""The steps for what a callee has vouched for by returning."""

import ast

from scope_ls.semantics.flow.cfg import graph as g
from scope_ls.semantics.flow.cfg.builder import Builder
from scope_ls.semantics.flow.cfg.graph import Fact
from scope_ls.semantics.flow.feasibility.claims import Claim, equals
from scope_ls.semantics.flow.feasibility.values import UNKNOWN, literal
from scope_ls.semantics.scopes.signatures import passed_by
from scope_ls.semantics.summaries.summary import Proof, Term


def assume_proven(builder: Builder, call: ast.Call, proof: Proof) -> None:
    arguments = _Arguments(builder, call, proof)
    start, ends = builder.here, []
    for way in proof.ways:
        builder.here = start
        facts = [fact for term, claim in way for fact in arguments.facts(term, claim)]
        ends.append(builder.assume(facts))
    # The callee may have been replaced.
    builder.here = start
    builder.join(*ends, builder.add(g.UNLIKELY))


class _Arguments:
    """Puts a call's arguments in the place of the callee's parameters."""

    def __init__(self, builder: Builder, call: ast.Call, proof: Proof) -> None:
        self.builder = builder
        self.parameters = proof.parameters
        self.passed: dict[str, ast.expr] = {}
        if ast.Starred in map(type, call.args) or not all(each.arg for each in call.keywords):
            return
        self.passed |= {name: ast.Constant(value) for name, value in proof.defaults}
        self.passed |= passed_by(call, proof.positional)

    def facts(self, term: Term, claim: Claim) -> list[Fact]:
        argument = self.passed.get(term) if isinstance(term, str) else None
        if type(argument) is ast.Compare and claim[0] == "truth":
            return self.builder.test(argument)[not claim[1]]
        subject = self._subject(term)
        if subject and (value := literal(argument)) is not UNKNOWN:
            return [(subject, equals(value)), (subject, claim)]
        return [(subject, claim)] if subject else []

    def _subject(self, term: Term) -> str | None:
        if isinstance(term, str):
            is_parameter = term in self.parameters
            return (
                self.builder.of(self.passed.get(term))
                if is_parameter
                else self.builder.define(term)
            )
        template, operands = term
        parts = [subject for each in operands if (subject := self._subject(each))]
        return self.builder.compose(template, *parts) if len(parts) == len(operands) else None
