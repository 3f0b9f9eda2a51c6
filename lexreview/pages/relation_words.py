"""How each relation type is asked about and explained."""

from dataclasses import dataclass

from django.utils.translation import gettext, gettext_noop

from lexreview.wordnets.words.relation_names import relation_label


@dataclass(frozen=True)
class Words:
    """Untranslated, since a question is put in the wordnet's language, not the interface's."""

    question: str
    guideline: str
    example: str


WORDS = {
    "hypernym": Words(
        gettext_noop("Is “{source}” a kind of “{target}”?"),
        gettext_noop(
            "Accept when every one of the first is also one of the second, and this wordnet has "
            "no synset between them. If it is true but distant, reject it as too general."
        ),
        gettext_noop("An oak is a kind of tree. That it is a living thing is too general."),
    ),
    "instance_hypernym": Words(
        gettext_noop("Is “{source}” an instance of “{target}”?"),
        gettext_noop(
            "Accept when the first names one particular person, place or event, and the second "
            "is the closest class that it belongs to."
        ),
        gettext_noop("The Nile is an instance of a river. A stream is a kind, not an instance."),
    ),
    "holo_part": Words(
        gettext_noop("Is “{source}” a part of “{target}”?"),
        gettext_noop(
            "Accept when the first is a component or region of the second, and the second is "
            "the nearest whole."
        ),
        gettext_noop("A finger is a part of a hand. Sicily is a part of Italy."),
    ),
    "holo_member": Words(
        gettext_noop("Is “{source}” a member of “{target}”?"),
        gettext_noop(
            "Accept when the second is a group or collection, and the first is one of those "
            "that make it up. A class is a parent, not a group."
        ),
        gettext_noop("A ship is a member of a fleet."),
    ),
    "holo_substance": Words(
        gettext_noop("Is “{target}” made of “{source}”?"),
        gettext_noop("Accept when the material or ingredient is typical of the thing."),
        gettext_noop("Bread is made of flour."),
    ),
    "domain_topic": Words(
        gettext_noop("Does “{source}” belong to the field of “{target}”?"),
        gettext_noop("Accept when this sense is a term of that subject, not just used in it."),
        gettext_noop("Checkmate belongs to the field of chess."),
    ),
    "domain_region": Words(
        gettext_noop("Is “{source}” particular to the region “{target}”?"),
        gettext_noop("Accept when the word or the thing belongs to that place or its culture."),
        gettext_noop("The kimono is particular to Japan."),
    ),
    "similar": Words(
        gettext_noop("Is “{source}” similar in meaning to “{target}”?"),
        gettext_noop("Accept when the two are close in meaning, but not the same concept."),
        gettext_noop("Damp is similar to wet."),
    ),
    "antonym": Words(
        gettext_noop("Is “{source}” the opposite of “{target}”?"),
        gettext_noop("Accept when the two stand at opposite ends of one scale or contrast."),
        gettext_noop("Hot is the opposite of cold."),
    ),
    "entails": Words(
        gettext_noop("Does “{source}” entail “{target}”?"),
        gettext_noop("Accept when nobody can do the first without also doing the second."),
        gettext_noop("To snore entails to sleep."),
    ),
    "causes": Words(
        gettext_noop("Does “{source}” cause “{target}”?"),
        gettext_noop("Accept when doing the first brings the second about."),
        gettext_noop("To show causes to see."),
    ),
}

VERB_PARENT = Words(
    gettext_noop("Is “{source}” a way to “{target}”?"),
    gettext_noop(
        "Accept when doing the first is doing the second in a particular manner. Many general "
        "verbs rightly have no parent."
    ),
    gettext_noop("To whisper is a way to speak."),
)

ANY_OTHER = Words(
    gettext_noop("Does “{source}” have the relation {type} to “{target}”?"),
    gettext_noop("Accept when the relation holds between these very senses, in this direction."),
    "",
)


def seen_label(kind: str, is_incoming: bool, subtype: str = "") -> str:
    """As one end sees a relation. An incoming one has no name of its own from there."""
    label = subtype or relation_label(kind)
    return gettext("reverse of “%(relation)s”") % {"relation": label} if is_incoming else label


def words_for(kind: str, pos: str) -> Words:
    return VERB_PARENT if (kind, pos) == ("hypernym", "v") else WORDS.get(kind, ANY_OTHER)
