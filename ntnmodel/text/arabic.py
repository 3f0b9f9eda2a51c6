"""What varies in Arabic spelling. Saved models and the app's stored search keys rest on these."""

VOWEL_MARKS = "".join(map(chr, [*range(0x064B, 0x0653), 0x0670]))
TATWEEL = "\u0640"
SAME_LETTERS = str.maketrans("ٱىةیک", "ايهيك")
