"""Made-up wordnets with a known truth, and an encoder small enough to build on the spot."""

import random
import string
from dataclasses import dataclass, replace

from ntnmodel.records import Synset, Wordnet

SPELLINGS = {"en": "{}", "de": "{}en", "it": "{}o", "fi": "{}nen"}


def write_encoder(folder):
    """An untrained one-layer BERT over letters: words that are spelt alike get alike vectors."""
    import torch
    import transformers

    letters = [*string.ascii_lowercase, *"().,"]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{x}" for x in letters)]
    transformers.BertTokenizer(vocab={x: at for at, x in enumerate(pieces)}).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


@dataclass
class World:
    """Concepts 0 to size - 1 in a tree. A gloss names its parent, and sometimes its whole."""

    size: int

    def __post_init__(self):
        dice = random.Random(self.size)
        self.words = ["".join(dice.choices(string.ascii_lowercase, k=7)) for _ in range(self.size)]
        self.parent = {at: dice.randrange(1 + at // 6) for at in range(1, self.size)}
        self.leaves = [at for at in self.parent if at not in set(self.parent.values())]
        self.whole = {at: dice.choice(self.leaves[:12]) for at in self.leaves[12::2]}
        self.instances = set(self.leaves[::5])

    def truth(self, language):
        kinds = {
            at: "instance_hypernym" if at in self.instances else "hypernym" for at in self.parent
        }
        return [
            *((f"{language}{a}", kinds[a], f"{language}{b}") for a, b in self.parent.items()),
            *((f"{language}{a}", "holo_part", f"{language}{b}") for a, b in self.whole.items()),
        ]

    def gloss(self, at):
        text = f"a {self.words[self.parent[at]]} that is" if at else "anything"
        return text + (f" inside {self.words[self.whole[at]]}" if at in self.whole else " plain")

    def wordnet(self, language, *, orphans=(), partless=(), glosses=None, **fields):
        """`orphans` lack their parent, and `partless` their whole."""
        synsets = []
        for at, word in enumerate(self.words):
            lemma = SPELLINGS[language].format(word.title() if at in self.instances else word)
            gloss = self.gloss(at) if glosses or language == "en" else ""
            synsets.append(Synset(f"{language}{at}", "n", [lemma], f"i{at}", gloss))
        relations = [
            edge
            for edge in self.truth(language)
            if int(edge[0][2:]) not in (partless if edge[1] == "holo_part" else orphans)
        ]
        role = {"is_reference": True} if language == "en" else {"reference": "en"}
        return Wordnet(language, language, synsets, relations, **role | fields)


def unlink(wordnet, ids):
    """The wordnet with these synsets stripped of their ILI and their relations."""
    return replace(
        wordnet,
        synsets=[replace(each, concept="") if each.id in ids else each for each in wordnet.synsets],
        relations=[edge for edge in wordnet.relations if not {edge[0], edge[2]} & set(ids)],
    )
