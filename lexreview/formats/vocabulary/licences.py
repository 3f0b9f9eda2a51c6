"""The address of a licence that a file only names, since WN-LMF wants a URL."""

import re

PRINCETON = "https://wordnet.princeton.edu/license-and-commercial-use"

_CREATIVE_COMMONS = re.compile(r"cc(by(?:nc)?(?:sa|nd)?)(\d\.\d)?")
_ADDRESSES = {
    "apache2.0": "https://opensource.org/licenses/Apache-2.0",
    "cc0": "https://creativecommons.org/publicdomain/zero/1.0/",
    "cc01.0": "https://creativecommons.org/publicdomain/zero/1.0/",
    "cecillc": "http://www.cecill.info/licenses/Licence_CeCILL-C_V1-en.html",
    "mit": "https://opensource.org/licenses/MIT",
    "odcby1.0": "https://opendatacommons.org/licenses/by/1-0/",
    "unicode": "https://www.unicode.org/license.html",
    "wordnet": PRINCETON,
}


def licence_address(name: str) -> str:
    """`name` itself where it is an address already, or no licence that is known here."""
    squeezed = re.sub(r"[\s_-]", "", name).lower()
    if terms := _CREATIVE_COMMONS.fullmatch(squeezed):
        path = "-".join(re.findall("..", terms[1])) + (f"/{terms[2]}" if terms[2] else "")
        return f"https://creativecommons.org/licenses/{path}/"
    return _ADDRESSES.get(squeezed, name)
