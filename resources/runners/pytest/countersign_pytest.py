"""Tells the recorder which test is running. pytest finds this through the dist-info folder beside it."""
import os

import pytest

import countersign_recorder


def reference_to(item):
    """The file and the name, as the adapter makes them from the JUnit report."""
    file = item.location[0].replace(os.sep, "/")
    address, bracket, row = item.nodeid.partition("[")
    path, *names = address.split("::")
    dotted = lambda text: (text[:-3] if text.endswith(".py") else text).replace("/", ".")
    classes = names[:-1] if dotted(path) == dotted(file) else [dotted(path), *names[:-1]]
    titles = [".".join(classes), "".join(names[-1:]) + bracket + row]
    root = getattr(item.config, "rootpath", None) or item.config.rootdir
    return {"file": os.path.join(str(root), file), "name": " > ".join(filter(None, titles))}


class Follower:
    def __init__(self, recorder):
        self.recorder = recorder

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item):
        self.recorder.during([reference_to(item)])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef):
        tests = self.recorder.tests
        if fixturedef.scope != "function":
            self.recorder.during([])
        yield
        if fixturedef.scope != "function":
            self.recorder.during(tests)

    def pytest_sessionfinish(self):
        self.recorder.during([])
        self.recorder.flush()


def pytest_configure(config):
    recorder = countersign_recorder.recorder
    # A run of pytest that a test starts is a part of that test.
    if recorder and not recorder.tests and "PYTEST_CURRENT_TEST" not in os.environ:
        config.pluginmanager.register(Follower(recorder))
