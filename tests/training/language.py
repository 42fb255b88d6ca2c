"""A language whose synonyms are unrelated in English, so that only training can teach them."""

NOUNS = {"table": "river", "window": "doctor", "garden": "pencil", "bottle": "island"}
ADJECTIVES = {"green": "heavy", "narrow": "polite", "sweet": "famous"}
SYNONYMS = {a: b for pairs in (NOUNS, ADJECTIVES) for pair in pairs.items() for a, b in (pair, pair[::-1])}


def synthetic_pair(chooser):
    nouns, adjectives = ([*pairs, *pairs.values()] for pairs in (NOUNS, ADJECTIVES))
    words = ["the", chooser.choice(adjectives), chooser.choice(nouns), "saw", "the", chooser.choice(nouns), "."]
    paraphrase = [SYNONYMS.get(word, word) if chooser.random() < 0.5 else word for word in words]
    return " ".join(words), " ".join(paraphrase)
