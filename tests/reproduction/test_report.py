"""The whole pipeline, through the command, with a few rounds of each experiment."""

import json
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from typer.testing import CliRunner

from layla_ref.cli.main import app
from layla_ref.errors import InputError
from layla_ref.experiments.config.loading import load
from layla_ref.experiments.running.runner import run
from layla_ref.experiments.running.store import read_experiments, read_results
from layla_ref.reproduction import evidence, kept_agents, report, studies
from layla_ref.reproduction.claims import PAPER
from layla_ref.reproduction.document import Judgement, Report, Table
from layla_ref.reproduction.page import page
from layla_ref.reproduction.verdicts import ENOUGH_SEEDS, Verdict
from layla_ref.settings import VERSION_1, Settings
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


def shrink(patch, some=studies.STUDIES):
    patch.setattr(report, "STUDIES", [replace(study, quick=("",)) for study in some])
    patch.setattr(studies, "QUICK_SEEDS", 2)
    patch.setattr(studies, "QUICK_ROUNDS", ROUNDS)
    patch.setattr(kept_agents, "PROBED_ROUNDS", 1)


def points(name, quick=False):
    (study,) = (study for study in studies.STUDIES if study.name == name)
    return study.points(quick)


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
    assert by_claim["Fair play is Pareto-optimal."] == "holds"


def test_a_figure_is_that_of_the_raw_results(whole):
    out, data = whole
    (entry,) = (each for each in data["runs"] if (each["study"], each["name"]) == ("sizes", "5x4"))
    (results,) = read_results(out / entry["directory"])
    (row,) = (row for row in data["tables"]["sizes"]["rows"] if row[0] == "5x4")
    assert row[1]["mean"] == pytest.approx((results.final_payoffs.mean() - 12) / 57)


def test_a_point_of_a_shared_batch_is_an_ordinary_directory_of_its_own_results(whole):
    out, data = whole
    (folder,) = (out / each["directory"] for each in data["runs"] if each["name"] == "5x4: 0.5")
    (experiment,) = read_experiments(folder)
    assert experiment.kinds[0].settings.optimism == 0.5
    assert np.array_equal(run(experiment, folder).record.action, run(experiment).record.action)
    assert not list(out.glob("runs/*-sweep"))


def test_the_page_needs_no_other_file(whole):
    out, data = whole
    parsed = Parsed((out / "report-quick.html").read_text(encoding="utf-8"))
    assert sum(link.startswith("data:image/png;base64,iVBOR") for link in parsed.links) == 3
    assert all(link.startswith(("data:", "#")) for link in parsed.links)
    assert not parsed.tags & {"script", "link"}
    assert all(verdict["text"] in parsed.texts for verdict in data["verdicts"]["paper"])


def test_the_docs_take_their_tables_from_a_report(whole):
    _, data = whole
    text = filled("a\n<!-- from the report: figure-1 -->\nstale\n<!-- end -->\nb", data)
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
    assert "[1/1] optimism: 5x4: 0, and 2 more" in first.stderr
    assert "-> not played" in first.stdout
    second = layla(tmp_path, "--only", "neighbours", "--json")
    assert "[1/1] neighbours: 5x4: 1, and 1 more" in second.stderr
    runs = json.loads(second.stdout)["runs"]
    assert (len(runs), len({run["directory"] for run in runs})) == (6, 5)


def test_an_interrupted_run_carries_on_to_the_same_figures(tmp_path, monkeypatch, whole):
    shrink(monkeypatch, [study for study in studies.STUDIES if study.name == "games"])
    run_sweep, calls = evidence.run_sweep, []

    def stop_at_the_second(*arguments, **options):
        calls.append(arguments)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return run_sweep(*arguments, **options)

    monkeypatch.setattr(evidence, "run_sweep", stop_at_the_second)
    assert layla(tmp_path).exit_code == 130
    tables = json.loads(layla(tmp_path, "--json").stdout)["tables"]
    assert len(calls) == 3 + 1
    assert tables["games"] == whole[1]["tables"]["games"]


def test_an_unknown_study_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(InputError, match="did you mean 'rivals'"):
        layla(tmp_path / "out", "--only", "rival")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("study", studies.STUDIES, ids=lambda study: study.name)
def test_a_study_has_enough_seeds_none_of_them_tuned_on_and_a_quick_part(study):
    full = study.points(quick=False)
    assert all(ENOUGH_SEEDS <= each.seeds < 100 for each in full.values())
    assert all(any(name.startswith(start) for name in full) for start in study.quick)


def test_the_headline_is_the_presets_and_the_reciprocal_agent_gets_the_same_games():
    def extent(experiment):
        return experiment.game.action_counts, experiment.rounds, experiment.seeds

    for game, experiment in points("sizes").items():
        preset = load(f"load-{game}")
        assert (extent(experiment), experiment.kinds) == (extent(preset), preset.kinds)
        assert extent(points("reciprocal")[game]) == extent(preset)


def test_moves_only_is_version_1():
    assert points("controls")["5x4: moves only"].kinds[0].settings == Settings(**VERSION_1)


def test_the_ablation_puts_back_every_default_that_changed():
    tried = {each.kinds[0].settings for each in points("ablation").values()}
    assert tried == {Settings(**{name: value}) for name, value in VERSION_1.items()}
