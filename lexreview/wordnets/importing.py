"""Writing a lexicon's rows, unseen, and then making them the wordnet's release."""

import uuid
from dataclasses import asdict

from django.db.models import Max
from django.utils import timezone

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.jobs.context import JobContext
from lexreview.wordnets.models import Release, Wordnet
from lexreview.wordnets.planning import Plan
from lexreview.wordnets.rows import write_rows

REPORT_FORMAT = 1


def stage_release(user: User | None, plan: Plan, context: JobContext) -> Release:
    """Write the lexicon as a release that nothing reads until `publish_release`."""
    lexicon, progress = plan.lexicon, context.progress
    wordnet, _ = Wordnet.objects.get_or_create(
        key=lexicon.id, defaults={"label": lexicon.label, "language": lexicon.language}
    )
    release = Release.objects.create(
        wordnet=wordnet,
        user=user,
        job=context.job,
        previous=plan.previous,
        lexicon_id=lexicon.id,
        version=lexicon.version,
        format=lexicon.format,
        metadata=lexicon.metadata | {"label": lexicon.label, "language": lexicon.language},
        file_name=lexicon.file_name,
        checksum=lexicon.digest,
        original=plan.original.file,
        original_checksum=plan.original.checksum,
        extensions=plan.extensions,
        synset_count=len(lexicon.synsets),
        relation_count=len(lexicon.relations),
        report={
            "format": REPORT_FORMAT,
            "findings": [asdict(finding) for finding in lexicon.findings],
            "counts": dict(lexicon.finding_counts),
        },
    )
    write_rows(release, lexicon, progress)
    return release


def publish_release(user: User | None, wordnet: Wordnet, release: Release) -> None:
    """Make a staged release the current one. The caller holds the wordnet's lock."""
    if wordnet.release_id is None:
        _choose_reference(wordnet, release)
    wordnet.release, wordnet.graph_token = release, uuid.uuid4()
    wordnet.label, wordnet.language = release.metadata["label"], release.metadata["language"]
    wordnet.save()
    release.number = wordnet.releases.aggregate(last=Max("number", default=0))["last"] + 1
    release.published_at = timezone.now()
    release.save(update_fields=["number", "published_at"])
    audit(user, "import", wordnet.key, f"version {release.version}")


def _choose_reference(wordnet: Wordnet, release: Release) -> None:
    """The first English wordnet is the reference of all others, whichever came first."""
    wordnet.reference = Wordnet.objects.live().filter(is_reference=True).first()
    is_english = release.metadata["language"].lower().split("-")[0] in ("en", "eng")
    wordnet.is_reference = is_english and wordnet.reference is None and release.relation_count > 0
    wordnet.inherits = release.relation_count == 0
    if wordnet.is_reference:
        Wordnet.objects.reviewed().filter(reference=None).update(reference=wordnet)
