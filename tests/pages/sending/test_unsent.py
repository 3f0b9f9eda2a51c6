from lexreview.pages.sending.unsent import Unsent


def test_the_hidden_fields_of_a_verdict_are_kept_but_not_listed_as_typed():
    fields = {"chosen": ['["a", "hypernym", "b"]'], "seen_verdict": ["7"], "note": ["Too far."]}
    unsent = Unsent("/verdict/", "/", fields, is_whole=True)
    assert unsent.typed == [("note", "Too far.")]
    assert ("seen_verdict", "7") in unsent.pairs
