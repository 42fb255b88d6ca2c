import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paralsw.tracing.recipients import parse_recipients

VECTORS = Path(__file__).parents[1] / "vectors"
NAMES = ["Smith, John", "Zoë O'Neil", 'The "Board"']
TWO = ["Ann Lee", "Bo Li"]
MAILBOXES = ["A <a@example.org>", "B <b@example.org>"]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("a.txt", 'Smith, John\r\n\r\n  Zoë  O\'Neil \r\nThe "Board"'),
        ("a.csv", 'Smith, John\rZoë O\'Neil\r"The ""Board"""\r'),
        ("a.csv", 'Name\n"Smith, John"\nZoë O\'Neil\n"The ""Board"""\n'),
        ("a.csv", 'No.,Full name\n1,"Smith,\nJohn"\n,\n2,Zoë O\'Neil\n3,"The ""Board"""\n'),
        ("a.csv", 'sep=;\nList;\n;\nE-mail;NAME\nj@x;Smith, John\nz@x;Zoë O\'Neil\n;"The ""Board"""\n'),
        ("a.txt", 'First name\tLast name\n"Smith,"\tJohn\nZoë\tO\'Neil\nThe\t"""Board"""\n'),
        ("a.csv", 'Smith, John;1\nZoë O\'Neil;2\n"The ""Board""";3\n'),
        ("a.csv", 'Id, Name\n1, "Smith, John"\n2, Zoë O\'Neil\n3, The "Board"\n'),
    ],
)
def test_awkward_names_as_people_save_them(source, text):
    assert parse_recipients(text, source).names == NAMES


@pytest.mark.parametrize("source", ["a.csv", "a.txt"])
@pytest.mark.parametrize(
    "text",
    [
        "Name,Surname\nAnn,Lee\nBo,Li\n",
        "Surname;Name\nLee;Ann\nLi;Bo\n",
        "Name,Last name\nAnn Lee,Lee\nBo Li,Li\n",
        "Name;Vorname\nLee;Ann\nLi;Bo\n",
        "Nom;Prénom\nLee;Ann\nLi;Bo\n",
        "Last,First\nLee,Ann\nLi,Bo\n",
        "Employee First Name,Middle name,Employee Last Name\nAnn,,Lee\nBo,,Li\n",
        "Customer\nAnn Lee\nBo Li\n",
        "Distribution list:\nAnn Lee\nBo Li\n",
        "Customer,City\nAnn Lee,Rome\nBo Li,Oslo\n",
        "Employee ID,Employee Name\n1001,Ann Lee\n1002,Bo Li\n",
        "Company name,Contact name,Email\nAcme,Ann Lee,a@x.org\nAcme,Bo Li,b@x.org\n",
        "Nr;Vastaanottaja\n1;Ann Lee\n2;Bo Li\n",
        "E1001,Ann Lee\nE1002,Bo Li\n",
        "Ann Lee,Customer\nBo Li,Friend\n",
        "Ann Lee,Email\nBo Li,Post\n",
        "Ann Lee,n/a\nBo Li,b@x.org\n",
        "Ann Lee,\nBo Li,\n",
        "Ann Lee\nBo Li\nTotal\n",
        "Ann Lee\nBo Li\nTotal: 2\n",
        "Id,Name,Copies\n1,Ann Lee,1\nSubtotal,,1\n2,Bo Li,1\nGrand Total,,2\n",
        "Recipients\nName,Team\nAnn Lee,x\nName,Team\nBo Li,y\n",
        "# Exported: today\nName\nAnn Lee\nBo Li\n",
        "```csv\nName,Price\n,$\nAnn Lee,1\nBo Li,2\n```\n",
        "| Name | Team |\n|---|---|\n| Ann Lee | x |\n| Bo Li | y |\n",
    ],
)
def test_no_heading_number_total_or_half_name_is_a_recipient(source, text):
    assert parse_recipients(text, source).names == TWO


@pytest.mark.parametrize("source", ["a.csv", "a.txt"])
@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ann Lee,Post\nBo Li,Post\nCy Orr,Email\nDi Wu,Post\n", [*TWO, "Cy Orr", "Di Wu"]),
        ("A <a@example.org>; B <b@example.org>", MAILBOXES),
        ("To: A <a@example.org>,\n B <b@example.org>,\n", MAILBOXES),
        ('Lee, Ann <a@x.org>; "Li, Bo" <b@x.org>, c@x.org', ["Lee, Ann <a@x.org>", '"Li, Bo" <b@x.org>', "c@x.org"]),
        ("To: A <a@example.org>\nCc: B <b@example.org>\n", MAILBOXES),
        ("Name\nAnn Lee\n\u200b\n'\t\nBo Li\n", TWO),
        ("a@x.org,b@x.org", ["a@x.org", "b@x.org"]),
        ("a@x.org <a@x.org>", ["a@x.org <a@x.org>"]),
        ('"Bud" Smith\nAnn Lee\n', ['"Bud" Smith', "Ann Lee"]),
        ('Name,Team\n"Bud" Smith,x\n', ['"Bud" Smith']),
        ("First name,Email\nAnn,a@x.org\nAnn,b@x.org\n", ["a@x.org", "b@x.org"]),
        ("Investors\nLegal\nStaff\n", ["Investors", "Legal", "Staff"]),
        ("Department\nLegal\nSales\n", ["Legal", "Sales"]),
        ("Total\nShell\nTotal Energies\n", ["Total", "Shell", "Total Energies"]),
        ("Acme Widgets, Inc.", ["Acme Widgets, Inc."]),
        ('"Ann Lee, Head of Sales"', ["Ann Lee, Head of Sales"]),
        ("1001\n1002\n", ["1001", "1002"]),
        ("Employee ID\n1001\n1002\n", ["1001", "1002"]),
    ],
)
def test_each_recipient_is_one_person(source, text, names):
    assert parse_recipients(text, source).names == names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Zoë\nBen\nZoe\u0308 \n", "duplicate name, on lines 1 and 3"),
        ("\n \n", "lists no recipients"),
        ("Name,Team\n", "lists no recipients"),
        ("Name,Team\nAnna,x\n,y\n", "line 3: ',y' has no name"),
        ("Anna\nB\x1b[2J\n", "line 2: .*control character"),
        ('Anna\n"Ben\n', "not valid CSV"),
        ('"Anna\nBen\nCy"\n', "joins it to the next line"),
        ('Id,Name\n1,"Anna\n2,Ben"\n', "joins it to the next line"),
        ("Id,Name\n1,Lee, Ann\n", "line 2: it has 3 cells"),
        ("Name\n#N/A\n", "spreadsheet's error"),
        ("Ann,Lee\nBo,Li\n", "Which column"),
        ("First name,Team\nAnn,x\nBo,y\n", "Which column"),
        ("Ann Lee; Bo Li; Cy Ng", "Which column"),
        ("Ann Lee, Bo Li, Cy Ng", "one recipient or several"),
        ("Ann Lee\nDi Wu\nBo Li; Cy Ng", "line 3: .* one recipient or several"),
        ("Name,Team\na@x.org and b@x.org,x\n", "one recipient or several"),
        ("Customers\nAnn\nBo\n", "a heading or a recipient"),
        ("Board pack,\n,\nAnn Lee,1\nBo Li,2\n", "a heading or a recipient"),
        ("Budget 2026\n\nAnn\nBo\n", "a heading or a recipient"),
        ("Asiakas\nAnn Lee\nBo Li\n", "a heading or a recipient"),
        ("Ann,Lee\nName,Surname\nOlga,Li\n", "Which column"),
        ("Ann\nName\nOlga\n", "line 2: 'Name' looks like a heading"),
        ('["Ann", "Bo"]', "not a list of recipients"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_asked_about(text, message):
    with pytest.raises(ValueError, match=message):
        parse_recipients(text, "a.csv")


@pytest.mark.parametrize("column", [None, "1", "2"])
@pytest.mark.parametrize("name", ["key-1.json", "plan-1.txt"])
@pytest.mark.parametrize("lines_lost", [0, 2])
def test_a_key_or_a_plan_is_refused_unseen(name, column, lines_lost):
    text = "".join((VECTORS / name).read_text(encoding="utf-8").splitlines(keepends=True)[lines_lost:])
    with pytest.raises(ValueError, match=r"^a.txt is a paralsw [a-z ]+, not a list of recipients; keep it secret.$"):
        parse_recipients(text, "a.txt", column)


@pytest.mark.parametrize(
    ("text", "column", "names"),
    [
        ("Nr;Empfänger\n1;Anna\n2;Ben\n", "empfänger", ["Anna", "Ben"]),
        ("Nr;Empfänger\n1;Anna\n2;Ben\n", "1", ["1", "2"]),
        ("1,Anna\n2,Ben\n", "2", ["Anna", "Ben"]),
        ("Ann,Lee\nBo,Li\n", "1+2", TWO),
        ("Name,Team\nAnn,North\nAnn,South\n", "name + team", ["Ann North", "Ann South"]),
        ("1, Lee\n2, Li\n", "2", ["Lee", "Li"]),
    ],
)
def test_columns_can_be_chosen(text, column, names):
    assert parse_recipients(text, "a.csv", column).names == names


@pytest.mark.parametrize(
    ("text", "recorded", "column"),
    [
        ("Name,Surname\nAnn,Lee\nBo,Li\n", ["Ann", "Bo"], "1"),
        ("Employee ID,Employee Name\n1001,Ann Lee\n", ["1001"], "1"),
        ("First name,Middle name,Last name\nAnn,Jo,Lee\n", ["Ann Lee"], "1+3"),
    ],
)
def test_a_row_on_record_under_another_reading_is_asked_about(text, recorded, column):
    with pytest.raises(ValueError, match="whom the plan records") as raised:
        parse_recipients(text, "a.csv", recorded=recorded)
    assert f"--column {column} to keep" in str(raised.value)
    assert parse_recipients(text, "a.csv", column, recorded).names == recorded


@pytest.mark.parametrize(
    ("text", "recorded"),
    [
        ("Ann Lee,Post\nBo Li,Post\n", ["Ann Lee,Post", "Bo Li,Post"]),
        ("Ann Lee, Bo Li", ["Ann Lee, Bo Li"]),
        ("Customers\nTotal\n", ["Customers", "Total"]),
        ("Employee name,Email\nAnn Lee,a@x.org\n", ["a@x.org"]),
    ],
)
def test_names_on_record_that_fit_nobody_else_are_kept(text, recorded):
    assert parse_recipients(text, "a.txt", recorded=recorded).names == recorded


def test_the_summary_says_how_the_list_was_read():
    text = "Board pack\n\nName,Surname\n" + "".join(f"Ann,{letter}\n" for letter in "ABCDEFG") + "Total,7\n"
    assert parse_recipients(text, "a.csv").summary == [
        "a.csv: 7 recipients were read from columns 'Name' and 'Surname', and line 3 is the header: "
        "'Ann A', 'Ann B', 'Ann C', 'Ann D', 'Ann E' and 2 more.",
        "Left out as a title, a remark or a total: line 1 'Board pack', line 11 'Total,7'.",
    ]
    assert "from column 2, and there is no header" in parse_recipients("1,Ann\n2,Bo\n", "a.csv").summary[0]


@given(st.lists(st.text('ab ,;"é', max_size=6).map("x{}y".format), min_size=1), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_writes_comes_back(names, delimiter):
    names, file = list(dict.fromkeys(" ".join(name.split()) for name in names)), io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([["Id", "Name"], *enumerate(names)])
    assert parse_recipients(file.getvalue(), "a.csv").names == names
