"""What should stand, said as plainly as possible: about concepts, with no ids and no database."""

from dataclasses import dataclass, field

OUTCOMES = {"accept": "accepted", "reject": "rejected", "unsure": "disputed"}


@dataclass(eq=False)
class Said:
    user: str
    edge: tuple
    answer: str
    reason: str
    note: str
    is_ruling: bool
    action: object
    changes: "Said | None"
    knew_others: bool
    is_undone: bool = False
    predates_removal: bool = False


@dataclass
class PlainModel:
    present: set
    in_file: set = field(default_factory=set)
    quorum: int = 1
    said: list = field(default_factory=list)
    marks: dict = field(default_factory=dict)
    """(user, kind, concept) by action."""
    have_seen: set = field(default_factory=set)
    """(user, edge) pairs: the person has seen a decision that others had a part in."""

    def kept(self, edge=None):
        return [s for s in self.said if not s.is_undone and edge in (None, s.edge)]

    def standing(self, edge=None):
        changed = [s.changes for s in self.kept()]
        return [s for s in self.kept(edge) if s not in changed]

    def own(self, user, edge):
        return sorted((s for s in self.standing(edge) if s.user == user), key=lambda s: s.is_ruling)

    def knows_others(self, user, edge):
        others = [s for s in self.standing(edge) if s.user != user]
        if others and self.outcome(edge) not in ("open", "pending"):
            self.have_seen.add((user, edge))
        return (user, edge) in self.have_seen

    def give(self, user, edge, answer, action, reason=None, note=None, is_ruling=False):
        """A reason or note of None keeps the earlier one."""
        own = self.own(user, edge)
        if own and not is_ruling:
            last = own[-1]
            if (
                answer == last.answer
                and reason in (None, last.reason)
                and note in (None, last.note)
            ):
                return
            is_ruling = last.is_ruling
        earlier = own[-1] if own and own[-1].is_ruling == is_ruling else None
        if reason is None:
            reason = earlier.reason if earlier and answer == "reject" else ""
        if note is None:
            note = earlier.note if earlier else ""
        if is_ruling:
            self.have_seen.add((user, edge))
        knew = self.knows_others(user, edge)
        self.said.append(Said(user, edge, answer, reason, note, is_ruling, action, earlier, knew))

    def retract(self, some):
        for said in some:
            self.knows_others(said.user, said.edge)
        for said in some:
            said.is_undone = True

    def undo(self, action):
        self.retract([s for s in self.standing() if s.action == action])
        self.marks.pop(action, None)

    def release(self, present, in_file, is_step_back=False):
        for said in self.said:
            if said.edge in self.in_file - in_file and not is_step_back:
                said.predates_removal = True
        self.present, self.in_file = present, in_file

    def outcome(self, edge):
        standing = self.standing(edge)
        if not standing:
            return "open"
        if not {edge[0], edge[2]} <= self.present or self._was_removed(edge):
            return "held"
        if rulings := [s for s in standing if s.is_ruling]:
            return OUTCOMES[rulings[-1].answer]
        if len(standing) < self.quorum:
            return "pending"
        given_up = [s.changes for s in self.kept(edge) if s.changes and s.knew_others]
        answers = {s.answer for s in standing + given_up}
        return OUTCOMES[answers.pop()] if len(answers) == 1 else "disputed"

    def _was_removed(self, edge):
        is_ruled = any(s.is_ruling and not s.predates_removal for s in self.standing(edge))
        accepts = [s for s in self.kept(edge) if s.answer == "accept" and s.predates_removal]
        return edge not in self.in_file and bool(accepts) and not is_ruled

    def edges(self, *outcomes):
        return {s.edge for s in self.said if self.outcome(s.edge) in outcomes}

    def marks_in_force(self):
        placed = {
            edge[0] for edge in self.in_file | self.edges("accepted") if edge[1] == "hypernym"
        }
        said = [(kind, concept) for _user, kind, concept in self.marks.values()]
        return {
            (kind, concept)
            for kind, concept in said
            if said.count((kind, concept)) >= self.quorum
            and concept in self.present
            and not (kind == "parentless" and concept in placed)
        }

    def exported(self):
        return self.in_file | {e for e in self.edges("accepted") if not implied(e, self.in_file)}

    def blind_units(self):
        """Each candidate's blind answers, where there are several and all are in."""
        units = []
        for edge in self.edges("accepted", "rejected", "disputed", "held"):
            blind = {s.user: s.answer for s in self.kept(edge) if not s.knew_others}
            units += [list(blind.values())] if len(blind) > 1 else []
        return units


def implied(edge, edges):
    """By a chain of two or more hypernyms."""
    source, kind, target = edge
    steps = [end for start, how, end in edges if (start, how) == (source, "hypernym")]
    rest = [(step, kind, target) for step in steps if step != target]
    return kind == "hypernym" and any(each in edges or implied(each, edges) for each in rest)
