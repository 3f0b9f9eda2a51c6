from itertools import count

import pytest

from ntnmodel.text.mentions import Dictionary
from ntnmodel.text.words import tokens, written_tokens


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("पालतू कुत्ता, जो भौंकता है।", "पालतू कुत्ता , जो भौंकता है ।"),
        ("தமிழ் மொழி", "தமிழ் மொழி"),
        ("ශ්\u200dරී ලංකා", "ශ්\u200dරී ලංකා"),
        ("שָׁלוֹם רַב", "שָׁלוֹם רַב"),
        ("一种DNA病毒。", "一 种 DNA 病 毒 。"),
        ("白いコーヒーカップ", "白 い コーヒーカップ"),
        ("น้ำดื่ม", "น้ ำ ดื่ ม"),
        ("작은 강아지", "작은 강아지"),
        ("مَبْنًى (كبير)، للسكن", "مبنى ( كبير ) ، للسكن"),
        ("Ba\u0308ren-Höhle, 3 m²", "Ba\u0308ren Höhle , 3 m²"),
        ("l'università", "l ' università"),
    ],
)
def test_text_is_split_as_its_script_asks(text, expected):
    assert written_tokens(text) == expected.split()


@pytest.mark.parametrize("words", ["कुल कल कूल", "かき かぎ", "ปา ป่า ป้า"])
def test_words_that_differ_by_a_sign_stay_apart(words):
    assert len({tuple(tokens(word)) for word in words.split()}) == len(words.split())


@pytest.mark.parametrize(
    ("lemmas", "gloss", "found"),
    [
        ("动物 哺乳动物 植物 哺乳", "一种哺乳动物", "哺乳动物 哺乳 动物"),
        ("โรงเรียน โรงแรม", "ครูในโรงเรียนเล็ก", "โรงเรียน"),
        ("जानवर वर", "एक पालतू जानवर", "जानवर"),
    ],
)
def test_a_gloss_names_its_lemmas_with_or_without_spaces(lemmas, gloss, found):
    dictionary = Dictionary("xx", count())
    numbered = {dictionary.add(tokens(lemma)): lemma for lemma in lemmas.split()}
    assert [numbered[word] for word, *_ in dictionary.in_gloss(tokens(gloss))] == found.split()
