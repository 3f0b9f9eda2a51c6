"""Importing releases. One that would destroy by surprise is refused until somebody says yes."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.errors import Refusal
from lexreview.formats.memory import collector_paused
from lexreview.formats.records import Lexicon
from lexreview.imports.planning.comparing import compare, write_differences
from lexreview.imports.planning.destinations import check_key
from lexreview.imports.planning.plans import is_current, live_releases, plan_import
from lexreview.imports.planning.surprises import Unconfirmed, find_surprise, why_older
from lexreview.imports.releases.pruning import prune_releases
from lexreview.imports.releases.staging import stage_release
from lexreview.imports.releases.switching import Switch, finish_switches, switch_releases
from lexreview.imports.sources.files import read_files
from lexreview.jobs.context import JobContext
from lexreview.wordnets.identity.succession import Succession, succession
from lexreview.wordnets.models import Release


class Imported(TypedDict):
    """What an import did, as JSON that a job can keep."""

    releases: list[int]
    unchanged: list[str]
    skipped: list[str]


@collector_paused()
def import_files(
    user: User | None, files: Sequence[tuple[Path, str]], context: JobContext, **choices: Any
) -> Imported:
    """Import (path, name to show) pairs, with the `choices` of `import_lexicons`."""
    require_admin(user)
    return import_lexicons(user, read_files(files, context.progress), context, **choices)


@collector_paused()
def import_lexicons(
    user: User | None,
    lexicons: Sequence[Lexicon],
    context: JobContext,
    *,
    replace: bool = False,
    consents: Collection[str] = (),
    key: str = "",
    keys: Mapping[str, str] | None = None,
    left_out: Collection[str] = (),
) -> Imported:
    """Import all of them or, if one is refused, none. Raises `Unconfirmed` at a surprise.

    `replace` says yes to any surprise, and `consents` to some. `key` is the wordnet of the only
    lexicon; `keys` and `left_out` go by the ids in the files.
    """
    require_admin(user)
    wanted = [lexicon for lexicon in lexicons if lexicon.base_id not in left_out]
    plans = plan_import(wanted, {**_only_one(lexicons, key), **(keys or {})})
    staged = [(plan, stage_release(user, plan, context)) for plan in plans.releases]
    finish_switches()
    switches, compared = [], []
    for plan, release in staged:
        heirs = Succession()
        if plan.previous:
            context.progress(f"Comparing {plan.key} with its last release", 0)
            heirs = succession(plan.previous, release)
            compared.append((plan, release, compare(plan.previous, plan.lexicon, heirs)))
        switches.append(Switch(plan.previous, release, heirs, is_older=any(why_older(plan))))
    surprises = [
        surprise
        for plan, release, comparison in compared
        if not replace and plan.consent not in consents
        if (surprise := find_surprise(plan, release, comparison))
    ]
    if surprises:
        prune_releases(context.job)
        asked = {surprise["key"] for surprise in surprises}
        raise Unconfirmed(surprises, [p.key for p in plans.releases if p.key not in asked])

    for _plan, release, comparison in compared:
        write_differences(release, comparison)
    switch_releases(user, switches, context)
    # With those of an earlier attempt, which may have been killed after it had published them.
    published = Release.objects.filter(job=context.job).exclude(number=None).order_by("pk")
    made = dict(published.values_list("pk", "wordnet__key"))
    return {
        "releases": list(made),
        "unchanged": [key for key in plans.unchanged if key not in made.values()],
        "skipped": plans.skipped,
    }


def _only_one(lexicons: Sequence[Lexicon], key: str) -> dict[str, str]:
    """Others may come with it if they are here already, as Princeton WordNet with a tab file."""
    if not key:
        return {}
    live, ids = live_releases(), {lexicon.base_id for lexicon in lexicons}
    if key not in live:
        check_key(key)
    if len(ids) > 1:
        ids = {x.base_id for x in lexicons if not is_current(x, live.get(x.id))} or ids
    if len(ids) > 1:
        message = _("One id cannot name several wordnets. Import them one at a time: %(ids)s")
        raise Refusal(message % {"ids": ", ".join(sorted(ids))})
    return dict.fromkeys(ids, key)
