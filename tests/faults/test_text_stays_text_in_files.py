"""Markup, formulas and overrides, from an upload to each download. Pages are in tests/browser."""

import csv
import io
import os
import re

import openpyxl
import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils.http import parse_header_parameters
from lxml import etree

from lexreview.formats.encoding.markup import DC
from lexreview.review.models import Verdict
from tests.faults import odd_text
from tests.faults.odd_text import KEY, NOTE, OVERRIDE, USER_NAME, key_of, odd
from tests.formats import samples

SHEETS = {
    "files:candidates": odd("school"),
    "files:verdicts": NOTE,
    "files:findings": odd("ar-dog")[:-2],
    "desk:flag_worklist": NOTE,
    "desk:missing_concepts": odd("canine"),
}


@pytest.fixture
def wordnet(admin, client):
    client.force_login(admin)
    return odd_text.build_site(admin)


def download(client, address):
    response = client.get(address)
    assert response.status_code == 200
    disposition, parameters = parse_header_parameters(response["Content-Disposition"])
    assert (disposition, list(parameters)) == ("attachment", ["filename"])
    assert parameters["filename"].isprintable()
    assert parameters["filename"].endswith((".csv", ".xlsx", ".xml"))
    assert response["X-Content-Type-Options"] == "nosniff"
    return response.getvalue()


def sheets(client, wordnet, extension):
    for name, text in SHEETS.items():
        release = [wordnet.release_id] if name == "files:findings" else []
        yield download(client, reverse(name, args=[KEY, *release, extension])), text


def test_no_cell_of_a_csv_starts_a_formula_whichever_separator_excel_assumes(client, wordnet):
    for data, text in sheets(client, wordnet, "csv"):
        for separator in ",;\t":
            rows = csv.reader(
                io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=separator
            )
            assert [cell for row in rows for cell in row if re.match(r" *[=+@-]", cell)] == []
        assert text[:5] in data.decode()


def test_every_cell_of_a_workbook_is_text_or_a_number(client, wordnet):
    for data, text in sheets(client, wordnet, "xlsx"):
        cells = [cell for row in openpyxl.load_workbook(io.BytesIO(data)).active for cell in row]
        assert {cell.data_type for cell in cells} <= {"s", "n"}
        assert [cell for cell in cells if text in str(cell.value)]


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_a_sheet_of_verdicts_is_read_back_as_the_same_verdicts(wordnet, tmp_path, extension):
    call_command("export_verdicts", "-o", path := tmp_path / f"verdicts.{extension}")
    before, output = Verdict.objects.count(), io.StringIO()
    with pytest.raises(CommandError, match="given by admin"):
        call_command("import_verdicts", path, "--user", USER_NAME, stdout=output)
    assert ("2 already recorded" in output.getvalue(), Verdict.objects.count()) == (True, before)


@pytest.mark.parametrize("kind", ["whole", "extension"])
def test_an_export_holds_each_text_as_it_was_given(client, wordnet, kind):
    asked = {"wordnet": KEY, "kind": kind}
    export = client.post("/api/v1/exports/", asked, content_type="application/json").json()
    on_a_page = download(client, reverse("files:export_download", args=[KEY, export["id"]]))
    assert download(client, export["download"]) == on_a_page
    root = etree.fromstring(on_a_page)
    assert root.xpath("//x-odd | //@x-odd") == []
    [added] = root.xpath("//*[@relType='hypernym'][@dc:contributor]", namespaces={"dc": DC})
    assert (added.getparent().get("id"), added.get("target")) == (key_of("dog"), key_of("animal"))
    assert added.get(f"{{{DC}}}contributor") == USER_NAME
    assert root[0].get("license") == odd("license")


def test_a_user_name_cannot_hold_markup_or_an_override(db):
    for name in ("<b>name", "=1+1", f"name{OVERRIDE}", "name\n"):
        with pytest.raises(CommandError, match="valid username"):
            call_command("add_user", name, "--role", "lexicographer")


def test_a_file_name_that_is_not_utf_8_is_refused_with_the_cause(db):
    with pytest.raises(CommandError, match=r"w\\udcf6rter.xml: .* not UTF-8"):
        call_command("import_wordnet", os.fsdecode("wörter.xml".encode("latin-1")))


def test_a_refusal_shows_what_would_move_a_terminal_s_text_as_an_escape(db, tmp_path):
    path = tmp_path / f"a\nb\x1b[2J{OVERRIDE}.xml"
    path.write_text(samples.LMF.replace('id="zoo"', f'id="zoo{OVERRIDE}"'), encoding="utf-8")
    with pytest.raises(CommandError, match=r"a\\nb\\x1b\[2J\\u202e.xml: line 4: .* no XML name"):
        call_command("import_wordnet", path)
