"""Writing a lexicon's rows, unseen, and then making them the wordnet's release."""

import uuid
from dataclasses import asdict

from django.db.models import Max
from django.utils import timezone

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.imports.planning.plans import Plan
from lexreview.imports.releases.references import choose_reference
from lexreview.imports.releases.rows import write_rows
from lexreview.jobs.context import JobContext
from lexreview.wordnets.models import READER, Release, Wordnet

REPORT_FORMAT = 1


def stage_release(user: User | None, plan: Plan, context: JobContext) -> Release:
    """Write the lexicon as a release that nothing reads until `publish_release`."""
    lexicon, progress = plan.lexicon, context.progress
    wordnet, _ = Wordnet.objects.get_or_create(
        key=plan.key, defaults={"label": lexicon.label, "language": lexicon.language}
    )
    release = Release.objects.create(
        wordnet=wordnet,
        user=user,
        job=context.job,
        previous=plan.previous,
        lexicon_id=lexicon.id,
        version=lexicon.version,
        format=lexicon.format,
        reader=READER,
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
    """Make a staged release the current one. The caller holds every wordnet's lock."""
    if wordnet.release_id is None:
        choose_reference(wordnet, release)
    make_current(wordnet, release)
    release.number = wordnet.releases.aggregate(last=Max("number", default=0))["last"] + 1
    release.published_at = timezone.now()
    release.save(update_fields=["number", "published_at"])
    audit(user, "import", wordnet.key, f"version {release.version}")


def make_current(wordnet: Wordnet, release: Release) -> None:
    wordnet.release, wordnet.graph_token = release, uuid.uuid4()
    wordnet.label, wordnet.language = release.metadata["label"], release.metadata["language"]
    wordnet.save()
    Release.objects.filter(pk=release.pk).update(last_job=None)
