"""Going back one release. Importing the file again goes forward."""

from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.errors import Conflict, Refusal
from lexreview.imports.releases.switching import Switch, finish_switches, switch_releases
from lexreview.imports.upgrading.rereading import reread_wordnets
from lexreview.jobs.context import JobContext
from lexreview.wordnets.identity.succession import succession
from lexreview.wordnets.models import Release, Wordnet


def release_before(wordnet: Wordnet) -> Release | None:
    """The one that the live release replaced, if it still has its data."""
    live = Release.objects.filter(pk=wordnet.current_release_id)
    before = Release.objects.filter(pk__in=live.values("previous"), is_pruned=False)
    return before.defer("report").first()


def has_gone_back(left: Release) -> bool:
    """Is the release that `left` replaced live again?"""
    return left.previous_id is not None and left.wordnet.release_id == left.previous_id


def check_way_back(left: Release) -> Release:
    """The release to go back to, for somebody who saw `left` as the live one."""
    names = {"wordnet": left.wordnet.key}
    if left.wordnet.release_id != left.pk:
        message = _("%(wordnet)s has had another release since. Look at it before you go back.")
        raise Conflict(message % names)
    if before := release_before(left.wordnet):
        return before
    message = _("%(wordnet)s has no earlier release with its data. Import the earlier file.")
    raise Refusal(message % names)


def go_back(user: User | None, left: Release, context: JobContext) -> None:
    """Make the release that `left` replaced the live one. Safe to repeat."""
    require_admin(user)
    finish_switches()
    switches = []
    if not has_gone_back(left):
        before = check_way_back(left)
        context.progress(f"Comparing {left.wordnet.key} with its last release", 0)
        switches.append(Switch(left, before, succession(left, before), is_step_back=True))
    switch_releases(user, switches, context)
    reread_wordnets(context)
