"""Print made-up sentence pairs as TSV, so that the tiny training run needs no corpus."""

from itertools import product

PEOPLE = ("She", "He", "The teacher", "My neighbour", "The driver", "Our guest", "The child", "A stranger")
VERBS = (("bought", "purchased"), ("found", "discovered"), ("fixed", "repaired"), ("chose", "picked"))
ADJECTIVES = (("big", "large"), ("small", "little"), ("strange", "curious"), ("pretty", "lovely"))
NOUNS = ("boat", "clock", "lamp", "table", "coat", "door", "box", "chair")

if __name__ == "__main__":
    print("sentence1\tsentence2")
    for person, (verb, other_verb), (adjective, other_adjective), noun in product(PEOPLE, VERBS, ADJECTIVES, NOUNS):
        sentence = f"{person} {verb} a {adjective} {noun}."
        print(f"{sentence}\t{person} {other_verb} a {adjective} {noun}.")
        print(f"{sentence}\t{person} {verb} a {other_adjective} {noun}.")
