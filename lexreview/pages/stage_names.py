"""Jobs report their stages in English; those that everyone sees are translated here."""

from django.utils.translation import gettext, gettext_noop

_TRANSLATED = {
    gettext_noop("Looking for the starter wordnets"),
    gettext_noop("Downloading the starter wordnets"),
    gettext_noop("Reading the starter wordnets"),
    gettext_noop("Reading the wordnets"),
    gettext_noop("Copying and bridging"),
    gettext_noop("Encoding"),
    gettext_noop("Indexing glosses and neighbours"),
    gettext_noop("Training the NTN"),
    gettext_noop("Fitting the ranker"),
    gettext_noop("Proposing"),
    gettext_noop("Publishing"),
    gettext_noop("Reading the wordnet"),
    gettext_noop("Writing the file"),
    gettext_noop("Checking the file"),
    gettext_noop("Reading the sheet"),
    gettext_noop("Checking the rows"),
    gettext_noop("Recording the verdicts"),
    gettext_noop("Writing the sheet"),
}


def stage_name(stage: str) -> str:
    if (wordnet := stage.removeprefix("Importing ")) != stage:
        return gettext("Importing %(wordnet)s") % {"wordnet": wordnet}
    return gettext(stage) if stage in _TRANSLATED else stage
