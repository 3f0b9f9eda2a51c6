"""Each check that a preview lists reads the written file, and stops one that is wrong."""

import pytest

from lexreview.errors import Refusal
from lexreview.exports import writing
from lexreview.exports.exporting import create_export
from lexreview.exports.models import Export
from lexreview.exports.words import CHECKS
from lexreview.formats.editing import heading, merging, wn_obstacles
from lexreview.formats.editing.document import Document
from tests.exports.test_exports_in_wn import BARE, ENGLISH, EXTENSION
from tests.factories import judge
from tests.files import CAT, bring, zoo
from tests.formats.samples import LMF

pytestmark = pytest.mark.django_db

UP, DOWN = '<SynsetRelation relType="hypernym" ', '<SynsetRelation relType="hyponym" '
INSERTED, EXTENDED = (writing, "insert"), (writing, "write_extension")
VERSIONED, REQUIRING = (heading, "with_own_version"), (heading, "requiring")
MERGED, MENDED = (merging, "merged"), (wn_obstacles, "mended")
# (the check, the files, the kind, the step whose output is damaged, what in it becomes what)
DAMAGE = [
    ("well_formed", [LMF], "whole", VERSIONED, "Köter", "K & T"),
    ("complete", [LMF], "whole", INSERTED, "<SynsetRelation relType", "<Other relType"),
    ("dtd", [LMF], "whole", INSERTED, "<Example>Die", "<Definition/><Example>Die"),
    ("wn_validate", [LMF], "whole", INSERTED, '"hyponym" target="cat"', '"also" target="cat"'),
    ("cycles", [LMF], "whole", INSERTED, "<Example>Der", f'{DOWN}target="animal"/><Example>Der'),
    (
        *("cycles", [LMF], "whole", INSERTED, '"i5" partOfSpeech="n"/>'),
        f'"i5" partOfSpeech="n">{UP}target="dog"/>{DOWN}target="animal"/></Synset>',
    ),
    ("own_version", [LMF], "whole", VERSIONED, 'version="1+', 'version="1" note="'),
    ("requires", [ENGLISH, BARE], "whole", REQUIRING, 'id="en-zoo"', 'id="other"'),
    ("extensions", [LMF, EXTENSION], "whole", MERGED, "mit Locken", ""),
    ("extensions", [LMF, EXTENSION], "whole", MERGED, 'id="f2"', 'id="other"'),
    ("wn_loads", [LMF.replace("UTF-8", "utf-8")], "converted", MENDED, "UTF-8", "utf-8"),
    ("wn_loads", [LMF], "whole", VERSIONED, ' email=""', ""),
    ("well_formed", [LMF], "extension", EXTENDED, "</ExternalSynset>", ""),
    ("complete", [LMF], "extension", EXTENDED, '"cat"', '"poodle"'),
    ("references", [LMF], "extension", EXTENDED, '"hyponym"', '"other"'),
    (
        *("references", [LMF], "extension", EXTENDED),
        *("</LexiconExtension>", '<ExternalSynset id="lion"/></LexiconExtension>'),
    ),
    (
        *("cycles", [LMF], "extension", EXTENDED, '<ExternalSynset id="animal">'),
        f'<ExternalSynset id="dog">{DOWN}target="animal"/></ExternalSynset>'
        f'<ExternalSynset id="animal">{UP}target="dog"/>',
    ),
]


def test_no_check_is_without_a_case():
    assert {case[0] for case in DAMAGE} == set(CHECKS)


@pytest.mark.parametrize(
    ("code", "files", "kind", "step", "old", "new"), DAMAGE, ids=[case[0] for case in DAMAGE]
)
def test_a_damaged_file_fails_its_check_and_is_not_kept(
    code, files, kind, step, old, new, lexicographer, monkeypatch
):
    bring(*files)
    judge(lexicographer, zoo(), CAT)
    sound = create_export(None, zoo(), kind)
    assert code in [check["code"] for check in sound.report["checks"]]
    honest = getattr(*step)

    def damaging(*arguments):
        output = honest(*arguments)
        if isinstance(output, bytes):
            return output.replace(old.encode(), new.encode())
        return Document(output.data.replace(old.encode(), new.encode()), "lmf")

    monkeypatch.setattr(*step, damaging)
    with pytest.raises(Refusal, match=f"failed its checks.* {code}: "):
        create_export(None, zoo(), kind)
    assert Export.objects.get() == sound
