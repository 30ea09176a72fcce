"""A pytest plugin that saves each test's outcome as JSON, for run.py to judge."""

import json
from pathlib import Path

import pytest

outcomes: dict[str, str] = {}
messages: dict[str, str] = {}


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--outcomes", type=Path, help="where to save the outcomes")


def record_failure(report: pytest.TestReport | pytest.CollectReport, outcome: str) -> None:
    crash = getattr(report.longrepr, "reprcrash", None)
    lines = crash.message.splitlines()[:1] if crash else report.longreprtext.splitlines()[-1:]
    outcomes[report.nodeid] = outcome
    messages[report.nodeid] = "".join(lines)


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed:
        record_failure(report, "broken")


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if report.failed:
        # xdist reports the death of a worker outside the three phases.
        finished = report.when in ("setup", "call", "teardown")
        timed_out = "from pytest-timeout" in report.longreprtext
        record_failure(report, "failed" if finished and not timed_out else "broken")
    elif report.skipped or report.when == "call":
        outcomes.setdefault(report.nodeid, report.outcome)


def pytest_sessionfinish(session: pytest.Session, exitstatus: int) -> None:
    if hasattr(session.config, "workerinput"):
        return
    normal = (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED)
    complete = exitstatus in normal and not session.shouldfail
    saved = {"outcomes": outcomes, "messages": messages, "complete": complete}
    session.config.getoption("outcomes").write_text(json.dumps(saved))
