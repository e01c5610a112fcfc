"""One module for each kind of case, named as the kind is."""

from typing import Protocol

from plumbing.messages import Answer, Ask, Case, Expect


class Kind(Protocol):
    def lines(self, case: Case) -> list[str]:
        """The source that puts the question to JAX, given source.variables()."""

    def answer(self, case: Case, ask: Ask) -> Answer:
        """Runs the case alone, as a user would. May raise what JAX raises."""

    def checks(self, case: Case, expect: Expect) -> list[str]:
        """Source that follows `lines`, and fails unless the answer is the expected one."""
