"""Seeded ways to spoil a file: by bytes, by words, by lines, and by sheer repetition."""

import re

_BYTES = [b"\0", b"\xff", b"\xc3", b"\xed\xa0\x80", b"\xef\xbb\xbf", b"\xff\xff\xff\x7f", b"\0" * 4]
_WORDS = [
    *"<>&\"'\t\r\n ,;|#/\\[]{}=-.:\x0b\x85\u2028\u202e\ufffe\U0001f600²٣",
    *("", "0", "-1", "1e999", "9" * 30, "9" * 5000, "x" * 3000, "..", "null", "true", "NaN", "[]"),
    *("{}", '"\\ud800"', '"\\u0000"', "&amp;", "&#0;", "&#128;", "&#10;", "&nbsp;", "]]>"),
    *("<!--", "-->", "<!-- <Synset id='dog'> -->", "<![CDATA[</Synset>]]>", "<?pi <Synset ?>"),
    *("<Synset/>", '<Synset id="x"/>', '<Lexicon id="y">', "</Lexicon>", "<Definition/>"),
    *('<ExternalSynset id="dog"/>', '<Extends id="zoo" version="1"/>', "LexiconExtension"),
    *("<SynsetRelations/>", '<SynsetRelation relType="hypernym" targets="dog cat"/>', "Synset"),
    *(' xmlns:dc="x"', ' [<!ATTLIST Synset id CDATA "z">]', ' [<!ENTITY e "x">]', " [%p;]"),
    *("UTF-16", "utf-7", "latin-1", "cp1256", "idna", "punycode", "unicode_escape", "undefined"),
    *("hex", "utf-8-sig", "shift_jis", "1048576", "XFD1048576", "00002000-n", "lemma", "def"),
]
_PIECE = re.compile(rb'[\w-]+|"[^"\n]*"|<[^<>]*>|\s+')
LARGEST = 1_000_000


def _span(data, dice):
    """A word, a tag, a line or a few bytes."""
    at = dice.randrange(1 + (min(len(data), 150) if dice.random() < 0.1 else len(data)))
    match dice.randrange(5):
        case 0:
            return data.rfind(b"\n", 0, at) + 1, data.find(b"\n", at) + 1 or len(data)
        case 1:
            return at, at + dice.choice([0, 1, 4])
        case 2:
            start = data.find(b">", at) + 1
            return start, start
    pieces = [piece.span() for piece in _PIECE.finditer(data, max(at - 200, 0), at + 200)]
    return dice.choice(pieces or [(at, at)])


def _once(data, dice):
    start, end = _span(data, dice)
    piece, other = data[start:end], data[slice(*_span(data, dice))]
    word = dice.choice(_WORDS).encode()
    if dice.random() < 0.01:
        return data[:start]
    if dice.random() < 0.01:  # Large enough to show time that grows with the square.
        unit = dice.choice([piece, word]) or b" "
        return data[:end] + unit * (max(LARGEST - len(data), 0) // len(unit)) + data[end:]
    noise = dice.choice([*_BYTES, dice.randbytes(min(len(piece), 8))])
    new = dice.choice([word, word, word + piece, b"", piece * 2, other, other + piece, noise])
    if (
        len(piece) > 2
        and len(data) + data.count(piece) * len(new) < LARGEST
        and dice.random() < 0.3
    ):
        return data.replace(piece, new)  # Everywhere, so that references to an id still hold.
    return data[:start] + new + data[end:]


def spoil(data, dice):
    for _ in range(dice.choice([1, 1, 1, 2, 4])):
        data = _once(data, dice)
    return data


def spoil_in_place(data, dice):
    """For binary formats, whose offsets any change of length would break alike."""
    spoilt = bytearray(data)
    for _ in range(dice.choice([1, 2, 4])):
        at = dice.randrange(len(data))
        new = dice.choice([*_BYTES, dice.randbytes(1), bytes([dice.randrange(16)])])
        spoilt[at : at + len(new)] = new
    return bytes(spoilt)


def spoil_a_member(members, dice):
    name = dice.choice(list(members))
    if dice.random() < 0.05:
        return {other: data for other, data in members.items() if other != name}
    return members | {name: spoil(members[name], dice)}
