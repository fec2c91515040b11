"""Selects test files and writes tg's report, for pytest 7 and later."""

import json
import os
import sys
from pathlib import Path

import pytest
from sitecustomize import in_copy

# Read now: a test may clear the environment.
REPORT_FILE = os.environ["TG_RUN_REPORT"]
SELECTION = json.loads(Path(os.environ["TG_RUN_SELECTION"]).read_text(encoding="utf-8"))
FILES = {Path(file) for file in SELECTION or []}
FOLDERS = {folder for file in FILES for folder in file.parents}


def write_report(tests, load_errors):
    Path(REPORT_FILE).write_text(json.dumps({"tests": tests, "load_errors": load_errors}), encoding="utf-8")


def message_of(report):
    crash = getattr(report.longrepr, "reprcrash", None)
    lines = [line[1:].strip() for line in report.longreprtext.splitlines() if line.startswith("E ")]
    return crash.message if crash else "\n".join(lines) or report.longreprtext


def checkout_modules():
    """Modules that came from the checkout although a staged copy is under test."""
    for module in list(sys.modules.values()):
        # Not getattr, which would wake a lazy module.
        file = object.__getattribute__(module, "__dict__").get("__file__") if type(module) is type(sys) else None
        if isinstance(file, str) and os.path.realpath(in_copy(file)) != os.path.realpath(file):
            yield file


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config, args):
    if hasattr(early_config.known_args_namespace, "no_cov"):
        early_config.known_args_namespace.no_cov = True
        args.append("--no-cov")
    outcome = yield
    if outcome.excinfo:
        write_report([], [{"file": "", "message": str(outcome.excinfo[1])}])


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    config.option.xmlpath = None
    # xdist's workers pass their results on to the controller.
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Recorder(config.rootpath))


def pytest_ignore_collect(collection_path):
    is_needed = collection_path in FILES or collection_path in FOLDERS or collection_path.name == "__init__.py"
    # None leaves the choice to the project's configuration.
    return None if SELECTION is None or is_needed else True


def pytest_collection_modifyitems(items):
    # A file that `testpaths` names is collected without asking the hook above.
    if SELECTION is not None:
        items[:] = [item for item in items if item.path in FILES]


class Recorder:
    def __init__(self, root):
        self.root = root
        self.running = {}
        self.tests = []
        self.load_errors = []

    def locate(self, nodeid):
        path, _, name = nodeid.partition("::")
        return os.path.normpath(self.root / path), name or path

    def pytest_collectreport(self, report):
        if report.failed:
            file, _ = self.locate(report.nodeid)
            self.load_errors.append({"file": file if os.path.isfile(file) else "", "message": message_of(report)})

    def pytest_runtest_logreport(self, report):
        file, name = self.locate(report.nodeid)
        test = self.running.setdefault(report.nodeid, {"file": file, "name": name, "status": "skipped"})
        is_subtest = hasattr(report, "context")
        if report.failed:
            test.update(status="failed", message=test.get("message") or message_of(report))
        elif report.when == "call" and report.passed and not is_subtest and not hasattr(report, "wasxfail"):
            if test["status"] != "failed":
                test["status"] = "passed"
        if report.when == "teardown":
            self.tests.append(self.running.pop(report.nodeid))

    def pytest_keyboard_interrupt(self, excinfo):
        self.load_errors.append({"file": "", "message": "The run was interrupted: " + excinfo.exconly()})

    def pytest_internalerror(self, excinfo):
        self.load_errors.append({"file": "", "message": excinfo.exconly()})

    def pytest_sessionfinish(self, session):
        if SELECTION is not None and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK
        if session.exitstatus == pytest.ExitCode.USAGE_ERROR and not self.load_errors:
            self.load_errors.append({"file": "", "message": "pytest refused its arguments or configuration."})
        leaked = next(checkout_modules(), None)
        if leaked:
            self.load_errors.append({"file": "", "message": leaked + " came from the checkout, not from its copy."})
        unfinished = [test for test in self.running.values() if test["status"] == "failed"]
        write_report(self.tests + unfinished, self.load_errors)
