"""The sample wordnet with more in it."""

import re

from tests.formats.samples import LMF


def with_sense_relations(*relations):
    text = re.sub(r"(<Sense [^>]*)/>", r"\1></Sense>", LMF)
    for source, kind, target in relations:
        tag = f'<SenseRelation relType="{kind}" target="{target}"/>'
        text = re.sub(f'(<Sense id="{source}"[^>]*>)', rf"\1{tag}", text)
    return text


def with_poodle(children, text=LMF):
    return text.replace('"i5" partOfSpeech="n"/>', f'"i5" partOfSpeech="n">{children}</Synset>')


def extension(body, base="zoo", version="1"):
    return f"""{LMF[: LMF.index("<Lexicon ")]}
  <LexiconExtension id="more" label="More" language="de" email="" license="" version="1">
    <Extends id="{base}" version="{version}"/>{body}
  </LexiconExtension>
</LexicalResource>"""
