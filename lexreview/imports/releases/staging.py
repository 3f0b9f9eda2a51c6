"""Writing a lexicon's rows, unseen, as a release."""

from dataclasses import asdict

from lexreview.accounts.models import User
from lexreview.imports.planning.plans import Plan
from lexreview.imports.releases.rows import write_rows
from lexreview.jobs.context import JobContext
from lexreview.wordnets.models import READER, Release, Wordnet

REPORT_FORMAT = 1


def stage_release(user: User | None, plan: Plan, context: JobContext) -> Release:
    """Write the lexicon as a release that nothing reads until it is switched to."""
    lexicon = plan.lexicon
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
    write_rows(release, lexicon, context.progress)
    return release
