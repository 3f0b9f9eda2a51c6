"""Three small linked wordnets in WN-LMF. English has the relations; the others inherit them."""

# English word | its parent | gloss | Arabic | German. A parent in brackets is missing in English
# too, so only the model can propose it. An empty word makes the children's parent a bridge.
_TABLE = """
entity||whatever exists|كِيَان|Entität
animal|entity|a living thing that moves and feeds|حَيَوَان|Tier
bird|animal|an animal with feathers and wings|طَائِر|Vogel
sparrow|bird|a small brown bird|عُصْفُور|Spatz
eagle|bird|a large bird of prey|نَسْر|Adler
owl|bird|a bird that hunts at night|بُومَة|Eule
duck|bird|a bird that swims on ponds|بَطَّة|Ente
pigeon|(bird)|a grey bird that lives in towns|حَمَامَة|Taube
fish|animal|an animal with gills and fins|سَمَكَة|Fisch
shark|fish|a large hunting fish|قِرْش|Hai
tuna|fish|a fast fish of the open sea|تُونَة|Thunfisch
sardine|(fish)|a small silver fish|سَرْدِين|Sardine
canine|animal|an animal of the dog family||
dog|canine|a canine kept by people|كَلْب|Hund
wolf|canine|a wild canine that hunts in packs|ذِئْب|Wolf
fox|canine|a small red canine|ثَعْلَب|Fuchs
plant|entity|a living thing that grows in soil|نَبَات|Pflanze
tree|plant|a tall plant with a trunk|شَجَرَة|Baum
oak|tree|a tree that bears acorns|بَلُّوط|Eiche
palm|tree|a tree that bears dates|نَخْلَة|Palme
cedar|tree|an evergreen tree with fragrant wood|أَرْز|Zeder
pine|(tree)|a tree with needles and cones|صَنَوْبَر|Kiefer
flower|plant|a plant grown for its blossoms|زَهْرَة|Blume
rose|flower|a flower with thorns|وَرْدَة|Rose
lily|flower|a flower that grows from a bulb|زَنْبَق|Lilie
jasmine|(flower)|a white scented flower|يَاسَمِين|Jasmin
building|entity|a structure with a roof and walls|مَبْنًى|Gebäude
house|building|a building in which people live|بَيْت|Haus
library|building|a building that holds books|مَكْتَبَة|Bibliothek
hospital|building|a building in which the sick are treated|مُسْتَشْفًى|Krankenhaus
school|(building)|a building in which children are taught|مَدْرَسَة|Schule
vehicle|entity|a machine that carries people or goods|مَرْكَبَة|Fahrzeug
car|vehicle|a vehicle with four wheels|سَيَّارَة|Auto
ship|vehicle|a vehicle that sails the sea|سَفِينَة|Schiff
train|vehicle|a vehicle that runs on rails|قِطَار|Zug
bus|(vehicle)|a long vehicle for many passengers|حَافِلَة|Bus
"""
ROWS = [line.split("|") for line in _TABLE.strip().splitlines()]
_WORD_COLUMNS = {"en": 0, "ar": 3, "de": 4}


def write_small_wordnets(folder):
    paths = [folder / f"small-{language}.xml" for language in _WORD_COLUMNS]
    for path, language in zip(paths, _WORD_COLUMNS, strict=True):
        path.write_text(_document(language), encoding="utf-8")
    return paths


def _document(language):
    entries, synsets = [], []
    for number, row in enumerate(ROWS, 1):
        if word := row[_WORD_COLUMNS[language]]:
            key = f"{language}-{row[0]}"
            entries.append(
                f'<LexicalEntry id="{key}-w"><Lemma writtenForm="{word}" partOfSpeech="n"/>'
                f'<Sense id="{key}-s" synset="{key}"/></LexicalEntry>'
            )
            inside = _english_content(*row[:3]) if language == "en" else ""
            synsets.append(f'<Synset id="{key}" ili="i{number}" partOfSpeech="n">{inside}</Synset>')
    return "\n".join(
        [
            '<?xml version="1.0" encoding="UTF-8"?>',
            '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">',
            '<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">',
            f'<Lexicon id="small-{language}" label="Small" language="{language}" version="1" '
            'email="" license="https://opensource.org/license/mit">',
            *entries,
            *synsets,
            "</Lexicon>\n</LexicalResource>\n",
        ]
    )


def _english_content(word, parent, gloss):
    links = [("hypernym", parent)] if parent.isalpha() else []
    links += [("hyponym", row[0]) for row in ROWS if row[1] == word]
    relations = (f'<SynsetRelation relType="{kind}" target="en-{to}"/>' for kind, to in links)
    return f"<Definition>{gloss}</Definition>{''.join(relations)}"
