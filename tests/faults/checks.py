"""What must hold whatever has happened, read in SQL and with none of the product's code.

Each check takes `rows`, which queries one moment of the database, and yields what is wrong.
"""

import json
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

from tests.faults import editions

ACTIVE = "state IN ('queued', 'running')"
_PARENT = "type IN ('hypernym', 'instance_hypernym')"
_IS_CURRENT = "release_id IN (SELECT release_id FROM wordnets_wordnet)"
_LIVE_BATCH = """(SELECT id FROM review_batch WHERE release_id = w.release_id
    AND turn IS NOT NULL ORDER BY turn DESC LIMIT 1)"""


def lost_verdicts(rows, ledger):
    """Those that are not there exactly once, as given; and refused ones that are there."""
    found = defaultdict(list)
    for note, *verdict in rows("""SELECT v.note, v.source, v.type, v.target, v.answer,
            (SELECT count(*) FROM review_verdict r WHERE r.retracts_id = v.id),
            (SELECT outcome FROM review_decision d
                WHERE d.verdict_key = v.key AND d.release_id = w.release_id)
            FROM review_verdict v JOIN wordnets_wordnet w ON w.id = v.wordnet_id
            WHERE NOT EXISTS (SELECT 1 FROM review_stage WHERE token = v.stage)"""):
        found[note].append(verdict)
    for note, said in ledger.acknowledged.items():
        if [tuple(verdict[:4]) for verdict in found[note]] != [said]:
            yield f"{note} is there {len(found[note])} times, or not as given"
            continue
        *_, retractions, outcome = found[note][0]
        if not (note in ledger.undone) <= retractions <= (note in ledger.undo_asked):
            yield f"{note} has {retractions} retractions"
        elif not retractions and outcome in (None, "open"):
            yield f"{note} led to no decision"
    yield from (f"{note} was refused, yet is there" for note in ledger.refused if found[note])


def half_imports(rows):
    versions = set()
    for key, version, *sizes in rows("""SELECT w.key, r.version,
            (SELECT count(*) FROM wordnets_synset WHERE release_id = r.id),
            (SELECT count(*) FROM wordnets_relation WHERE release_id = r.id),
            (SELECT count(DISTINCT synset) FROM wordnets_searchkey WHERE release_id = r.id)
            FROM wordnets_wordnet w JOIN wordnets_release r ON r.id = w.release_id"""):
        whole = editions.wordnet(key, int(version))
        if sizes != [len(whole.synsets), len(whole.relations), len(whole.synsets)]:
            yield f"edition {version} of {key} is live with {sizes} rows"
        if key in editions.REVIEWED:
            versions.add(version)
    if len(versions) > 1:
        yield f"the files of one upload are live in the editions {sorted(versions)}"


def half_batches(rows):
    """A run's live batch has all that the model proposed, and the run's others are published."""
    for key, batch, size, counts, held_back in rows(f"""SELECT w.key, b.id,
            (SELECT count(*) FROM review_candidate WHERE batch_id = b.id),
            CAST(r.counts AS text),
            (SELECT count(*) FROM training_run_batches o JOIN review_batch p ON p.id = o.batch_id
                WHERE o.run_id = r.id AND p.turn IS NULL)
            FROM wordnets_wordnet w JOIN review_batch b ON b.id = {_LIVE_BATCH}
            LEFT JOIN training_run_batches m ON m.batch_id = b.id
            LEFT JOIN training_run r ON r.id = m.run_id WHERE b.run_number IS NOT NULL"""):
        least = sum(json.loads(counts)[key].values()) if counts else 1
        if size < least or held_back:
            yield f"batch {batch} is live with {size} of {least} rows; {held_back} others are not"


def accepted_cycles(rows):
    parents = defaultdict(set)
    for source, target in rows(f"""
            SELECT source, target FROM review_decision
            WHERE outcome = 'accepted' AND {_PARENT} AND {_IS_CURRENT}
            UNION SELECT source, target FROM wordnets_relation
            WHERE {_PARENT} AND {_IS_CURRENT}"""):
        parents[source].add(target)
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        yield " > ".join(error.args[1])


def stuck_jobs(rows):
    """For when the site has had time to finish."""
    wrong = f"{ACTIVE} OR state = 'cancelled' OR state = 'failed' AND error = ''"
    for job in rows(f"SELECT kind, id, state FROM jobs_job WHERE {wrong}"):
        yield "{} {} is {}".format(*job)


AT_ANY_MOMENT = (half_imports, half_batches, accepted_cycles)

_ONE_LIVE = f"(SELECT max({_LIVE_BATCH}) FROM wordnets_wordnet w)"
PLANTED = [
    (half_imports, "DELETE FROM wordnets_synset WHERE key = 'it7'"),
    (half_imports, "DELETE FROM wordnets_relation WHERE source = 'de1'"),
    (
        half_imports,
        """UPDATE wordnets_wordnet SET release_id = (SELECT max(id) FROM wordnets_release
            WHERE wordnet_id = wordnets_wordnet.id AND id < wordnets_wordnet.release_id
            AND published_at IS NOT NULL) WHERE key = 'de'""",
    ),
    (half_batches, f"DELETE FROM review_candidate WHERE batch_id = {_ONE_LIVE}"),
    (
        accepted_cycles,
        f"""UPDATE review_decision SET outcome = 'accepted', type = 'hypernym', source = 'it0',
            target = 'it1' WHERE id = (SELECT min(id) FROM review_decision WHERE {_IS_CURRENT})""",
    ),
    (stuck_jobs, "UPDATE jobs_job SET state = 'running' WHERE id = 1"),
    (stuck_jobs, "UPDATE jobs_job SET state = 'failed', error = '' WHERE id = 1"),
]
"""Faults that a check must notice. Verdicts cannot be changed, so theirs are put in the ledger."""
