"""The whole pipeline, through the command, with a few rounds of each experiment."""

import json
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from typer.testing import CliRunner

from layla_ref.cli.main import app
from layla_ref.errors import InputError
from layla_ref.experiments.running.store import read_results
from layla_ref.reproduction import evidence, report, studies
from layla_ref.reproduction.claims import PAPER
from layla_ref.reproduction.document import Judgement, Report, Table
from layla_ref.reproduction.page import page
from layla_ref.reproduction.verdicts import ENOUGH_SEEDS, Verdict
from layla_ref.settings import Settings
from tests.tools.update_reproduction import filled

ROUNDS = 6


class Parsed(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in {"src", "href"}]

    def handle_data(self, data):
        self.texts.append(data)


def layla(out, *arguments):
    command = ["reproduce", "--quick", "--out", str(out), *arguments]
    return CliRunner().invoke(app, command, catch_exceptions=False)


def shrink(patch, omit_nothing=studies.STUDIES, search=()):
    for name, some in [("STUDIES", omit_nothing), ("SEARCH", search)]:
        tiny = [replace(study, quick_rounds=ROUNDS, quick_omits=()) for study in some]
        patch.setattr(report, name, tiny)
    patch.setattr(studies, "QUICK_SEEDS", 2)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    out = tmp_path_factory.mktemp("whole")
    with pytest.MonkeyPatch.context() as patch:
        shrink(patch)
        return out, json.loads(layla(out, "--json").stdout)


@pytest.fixture
def _two_studies(monkeypatch):
    shrink(monkeypatch, [s for s in studies.STUDIES if s.name in {"optimism", "neighbours"}])


def test_every_check_finds_its_experiment_and_two_seeds_are_too_thin(whole):
    _, data = whole
    verdicts = [verdict for table in data["verdicts"].values() for verdict in table]
    outcomes = {check["outcome"] for verdict in verdicts for check in verdict["checks"]}
    assert {"passes", "fails"} <= outcomes <= {"passes", "fails", "open"}
    by_claim = {verdict["claim"]: verdict["text"] for verdict in verdicts}
    assert by_claim["Beneficial coordination has evolved."].startswith("too thin to judge")
    assert by_claim["Fair play is Pareto-optimal."] == "holds only if the game is 2x2"


def test_a_figure_is_that_of_the_raw_results(whole):
    out, data = whole
    (run,) = (run for run in data["runs"] if (run["study"], run["name"]) == ("sizes", "5x4"))
    (results,) = read_results(out / run["directory"])
    (row,) = (row for row in data["tables"]["sizes"]["rows"] if row[0] == "5x4")
    assert row[1]["mean"] == pytest.approx((results.final_payoffs.mean() - 12) / 57)


def test_the_page_needs_no_other_file(whole):
    out, data = whole
    parsed = Parsed((out / "report-quick.html").read_text(encoding="utf-8"))
    assert sum(link.startswith("data:image/png;base64,iVBOR") for link in parsed.links) == 4
    assert all(link.startswith(("data:", "#")) for link in parsed.links)
    assert not parsed.tags & {"script", "link"}
    assert all(verdict["text"] in parsed.texts for verdict in data["verdicts"]["paper"])


def test_the_docs_take_their_tables_from_a_report(whole):
    _, data = whole
    text = filled("a\n<!-- from the report: figure-1 -->\nstale\n<!-- end -->\nb", [data])
    assert "stale" not in text
    assert "| (a) | (0,0) | 0.25 0.25 0.25 0.25 | 0.25 0.25 0.25 0.25 | 0.000 |" in text


def test_text_stays_text():
    text = '<script>alert("&")</script>'
    verdict = Verdict(replace(PAPER[0], text=text, rule=text), text, [])
    blocks = [text, Table("a", text, [text], [[text]]), Judgement("b", text, [verdict])]
    parsed = Parsed(page(Report(text, [text], {text: blocks}), {}))
    assert "script" not in parsed.tags
    assert parsed.texts.count(text) == 13


@pytest.mark.usefixtures("_two_studies")
def test_studies_add_up_in_one_directory_and_share_an_experiment(tmp_path):
    first = layla(tmp_path, "--only", "Optimism")
    assert "[3/3] optimism" in first.stderr
    assert "-> not played" in first.stdout
    second = layla(tmp_path, "--only", "neighbours", "--json")
    assert "[2/2] neighbours" in second.stderr
    runs = json.loads(second.stdout)["runs"]
    assert (len(runs), len({run["directory"] for run in runs})) == (6, 5)


@pytest.mark.usefixtures("_two_studies")
def test_an_interrupted_run_carries_on_to_the_same_figures(tmp_path, monkeypatch, whole):
    run, calls = evidence.run, []

    def run_until_the_third(*arguments, **options):
        calls.append(arguments)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return run(*arguments, **options)

    monkeypatch.setattr(evidence, "run", run_until_the_third)
    assert layla(tmp_path).exit_code == 130
    tables = json.loads(layla(tmp_path, "--json").stdout)["tables"]
    assert len(calls) == 5 + 1
    assert tables["neighbours"] == whole[1]["tables"]["neighbours"]


def test_an_unknown_study_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(InputError, match="did you mean 'rivals'"):
        layla(tmp_path / "out", "--only", "rival")
    assert not (tmp_path / "out").exists()


def test_the_search_and_the_report_share_no_seed():
    def seeds(some):
        return [each.seed_list for study in some for each in study.points(quick=False).values()]

    reported = seeds(studies.STUDIES)
    assert min(map(len, reported)) >= ENOUGH_SEEDS
    assert max(map(max, reported)) < 1000 <= min(map(min, seeds(studies.SEARCH)))


def test_the_search_has_a_report_of_its_own(tmp_path, monkeypatch):
    shrink(monkeypatch, search=studies.SEARCH[-1:])
    assert "compromise = 0.3" in layla(tmp_path, "--search").stdout
    assert sorted(file.name for file in tmp_path.glob("*.*")) == [
        "search-quick.html",
        "search-quick.json",
    ]


def test_the_defaults_are_among_the_finalists_of_the_search():
    finalists = studies.SEARCH[-1].points(quick=False).values()
    assert Settings() in {replace(each.kinds[0].settings, ranks=None) for each in finalists}
