from datetime import timedelta

from lexreview.db.prepared import prepared
from lexreview.review.models import Verdict
from tests.factories import DOG, DOOR, WOLF, judge


def given(user, action, since, sources):
    own = Verdict.objects.filter(user=user, action=action, created_at__gte=since)
    return own.filter(source__among=sources, answer="accept")


def values(verdicts):
    return [[getattr(v, field.attname) for field in Verdict._meta.fields] for v in verdicts]


def test_a_prepared_query_gives_what_the_orm_gives_for_each_kind_of_argument(
    arabic, lexicographer, colleague
):
    dog, wolf = (judge(lexicographer, arabic, edge) for edge in (DOG, WOLF))
    fetch, found = prepared(given), []
    for arguments in (
        (lexicographer, dog.action, dog.created_at, {"ar-dog", "'); --", "%s"}),
        (lexicographer.pk, wolf.action, dog.created_at, ["ar-dog", "ar-wolf"]),
        (colleague, dog.action, dog.created_at, ["ar-dog"]),
        (lexicographer, dog.action, dog.created_at + timedelta(microseconds=1), ["ar-dog"]),
        (lexicographer, dog.action, dog.created_at, []),
    ):
        found.append(fetch(*arguments))
        assert values(found[-1]) == values(given(*arguments))
    assert found == [[dog], [wolf], [], [], []]


def test_a_prepared_query_is_built_once_and_reads_afresh_each_time(arabic, lexicographer):
    built = []

    @prepared
    def actions(source):
        built.append(source)
        return Verdict.objects.filter(source=source).values_list("action", "is_final")

    assert actions("ar-door") == []
    door = judge(lexicographer, arabic, DOOR)
    assert actions("ar-door") == [(door.action, False)]
    assert len(built) == 1
