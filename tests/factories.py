"""Small wordnets, people and queues for tests."""

import hashlib

from lexreview.accounts.people import create_user
from lexreview.formats.records import Lexicon, SynsetRecord
from lexreview.imports.importing import import_lexicons
from lexreview.jobs.context import JobContext
from lexreview.jobs.models import Job, State
from lexreview.review.candidates.batches import Suggestion, publish_batch, stage_batch
from lexreview.review.candidates.filters import open_candidates
from lexreview.review.changes.add_relation import AddRelation
from lexreview.review.decisions.lookups import current_decisions
from lexreview.review.models import Verdict
from lexreview.review.verdicts.entries import Entry
from lexreview.review.verdicts.recording import record_verdict
from lexreview.wordnets.access import find_wordnet, set_role

PASSWORD = "a long test password"

# name: (English gloss, Arabic lemmas or None)
CONCEPTS = {
    "entity": ("whatever exists", ["كِيَان"]),
    "animal": ("a living thing that moves and feeds", ["حَيَوَان"]),
    "canine": ("an animal of the dog family", None),
    "dog": ("a canine kept by people", ["كَلْب"]),
    "wolf": ("a wild canine that hunts in packs", ["ذِئْب"]),
    "puppy": ("a young dog", ["جَرْو"]),
    "building": ("a structure with a roof and walls", ["مَبْنًى", "بِنَايَة"]),
    "house": ("a building in which people live", ["بَيْت", "بيْت", "مَنْزِل", "دَار"]),
    "school": ("a building in which children are taught", ["مَدْرَسَة"]),
    "door": ("the movable barrier at an entrance", ["بَاب"]),
    "verse": ("a line of a poem", ["بَيْت"]),
    "walk": ("move on foot", ["مَشَى"]),
}
ENGLISH_PARENTS = {
    "animal": "entity",
    "canine": "animal",
    "dog": "canine",
    "wolf": "canine",
    "puppy": "dog",
    "building": "entity",
    "house": "building",
}

DOG = ("ar-dog", "hypernym", "ar-animal")
WOLF = ("ar-wolf", "hypernym", "ar-animal")
SCHOOL = ("ar-school", "hypernym", "ar-building")
SCHOOL_HOUSE = ("ar-school", "hypernym", "ar-house")
SCHOOL_ENTITY = ("ar-school", "hypernym", "ar-entity")
DOOR = ("ar-door", "holo_part", "ar-house")
VERSE = ("ar-verse", "hypernym", "ar-entity")

QUEUE = [
    (DOG, "bridged", 0.98, {"skipped": ["i-canine"]}),
    (WOLF, "bridged", 0.95, {"skipped": ["i-canine"]}),
    (SCHOOL, "model", 0.8, {"gloss_term": "building", "neighbours": ["ar-house"], "ntn_rank": 1}),
    (DOOR, "model", 0.6, {"ntn_rank": 2}),
    (VERSE, "model", 0.2, {"ntn_rank": 4}),
    (SCHOOL_HOUSE, "model", 0.1, {"ntn_rank": 2}),
    (SCHOOL_ENTITY, "model", 0.05, {"ntn_rank": 3}),
]


def person(name, role=None, wordnet=None, is_admin=False):
    user = create_user(None, name, is_admin=is_admin)
    user.set_password(PASSWORD)
    user.save()
    if role:
        set_role(None, user, wordnet, role)
    return user


def running_job():
    return JobContext(Job.objects.create(kind="test", queue="foreground", state=State.RUNNING))


def load(key, language, synsets, relations=(), version="1"):
    """Import a lexicon made of SynsetRecords, and return its wordnet."""
    lexicon = Lexicon(key, f"Test {key}", language, version, "tab", synsets=list(synsets))
    lexicon.relations = list(relations)
    lexicon.digest = hashlib.sha256(repr(lexicon).encode()).hexdigest()
    import_lexicons(None, [lexicon], running_job(), replace=True)
    return find_wordnet(key)


def _pos(name):
    return "v" if name == "walk" else "n"


def english():
    synsets = [
        SynsetRecord(f"en-{name}", _pos(name), f"i-{name}", [name], definitions=[gloss])
        for name, (gloss, _) in CONCEPTS.items()
    ]
    parents = [(f"en-{a}", "hypernym", f"en-{b}") for a, b in ENGLISH_PARENTS.items()]
    return load("test-en", "en", synsets, parents)


def arabic_synsets():
    synsets = {
        name: SynsetRecord(f"ar-{name}", _pos(name), f"i-{name}", lemmas)
        for name, (_, lemmas) in CONCEPTS.items()
        if lemmas
    }
    synsets["school"].roots, synsets["school"].plurals = ["درس"], ["مَدَارِس"]
    return synsets


def suggestions(rows):
    return [Suggestion(AddRelation.of(edge), *rest) for edge, *rest in rows]


def entry(edge, *said, **named):
    return Entry(AddRelation.of(edge), *said, **named)


def candidate_key(wordnet, edge):
    return AddRelation.of(edge).key(wordnet)


def publish(wordnet, rows, floor=0.5, run_number=None):
    """Publish (edge, origin, confidence, evidence) rows as the wordnet's queue."""
    batch = stage_batch(wordnet, suggestions(rows), run_number=run_number, floor=floor)
    publish_batch(None, batch)
    return batch


def arabic_with_queue():
    english()
    wordnet = load("test-ar", "arb", arabic_synsets().values())
    publish(wordnet, QUEUE)
    return wordnet


def judge(user, wordnet, edge, answer="accept", reason="", **options):
    return record_verdict(user, wordnet, entry(edge, answer, reason), **options)


def decision_on(edge):
    return current_decisions().get(
        source=edge[0], relation=edge[1], target=edge[2], is_displaced=False
    )


def outcome(edge):
    return decision_on(edge).outcome


def open_edges(wordnet):
    return {candidate.change.edge for candidate in open_candidates(find_wordnet(wordnet.key))}


def standing_verdicts():
    return [(v.change.edge, v.answer, v.reason) for v in Verdict.objects.standing().order_by("pk")]
