"""A small site on which every text that people supply tries to be more than text."""

from unittest import mock

from django.core.files.uploadedfile import SimpleUploadedFile

from lexreview.accounts.tokens import create_token
from lexreview.exports.exporting import create_export
from lexreview.formats.encoding.markup import attributes, escape
from lexreview.imports.work import start_upload
from lexreview.jobs.control import claim
from lexreview.jobs.running import execute
from lexreview.review.choices import FlagKind, MarkKind
from lexreview.review.queue.assignments import assign_filter
from lexreview.review.verdicts.flags import flag_relation, flag_synset
from lexreview.review.verdicts.marks import mark_synset
from lexreview.review.verdicts.recording import record_verdict
from lexreview.review.wordnet_settings import set_guidelines
from lexreview.wordnets.access import find_wordnet
from tests import factories
from tests.factories import entry

OVERRIDE = "\u202e"
USER_NAME = "@SUM-1+1"
"""As near to a formula as a user's name may come."""


def odd(word):
    """A formula, markup, and an override that first ends any isolate around it.

    The override comes last, so that whatever it moves is someone else's text.
    """
    return f"""={word}"'><x-odd x-odd=1>]]>&amp;{{{{7}}}};@1\u2069{OVERRIDE}"""


KEY = odd("ar")[:-2]
"""A wordnet's id names files, so one with an override is refused."""
NOTE = odd("note\r\n-1\t+")


def key_of(name):
    return odd(f"ar-{name}")


def edge(source, kind, target):
    return key_of(source), kind, key_of(target)


def _synset(language, name, parent):
    texts = {"id": odd(f"{language}-{name}"), "ili": odd(f"i-{name}"), "lexfile": odd("lexfile")}
    link = attributes({"relType": "hypernym", "target": odd(f"{language}-{parent}")})
    return f"""<LexicalEntry id="{language}-{name}-w">
        <Lemma{attributes({"writtenForm": odd(name), "partOfSpeech": "n"})}/>
        <Form{attributes({"writtenForm": odd("root")})}><Tag category="form">root</Tag></Form>
        <Sense{attributes({"id": f"{language}-{name}-s", "synset": texts["id"]})}/></LexicalEntry>
        <Synset partOfSpeech="n"{attributes(texts)}><Definition>{escape(odd("gloss"))}</Definition>
        {f"<SynsetRelation{link}/>" if parent else ""}
        <Example>{escape(odd("example"))}</Example></Synset>"""


def _document(language, version):
    about = {name: odd(name) for name in ("label", "email", "license", "url", "citation")}
    about |= {
        "id": odd(language)[:-2],
        "language": language,
        "version": odd(f"{version}\r\nX-Odd: 1"),
    }
    synsets = [
        _synset(language, name, factories.ENGLISH_PARENTS.get(name))
        for name, (_, in_arabic) in factories.CONCEPTS.items()
        if in_arabic or language == "en"
    ]
    lexicon = f"<Lexicon{attributes(about)}>{''.join(synsets)}</Lexicon>"
    return f"<LexicalResource>{lexicon}</LexicalResource>".encode()


def upload(admin, *contents):
    job = start_upload(admin, [SimpleUploadedFile(odd("file"), each) for each in contents])
    assert claim(job)
    # An override in an id is refused now, but a site may hold one that 0.1.0 took.
    with mock.patch("lexreview.formats.reading.any_file._refuse_broken_ids"):
        execute(job)


def build_site(admin):
    """Returns the reviewed wordnet."""
    upload(admin, _document("en", 1), _document("ar", 1))
    upload(admin, _document("ar", 2))
    upload(admin, odd("no wordnet").encode())
    wordnet, reviewer = find_wordnet(KEY), factories.person(USER_NAME, "lexicographer")
    evidence = {"gloss_term": odd("term"), "neighbours": [key_of("house")], "ntn_rank": 1}
    queue = [
        (edge("wolf", "hypernym", "animal"), "bridged", 0.9, {"skipped": [odd("i-canine")]}),
        (edge("school", "hypernym", "building"), "model", 0.95, evidence),
        (edge("school", "hypernym", "house"), "model", 0.6, evidence),
    ]
    factories.publish(wordnet, queue)
    for answer, *ends in (
        ("accept", "dog", "hypernym", "animal"),
        ("unsure", "door", "holo_part", "house"),
    ):
        record_verdict(reviewer, wordnet, entry(edge(*ends), answer, note=NOTE))
    record_verdict(admin, wordnet, entry(edge("door", "holo_part", "school"), "reject", note=NOTE))
    flag_synset(reviewer, wordnet, key_of("dog"), FlagKind.values[0], NOTE)
    flag_relation(reviewer, wordnet, edge("puppy", "hypernym", "dog"), NOTE)
    mark_synset(reviewer, wordnet, MarkKind.PARENTLESS, key_of("verse"))
    set_guidelines(admin, wordnet, NOTE)
    assign_filter(admin, wordnet, admin, odd("filter"), "")
    create_token(admin, odd("token"))
    create_export(admin, wordnet)
    return wordnet
