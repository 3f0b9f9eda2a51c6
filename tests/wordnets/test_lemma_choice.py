from lexreview.wordnets.words.lemma_choice import LemmaChooser, Sense


def best(lemmas, english, roots=(), others=(), pos="n"):
    sense = Sense("it", pos, lemmas, roots, english)
    senses = [Sense("other", pos, own, (), theirs) for own, theirs in others]
    return LemmaChooser([sense, *senses]).best(sense)


def test_a_name_of_god_does_not_stand_for_deities_in_general():
    assert best(["الخالِق", "الله", "المعْبُود"], ["deity", "god"]) == "المعْبُود"
    assert best(["Dio", "Iddio", "divinità"], ["deity", "god"]) == "divinità"


def test_a_word_that_is_a_name_elsewhere_is_passed_over():
    assert best(["قَاهِرَة", "مُنْتَصِرَة"], ["victor"], others=[(["قَاهِرَة"], ["Cairo"])]) == "مُنْتَصِرَة"


def test_an_editors_word_beats_machine_additions():
    assert best(["أرهق", "رأس", "ضَرَبَ", "فاز"], ["beat"], roots=["ضرب"], pos="v") == "ضَرَبَ"


def test_the_usual_translation_of_the_english_word_wins():
    assert best(["abitazione", "casa"], ["house"], others=[(["casa"], ["house", "firm"])]) == "casa"


def test_a_files_own_order_counts_when_it_is_not_the_alphabets():
    assert best(["Sportler", "Athlet"], ["athlete"]) == "Sportler"
