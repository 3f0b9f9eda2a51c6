"""The sentences for the codes in an export's report. Stored reports hold these codes."""

from django.utils.translation import gettext_lazy as _

LEFT_OUT = {
    "not_in_file": _("One of its synsets is in an extension, not in the file."),
    "type": _("WN-LMF 1.0 has no such type. An extension can hold it."),
    "part_of_speech": _(
        "The file gives its ends different parts of speech. An extension can hold it."
    ),
    "cycle": _("It would close a cycle."),
    "redundant": _("Since it was accepted, a release has made it redundant."),
}
CHECKS = {
    "well_formed": _("The XML is well formed."),
    "complete": _("Every addition is found when the file is read back."),
    "dtd": _("No new DTD error in the changed synsets: order, types, targets."),
    "wn_validate": _("No new finding of wn.validate in the changed synsets."),
    "references": _("Every target is declared, and every inverse is written."),
    "cycles": _("No new cycle."),
    "extensions": _("The synsets, entries and senses of imported extensions are in it."),
    "requires": _("It requires the reference, from which wn takes the inherited relations."),
    "own_version": _("It has a version of its own, so wn loads it beside the published file."),
    "wn_loads": _("Its first lines, elements and references are as wn needs them."),
}
WN_OBSTACLES = {
    "dialect": _("It is in Arabic WordNet's own dialect, not in WN-LMF."),
    "byte_order_mark": _("It starts with a byte order mark."),
    "encoding": _("Its encoding is not UTF-8."),
    "declaration": _("Its first line is not the plain XML declaration, with UTF-8 in capitals."),
    "doctype": _("Its second line is not the DOCTYPE of a WN-LMF version."),
    "attribute": _("A required attribute is missing. The version for wn fills it in."),
    "element": _("It has an element that its version of WN-LMF lacks."),
    "repeated_id": _("Two entries have one id. The version for wn renames the second."),
    "padded_id": _("An id is written both with and without spaces around it."),
    "reference": _("A relation or sense leads nowhere. The version for wn leaves it out."),
}
