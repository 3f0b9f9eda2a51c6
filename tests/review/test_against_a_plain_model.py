"""Random work by three people over many releases. After each step, all agrees with the model."""

import random
import uuid
from collections import Counter
from itertools import combinations

import pytest
from lxml import etree, html

from lexreview.errors import Refusal
from lexreview.exports.exporting import create_export, export_bytes
from lexreview.formats.records import SynsetRecord
from lexreview.imports.going_back import go_back
from lexreview.review.changes.add_relation import AddRelation
from lexreview.review.decisions import deciding
from lexreview.review.decisions.lookups import decisions_of, placed
from lexreview.review.decisions.standing_marks import marks_in_force
from lexreview.review.models import Verdict
from lexreview.review.queue.answering import correction
from lexreview.review.reports.statistics import agreement, nominal_alpha
from lexreview.review.verdicts import landing, recording, undoing
from lexreview.review.verdicts.actions import last_action
from lexreview.review.verdicts.adjudication import reopen_decision
from lexreview.review.verdicts.marks import mark_synset
from lexreview.review.wordnet_settings import set_quorum
from lexreview.wordnets.access import find_wordnet
from tests.factories import entry, load, open_edges, person, publish, running_job
from tests.review.plain_model import PlainModel, implied

CONCEPTS = ["ant", "bee", "cat", "dog", "eel", "fox"]
# Each leads forward, so none closes a cycle, and `causes` stays apart from the hierarchy.
EDGES = [(a, kind, b) for a, b in combinations(CONCEPTS, 2) for kind in ("hypernym", "causes")][:16]
STEPS = 70


class Walk:
    def __init__(self, seed, client):
        self.random, self.client = random.Random(seed), client
        self.people = {name: person(name, "adjudicator") for name in ("one", "two", "three")}
        self.model = PlainModel(set(CONCEPTS))
        self.ids = {concept: f"s{number}" for number, concept in enumerate(CONCEPTS)}
        self.actions, self.done, self.releases, self.earlier = [], Counter(), 0, None
        self.bring()
        publish(self.wordnet, [(self.in_ids(edge), "copied", 0.9, {}) for edge in EDGES])
        self.queued = set(EDGES)

    @property
    def wordnet(self):
        return find_wordnet("zoo")

    def in_ids(self, edge):
        return self.ids[edge[0]], edge[1], self.ids[edge[2]]

    def bring(self):
        self.releases += 1
        present = sorted(self.model.present)
        synsets = [SynsetRecord(self.ids[name], "v", f"i-{name}", [name]) for name in present]
        load("zoo", "de", synsets, map(self.in_ids, sorted(self.model.in_file)), str(self.releases))

    def step(self):
        name = self.random.choice(
            ["judge"] * 6
            + ["undo"] * 3
            + ["change", "rule", "release"] * 2
            + ["correct", "judge_many", "mark", "reopen", "set_quorum", "step_back"]
        )
        self.user, self.action = self.random.choice(list(self.people)), uuid.uuid4()
        self.actions.append((self.user, self.action))
        try:
            getattr(self, name)()
            self.done[name] += 1
        except Refusal:
            self.done["refused"] += 1

    def some_edge(self):
        here = [edge for edge in EDGES if {edge[0], edge[2]} <= self.model.present]
        judged = [edge for edge in here if self.model.standing(edge)]
        return self.random.choice(self.random.choice([judged or here, here]))

    def some_answer(self):
        return self.random.choice(["accept"] * 4 + ["reject", "reject", "unsure"])

    def record(self, said, **options):
        entries = [entry(self.in_ids(edge), *details) for edge, *details in said]
        user = self.people[self.user]
        return recording.record_verdicts(user, self.wordnet, entries, action=self.action, **options)

    def judge(self):
        edge, answer = self.some_edge(), self.some_answer()
        is_first = not self.model.own(self.user, edge)
        reason = "unrelated" if answer == "reject" and is_first else ""
        self.record([(edge, answer, reason)])
        if is_first:
            self.model.give(self.user, edge, answer, self.action, reason)

    def change(self):
        edge, answer = self.some_edge(), self.some_answer()
        note = self.random.choice([None, "", "a note"])
        self.record([(edge, answer, None, note)], replace=True)
        self.model.give(self.user, edge, answer, self.action, None, note)

    def rule(self):
        edge, answer = self.some_edge(), self.random.choice(["accept", "reject"])
        self.record([(edge, answer)], is_final=True, replace=True)
        self.model.give(self.user, edge, answer, self.action, is_ruling=True)

    def judge_many(self):
        fresh = {self.some_edge() for _ in range(8)}
        edges = sorted(edge for edge in fresh if not self.model.own(self.user, edge))
        answer = self.some_answer()
        for place in self.record([(edge, answer) for edge in edges], partly=True).recorded:
            self.model.give(self.user, edges[place], answer, self.action)

    def correct(self):
        wrong = self.some_edge()
        right = wrong[0], "causes" if wrong[1] == "hypernym" else "hypernym", wrong[2]
        if self.model.own(self.user, wrong) or self.model.own(self.user, right):
            return
        entries = correction(
            self.wordnet, entry(self.in_ids(wrong), ""), AddRelation(*self.in_ids(right))
        )
        recording.record_verdicts(self.people[self.user], self.wordnet, entries, action=self.action)
        self.model.give(self.user, wrong, "reject", self.action, "wrong_type")
        self.model.give(self.user, right, "accept", self.action)

    def mark(self):
        kind, concept = self.random.choice([("parentless", "bee"), ("blocked", "fox")])
        mark_synset(self.people[self.user], self.wordnet, kind, self.ids[concept], self.action)
        if (self.user, kind, concept) not in self.model.marks.values():
            self.model.marks[self.action] = self.user, kind, concept

    def undo(self):
        user, action = self.random.choice(self.actions[-self.random.choice([2, 3, STEPS]) :])
        undoing.undo_action(self.people[user], self.wordnet, action)
        self.model.undo(action)

    def reopen(self):
        edge = self.some_edge()
        if decision := self.decisions().get(edge):
            reopen_decision(self.people[self.user], decision)
            self.model.retract(self.model.kept(edge))

    def set_quorum(self):
        self.model.quorum = self.random.choice([1, 1, 2, 3])
        set_quorum(self.people[self.user], self.wordnet, self.model.quorum)

    def release(self):
        """Ids are dealt anew, a concept may go or return, and the file takes or drops relations."""
        self.earlier = self.ids, self.model.present, self.model.in_file, self.queued
        present = set(CONCEPTS) - set(self.random.sample(CONCEPTS, self.random.choice([0, 0, 1])))
        # One that goes takes an id along that no other gets.
        numbers = self.random.sample(range(len(CONCEPTS)), len(CONCEPTS))
        ids = {name: f"s{number}" for name, number in zip(CONCEPTS, numbers, strict=True)}
        self.ids = {name: ids[name] if name in present else f"no-{name}" for name in CONCEPTS}
        known = sorted(self.model.exported())
        kept = {e for e in known if {e[0], e[2]} <= present and self.random.random() < 0.6}
        self.model.release(present, kept)
        self.queued = {edge for edge in self.queued if {edge[0], edge[2]} <= present}
        self.bring()

    def step_back(self):
        if self.earlier:
            go_back(None, self.wordnet.release, running_job())
            (self.ids, present, in_file, self.queued), self.earlier = self.earlier, None
            self.model.release(present, in_file, is_step_back=True)

    def decisions(self):
        """By the concepts that their verdicts saw."""
        seen = dict(Verdict.objects.values_list("key", "ends"))
        found = {}
        for decision in decisions_of(self.wordnet).filter(verdict_key__in=seen):
            source, target = (end["lemmas"][0] for end in seen[decision.verdict_key])
            assert found.setdefault((source, decision.relation, target), decision) is decision
        return found

    def check_decisions(self):
        model, found = self.model, self.decisions()
        assert {e: d.outcome for e, d in found.items()} == {
            said.edge: model.outcome(said.edge) for said in model.said
        }
        for edge, decision in found.items():
            assert decision.cause in ("gone", "other_concept") or (
                decision.outcome == "open" or decision.change.edge == self.in_ids(edge)
            )
        edges = {decision.verdict_key: edge for edge, decision in found.items()}
        assert [
            (v.user.username, edges[v.key], v.answer, v.reason, v.note, v.is_final)
            for v in placed(Verdict.objects.standing().select_related("user").order_by("pk"))
        ] == [(s.user, s.edge, s.answer, s.reason, s.note, s.is_ruling) for s in model.standing()]

    def check_queue(self):
        model, marks = self.model, self.model.marks_in_force()
        assert marks_in_force(self.wordnet) == {(kind, self.ids[name]) for kind, name in marks}
        known = model.in_file | model.edges("accepted")
        asked = {
            edge
            for edge in EDGES
            if model.outcome(edge) in ("open", "pending")
            and not (edge in known or implied(edge, known) or ("blocked", edge[2]) in marks)
            and not (edge[1] == "hypernym" and ("parentless", edge[0]) in marks)
        }
        wanted = asked & (self.queued | model.edges("pending"))
        assert set(map(self.in_ids, wanted)) <= open_edges(self.wordnet)
        assert open_edges(self.wordnet) <= set(map(self.in_ids, asked))

    def check_pages_and_export(self):
        model, user = self.model, self.people[self.user]
        self.client.force_login(user)
        standing = {s.action for s in model.standing()} | set(model.marks)
        own = [action for name, action in self.actions if name == self.user and action in standing]
        last = last_action(user, self.wordnet)
        assert (last and last.key) == (own[-1] if own else None)

        history = html.fromstring(self.client.get("/history/").text)
        offered = history.xpath("//form[contains(@action, '/undo/')][.//button]/*[@name='action']")
        assert {uuid.UUID(each.value) for each in offered} - set(model.marks) == (
            set(own) - set(model.marks)
        )

        shown = [
            s for s in model.standing() if s.user == self.user or model.outcome(s.edge) != "pending"
        ]
        overall = self.client.get("/dashboard/").context["overall"]
        assert overall.answers == Counter(s.answer for s in shown)
        units, found = model.blind_units(), agreement(user, [self.wordnet], None)
        assert (found and (found.candidates, found.alpha)) == (
            (len(units), pytest.approx(nominal_alpha(units))) if units else None
        )

        file = etree.fromstring(export_bytes(None, create_export(None, self.wordnet)))
        assert {
            (link.getparent().get("id"), link.get("relType"), link.get("target"))
            for link in file.xpath("//SynsetRelation[@relType='hypernym' or @relType='causes']")
        } == set(map(self.in_ids, model.exported()))


@pytest.mark.parametrize("seed", range(4))
def test_all_agrees_with_a_plain_model_of_what_should_stand(db, client, monkeypatch, seed):
    if seed % 2:  # As if everything were bulk work.
        for module in (landing, recording, undoing):
            monkeypatch.setattr(module, "MOST_AT_ONCE", 2)
        monkeypatch.setattr(deciding, "DECISIONS_AT_ONCE", 7)
        monkeypatch.setattr(deciding, "STATUSES_AT_ONCE", 7)
    walk = Walk(seed, client)
    for number in range(STEPS):
        walk.step()
        walk.check_decisions()
        walk.check_queue()
        if number % 5 == 4:
            walk.check_pages_and_export()
    assert walk.done["release"] and walk.done["undo"] and len(walk.model.said) > 15
