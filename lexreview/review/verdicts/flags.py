"""Flags: faults that no verdict can mend, listed for the wordnet's maintainer."""

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from lexreview.accounts.models import User
from lexreview.errors import Refusal
from lexreview.review.choices import FlagKind
from lexreview.review.decisions.locking import locked
from lexreview.review.decisions.views import view_of
from lexreview.review.models import Flag
from lexreview.review.verdicts.entries import check_note, require_synset
from lexreview.review.verdicts.recording import require_reviewable
from lexreview.wordnets.access import require_role
from lexreview.wordnets.models import Role, Wordnet
from lexreview.wordnets.synsets import fetch_synsets
from ntnmodel.relations.types import Edge, canonical


def flag_synset(
    user: User,
    wordnet: Wordnet,
    synset: str,
    kind: str,
    note: str = "",
    seen_release: int | None = None,
) -> Flag:
    if kind not in FlagKind.values or kind == FlagKind.WRONG_RELATION:
        raise Refusal(_("A synset cannot be flagged as %(kind)s.") % {"kind": kind})
    require_synset(wordnet, fetch_synsets(wordnet, [synset]), synset)
    return _raise_flag(user, wordnet, kind, (synset, "", ""), note, seen_release)


def flag_relation(
    user: User, wordnet: Wordnet, edge: Edge, note: str = "", seen_release: int | None = None
) -> Flag:
    edge = canonical(*edge)
    if edge not in view_of(wordnet).graph:
        raise Refusal(_("Only a known relation can be flagged. Reject a candidate instead."))
    return _raise_flag(user, wordnet, FlagKind.WRONG_RELATION, edge, note, seen_release)


def _raise_flag(
    user: User, wordnet: Wordnet, kind: str, subject: Edge, note: str, seen_release: int | None
) -> Flag:
    require_role(user, wordnet)
    check_note(note)
    synset, relation, target = subject
    with locked(wordnet) as current:  # So that a double press raises one flag.
        require_reviewable(current, seen_release or wordnet.release_id)
        return wordnet.flags.get_or_create(
            kind=kind,
            synset=synset,
            type=relation,
            target=target,
            note=note,
            user=user,
            closed_at=None,
            lost__isnull=True,
        )[0]


def close_flag(user: User, flag: Flag) -> None:
    """Take back one's own flag or, as an adjudicator, anyone's that has been dealt with."""
    _own_or_adjudicated(user, flag).filter(closed_at=None).update(closed_at=timezone.now())


def reopen_flag(user: User, flag: Flag) -> None:
    _own_or_adjudicated(user, flag).update(closed_at=None)


def _own_or_adjudicated(user: User, flag: Flag) -> QuerySet[Flag]:
    require_role(user, flag.wordnet, Role.LEXICOGRAPHER if flag.user == user else Role.ADJUDICATOR)
    return Flag.objects.filter(pk=flag.pk)
