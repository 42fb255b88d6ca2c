import pytest

from paralsw.text.language import foreign_spans

ENGLISH = "The committee met on Monday, and it agreed that the plan was sound."
FOREIGN = [
    "Le comité a dit que ce plan est important pour la ville, mais il ne change rien.",
    "Der Ausschuss hat den Plan geprüft und ist mit dem Ergebnis nicht zufrieden.",
    "El comité dijo que el plan es importante para la ciudad y sus vecinos.",
    "Het plan is van belang voor de stad, maar er is niet genoeg geld.",
    "Комитет собрался в понедельник и одобрил план.",
    "委員会は月曜日に開かれ、計画は承認されました。",
]


@pytest.mark.parametrize("paragraph", FOREIGN)
@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\n"])
def test_a_foreign_paragraph_is_found_between_english_ones(paragraph, gap):
    text = gap.join([ENGLISH, paragraph, ENGLISH])
    assert [text[start:end] for start, end in foreign_spans(text)] == [paragraph]


def test_wrapped_lines_and_headings_join_their_paragraphs():
    text = FOREIGN[0].replace(" est ", "\nest ").replace(" mais ", "\nmais ") + "\n\nConclusion\n\n" + FOREIGN[0]
    assert foreign_spans(text) == [(0, len(text))]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "It was, de facto, a coup de grâce for the menu à la carte that they had printed.",
        "Ludwig van Beethoven, Juan de la Cruz, Leonardo da Vinci, Otto von Bismarck",
        "| Code | Language |\n|---|---|\n| DE | German |\n| ES | Spanish |\n| ET | Estonian |",
        "Mirrors: example.org/de, example.org/es, example.org/da, example.org/et",
        "- apples\n- crème fraîche\n- two onions",
        "Let α, β and γ be the angles.",
        "play modern psychedelia",
        "top up pending",
        "OK",
    ],
)
def test_english_lists_names_and_borrowed_phrases_pass(text, passage):
    assert foreign_spans(text) == foreign_spans(passage + "\n\n" + text) == []
