import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.parser_accuracy import FIELDS, is_held_out, is_right, read_papers, read_rows, score
from resolvers.model.reference import Reference
from resolvers.model.work import Work
from resolvers.parsing import (
    complete_reference,
    is_readable,
    parse_again,
    parse_reference,
    parse_references,
)
from resolvers.parsing.authors.lists import read_any_list, read_authors
from resolvers.parsing.tagger import training
from resolvers.parsing.tagger.choices import choose_title
from resolvers.parsing.tagger.layout import Layout
from resolvers.parsing.tagger.model import load_model

TITLE = "Tidal heating of small icy moons"
GIVEN_FIRST = ("Ana de Wit", "Bo Chen")
INITIALS_FIRST = ("A. de Wit", "B.-J. Chen")
INVERTED = ("de Wit, A.", "Chen, B. J.")


@pytest.mark.parametrize(
    ("style", "authors"),
    [
        ("Ana de Wit and Bo Chen. {}. In Proc. of ICML, pages 1901–1930, 2019.", GIVEN_FIRST),
        ("Ana de Wit and Bo Chen. 2019b. {}. arXiv preprint arXiv:2006.01234.", GIVEN_FIRST),
        ("Ana de Wit, Bo Chen, et al. {}, 2019. URL https://a.org/2021/x.", GIVEN_FIRST),
        ("[7] A. de Wit and B.-J. Chen, “{},” Icarus, vol. 1987, pp. 2034–2040, 2019.",
         INITIALS_FIRST),
        ("A. de Wit, B.-J. Chen, {}, Phys. Rev. D 99 (2019) 2001.", INITIALS_FIRST),
        ("A. de Wit ,B.-J. Chen ,{} ,Phys .Rev .D 99 ( 2019)2001 .", INITIALS_FIRST),
        (r"A.~de Wit and B.-J. Chen. \newblock {}. \newblock {{\em Icarus}}, 2019.",
         INITIALS_FIRST),
        ("de Wit, A., & Chen, B. J. (2019). {}. Icarus, 12(3), 45-67.", INVERTED),
        ("de Wit, A., Chen, B. J.: {}. In: Moons, pp. 1–9. Springer (2019)", INVERTED),
        ("de Wit, A.; Chen, B. J. {}. J. Phys. Chem. 2019, 12, 1999–2004.", INVERTED),
        ("12. de Wit A, Chen BJ. {}. J Biol Chem. 2019;12(3):45-67.", ("de Wit A", "Chen BJ")),
        ("Wit, Ana, and Bo Chen. “{}.” Icarus 12 (2019): 45.", ("Wit, Ana", "Bo Chen")),
        ("Wit, Ana, Chen, Bo, and Roy, Al. {}. In NIPS, 2019.",
         ("Wit, Ana", "Chen, Bo", "Roy, Al")),
        ("Stephen H. Wit. {}. MIT Press, 2019.", ("Stephen H. Wit",)),
        ("W IT , A., AND C HEN, B. {}. In OSDI (2019).", ("WIT, A.", "CHEN, B.")),
        ("Ana Wit, Bo Ch? en, and Al Roy. 2019. {}. In PLDI.", ("Ana Wit", "Bo Ch? en", "Al Roy")),
        ("CMS Collaboration, {}, JHEP 03 (2019) 026.", ("CMS Collaboration",)),
        ("A. Wit and Moon Data Group, {}, JHEP 03 (2019) 026.", ("A. Wit", "Moon Data Group")),
        ("Ana Wit, {}, Ann. Math. 3, 2019. MR 1922099 (2020f:32029)", ("Ana Wit",)),
        ("A. Yu. Wit and H. Yu. {}. Icarus, 2019.", ("A. Yu. Wit", "H. Yu")),
        ("A. Wit, B. Chen, C. Roy, Li, et al. {}. 2019.", ("A. Wit", "B. Chen", "C. Roy", "Li")),
        ("AI@Moon. {}, 2019. URL https://a.org. Accessed: 2024-01-02.", ("AI@Moon",)),
        ("———, “{},” Icarus, 2019.", ()),
    ],
)  # fmt: skip
def test_styles(style, authors):
    assert parse_reference(style.format(TITLE))[1:4] == (TITLE, authors, 2019)


@pytest.mark.parametrize(
    ("printed", "title"),
    [
        ("Redesign- ing large- scale net-\nworks", "Redesigning large-scale networks"),
        ("Pre- and post-ﬁltering of the 1987 data", "Pre- and post-filtering of the 1987 data"),
        ("Moons: Faster, cheaper, and smaller models",
         "Moons: Faster, cheaper, and smaller models"),
        ("Is it wet? A study of icy moons", "Is it wet? A study of icy moons"),
    ],
)  # fmt: skip
def test_title_spelling(printed, title):
    reference = parse_reference(f"Ana Wit and Bo Chen. {printed}. In Proceedings of ICML, 2019.")
    assert (reference.title, reference.year) == (title, 2019)


def test_a_quotation_inside_a_quoted_title_is_kept():
    reference = parse_reference("A. Wit, ““Is it wet?” Asking icy moons,” in Proc. CHI, 2019.")
    assert reference.title == "“Is it wet?” Asking icy moons"


def test_a_web_page_with_a_one_word_title():
    assert parse_reference("Moonco. TideKit, 2024b. URL https://a.org/kit.").title == "TideKit"


def test_other_scripts():
    russian = parse_reference(
        "Иванов А. Б. Приливный нагрев малых спутников // Космос. 2019. Т. 3."
    )
    chinese = parse_reference("王明, 李华. 小卫星的潮汐加热[J]. 天文学报, 2019, 3(2): 4-9.")
    assert russian[1:4] == ("Приливный нагрев малых спутников", ("Иванов А. Б.",), 2019)
    assert chinese[1:4] == ("小卫星的潮汐加热", ("王明", "李华"), 2019)


@pytest.mark.parametrize(
    ("raw", "names", "year"),
    [
        ("A. Wit and B. Chen, Phys. Rev. Lett. 81, 1999 (1998).", 2, 1998),
        ("A. Wit, B. Chen, J. Chem. Phys. 12, 345 (1998).", 2, 1998),
        ("A. Wit et al., Nucl. Phys. B 12 (1998) 3 [Erratum-ibid. B 14, 7 (1999)].", 1, 1998),
        ("Wit, A., Chen, B., & Roy, C. 1998, ApJ, 500, 2001", 3, 1998),
        ("Wit A., Chen B., 1998a, MNRAS, 300, 12", 2, 1998),
        ("A. Wit, private communication.", 1, None),
        ("A. Wit and B. Chen, arXiv:2003.01234 [gr-qc].", 2, None),
    ],
)
def test_no_title_is_invented(raw, names, year):
    reference = parse_reference(raw)
    assert (reference.title, len(reference.authors), reference.year) == (None, names, year)
    assert is_readable(reference)


def test_three_thousand_authors():
    reference = parse_reference("A. Wit, " * 3000 + f"and B. Chen, {TITLE}, JHEP 03 (2019) 026.")
    assert (len(reference.authors), reference.title) == (3001, TITLE)


def test_an_entry_in_capitals():
    title = "A STUDY OF TIDAL HEATING IN THE INTERIORS OF SMALL ICY MOONS AND THEIR OCEANS"
    assert parse_reference(f"A WIT, {title}, ICARUS 12, 34 (2019).").title == title


def test_raw_loses_only_what_cannot_be_stored():
    assert parse_reference("A.\x00 Wit,\n\x1b {\\em Moons}\ud800 ").raw == "A. Wit,\n {\\em Moons} "


@pytest.mark.parametrize(
    "raw",
    ["NVIDIA. CUDA C Programming Guide.", "Intel 64 Architectures Optimization Reference Manual",
     "“Moon toolkit.” [Online]. Available: https://a.org/moons", "https://a.org/moons",
     "Icarus 64: 71–75 (2009)", "A. Wit, Moons, Plenum Press, New York, 1988.",
     "Ana Wit. Attention is what we need and this is why. 2019."],
)  # fmt: skip
def test_readable(raw):
    assert is_readable(parse_reference(raw))


@pytest.mark.parametrize(
    "raw",
    ["", " \n", "[12]", "2024.", "[Online]", "pp. 12–19, 2020.", "A. Wit, B. Chen, and",
     "In Proceedings of the 12th Conference on Moons, pages 1–9, 2020.",
     "Moreover, the tidal forcing changes slowly over one orbit.",
     "Here we assume that the orbit is circular, which holds for most moons.",
     "In Section 3, we show that the bound of 2019 is tight. This follows from Lemma 2."],
)  # fmt: skip
def test_not_readable(raw):
    assert not is_readable(parse_reference(raw))


@pytest.mark.parametrize(
    ("fields", "readable"),
    [
        (Reference(title=TITLE), True),
        (Reference(doi="10.5555/1"), True),
        (Reference(title="[Online]", year=2019), False),
        (Reference(title="https://a.org/x"), False),
        (Reference(), False),
    ],
)
def test_readable_fields(fields, readable):
    assert is_readable(fields) is readable


@pytest.mark.parametrize(
    ("supplied", "completed"),
    [
        ({"title": "{Icy}  <i>moons</i>,"}, {"title": "Icy moons"}),
        ({"title": "Icy moons.arXiv preprint, 2019"}, {"title": "Icy moons"}),
        ({"title": "K., W IT , A., AND C HEN , B"}, {}),
        ({"title": "Wit, Bo Chen, and Al R"}, {}),
        ({"title": "[Online]", "year": 19}, {}),
        ({"authors": (r"G\"odel, K.", " ")}, {"authors": ("Gödel, K.",)}),
        ({"doi": "https://doi.org/10.5555/MOON.1"}, {"doi": "10.5555/moon.1"}),
        ({"doi": "5555/moon.1"}, {"malformed_identifier": "5555/moon.1"}),
        ({"arxiv_id": "arXiv:1909.08053v2"}, {"arxiv_id": "1909.08053"}),
        ({"arxiv_id": "1784.360709"}, {"malformed_identifier": "1784.360709"}),
        ({"doi": "10.1109/t.2011.12345", "arxiv_id": "2011.12345"},
         {"doi": "10.1109/t.2011.12345"}),
    ],
)  # fmt: skip
def test_supplied_fields_are_cleaned(supplied, completed):
    found = complete_reference(Reference(**supplied))
    assert found._replace(supplied=()) == Reference(**completed)
    assert parse_again(found) == found


def test_missing_and_miscut_fields_come_from_raw():
    raw = f"Ana Wit. {TITLE}. arXiv:1909.08053, 2019."
    completed = complete_reference(Reference(raw, title="Icy moons", year=1909))
    assert completed[:6] == (raw, "Icy moons", ("Ana Wit",), 2019, None, "1909.08053")


PIECES = ["A. Wit", "Wit, A.", "Ana Wit", ", ", ". ", " and ", "“", "”", "'", "(", ")", "2019",
          "doi:",
          "10.1145/", "arXiv:", "1909.08053", "hep-th/", "9711200", "http://", "\\", "{", "$", " ",
          "\x00", "\ud800", "İ", "et al.", "—", "Icy moons", "%00"]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_any_text_gives_storable_fields(raw):
    for reference in parse_reference(raw, [raw]), complete_reference(Reference(raw, raw, doi=raw)):
        texts = [field for field in (*reference[1:], *reference.authors) if isinstance(field, str)]
        assert all(text and min(text.encode()) >= 32 for text in texts)
        assert is_readable(reference) in (True, False)


ENTRIES = (
    "A. Sen, Phys. Rev. D 62, 044 (2000); B. Roy, Nucl. Phys. B 608, 477 (2001).",
    "N. Halvering. Internal waves over a drowned atoll. Tides, 4:17-29, 2019. doi:10.5555/a",
    "A. Okonedo. Seed caching by jays. arXiv:1901.00007, 2019.",
    "",
)


@given(st.lists(st.tuples(st.sampled_from(ENTRIES), st.sampled_from([(), ("10.5555/a",)]))))
def test_entries_are_parsed_together_as_they_are_alone(entries):
    assert parse_references(entries) == [parse_reference(*entry) for entry in entries]


def test_hard_cases(shared):
    for case in read_rows(shared / "cases"):
        reference, expect = parse_reference(case["raw"]), case["expect"]
        assert all(is_right(f, expect[f], reference) for f in FIELDS if f in expect), case["raw"]
        status = expect.get("status")
        assert bool(reference.malformed_identifier) == (status == "malformed_identifier")
        assert is_readable(reference) == (status != "parse_uncertain")


def test_accuracy_on_strings_that_the_model_never_saw(shared):
    strings = score([row for row in read_rows(shared / "gold/parsing") if is_held_out(row)])
    assert strings["title"] >= 90
    assert strings["year"] >= 97
    papers = score(read_papers(shared / "papers"))
    assert papers.pop("invented") < 1
    assert min(papers.values()) >= 98


@pytest.mark.parametrize(
    ("byline", "authors"),
    [
        ("Stephen K. Wit and B. Chen", ("Stephen K. Wit", "B. Chen")),
        ("Moon Collaboration, Wit, A., Chen, B.", ("Moon Collaboration", "Wit, A.", "Chen, B.")),
        ("I-Ting Wu and C-C Jay Roy", ("I-Ting Wu", "C-C Jay Roy")),
        ("Wit, A. P. d. O., Chen, B.", ("Wit, A. P. d. O.", "Chen, B.")),
        ("Ana Wit1,2, Bo Chen* and Al Roy3", ("Ana Wit", "Bo Chen", "Al Roy")),
        ("anneke wit and Bo Chen", ("anneke wit", "Bo Chen")),
        ("AI @ Moon Team", ("AI @ Moon Team",)),
        ("For a review and a longer list of sources see, for example, A. Wit", ("A. Wit",)),
        ("a wit, y chen, e el roy", ("a wit", "y chen", "e el roy")),
    ],
)
def test_unusual_bylines(byline, authors):
    raw = f"{byline.removesuffix('.')}. {TITLE}. Icarus, 2019."
    assert parse_reference(raw)[1:3] == (TITLE, authors)


@pytest.mark.parametrize(
    ("raw", "title"),
    [
        ("A. Wit, B. Chen, et al. 2023. Zephyra 9b (2023). arXiv preprint.", "Zephyra 9b"),
        ("Ana Wit and Bo Chen. Zephyra 9b, 2023.", "Zephyra 9b"),
        ("Ana Wit and Bo Chen. Manuscript, 2023.", None),
        ("MoonAI. Luna-4 technical report, 2023.", "Luna-4 technical report"),
        ("Ana Wit, et al. 2024. Luna2. 5 technical report. arXiv.", "Luna2.5 technical report"),
        ("ACME Luna K200 GPU design. http://a.org/k, 2017.", "ACME Luna K200 GPU design"),
        ("A. Wit. 2024. “It is wet”: Examining the ethics of drilling. arXiv:2403.01234",
         "“It is wet”: Examining the ethics of drilling"),
        ('A. Wit. "Is it wet?" Explaining the predictions of any model. In KDD, 2016.',
         '"Is it wet?" Explaining the predictions of any model'),
        ("A. Wit, “Is it wet?” Neural computation and applications, vol. 3, 2016.", "Is it wet?"),
    ],
)  # fmt: skip
def test_short_and_quoted_titles(raw, title):
    assert parse_reference(raw).title == title


@pytest.mark.parametrize(
    "byline",
    [
        "A. Ash, J.-P. van Roy, and C. Lee. Tides",
        "A. Ash and A. Yu. Roy, Phys. Rev.",
        "Ann B. Ash and Bo Roy. 2019. Tides",
        "Ann Ash, Bo Roy, et al. Tides",
        "Ash, A. B., Roy, B., & Lee, C. 2019, ApJ",
        "Ash AB, Roy B (2019) Tides",
    ],
)
def test_the_quick_reading_of_tidy_names_agrees_with_the_full_one(byline):
    lexicon = load_model().lexicon
    assert read_authors(byline, lexicon)._replace(is_plain=False) == read_any_list(byline, lexicon)


def test_unusual_family_names():
    reference = parse_reference("W. E, E. N. Bratus', and B. Roy, J. Phys. Chem. B 109, 66 (2005).")
    assert reference.authors == ("W. E", "E. N. Bratus'", "B. Roy")


def test_the_trainer_learns_from_its_examples(monkeypatch):
    monkeypatch.setattr(training, "WRITTEN_EXAMPLES", 60)
    works = [
        Work("csl", str(n), f"Tides of moon {n}, a survey", authors=("Ash, Ann", "Roy, Bo"),
             venue="Icarus 12", arxiv_id=f"2101.{n:05}" if n % 2 else None)
        for n in range(60)
    ]  # fmt: skip
    row = {"raw": "A. Ash. Cold seas. Icarus, 2001.", "expect": {"title": "Cold seas"}}
    model = training.train([row], works)
    shape = "Ann Ash and Bo Roy. Tides of moon 99: a survey. Icarus, 2019."
    assert (
        shape[slice(*choose_title(Layout(shape, model.lexicon), model))]
        == "Tides of moon 99: a survey"
    )
