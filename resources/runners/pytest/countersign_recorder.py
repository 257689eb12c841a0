"""Records which probes of the changed files are hit during which tests, for src-main/runners/pytest/coverage.ts."""
import atexit
import builtins
import json
import os
import sys
import time
from importlib.machinery import SourceFileLoader

IDS_PER_FILE = 1000000
OWNER = "COUNTERSIGN_PYTHON_OWNER"


class Recorder:
    # Tests may replace any of these where they came from.
    clock, open, write, close = map(staticmethod, (time.monotonic, os.open, os.write, os.close))
    dumps, realpath = staticmethod(json.dumps), staticmethod(os.path.realpath)

    def __init__(self, folder):
        self.folder = folder
        with open(os.path.join(folder, "job.json"), encoding="utf-8") as file:
            job = json.load(file)
        self.lines = [target["lines"] for target in job["targets"]]
        self.indexes = {
            self.realpath(os.path.join(root, target["path"])): index
            for index, target in enumerate(job["targets"])
            for root in job["roots"]
        }
        self.names = {os.path.basename(path) for path in self.indexes}
        self.probed = set()
        self.begin()

    def begin(self):
        """Also in a forked process, which may end without a word, and so writes each hit at once."""
        self.id = "%d-%d" % (self.clock() * 1e6, os.getpid())
        self.tests, self.hits, self.waiting = [], set(), []
        self.hold({"type": "start", "at": self.clock(), "owner": os.environ.get(OWNER), "entry": self.entry()})
        os.environ[OWNER] = self.id
        builtins.__countersign__ = self.hit

    def entry(self):
        return os.path.abspath(getattr(sys, "argv", [""])[0])

    def hold(self, record):
        self.waiting.append(self.dumps(record) + "\n")

    def flush(self):
        text, self.waiting = "".join(self.waiting), []
        try:
            path = self.folder + os.sep + self.id + ".records"
            descriptor = self.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
            self.write(descriptor, text.encode())
            self.close(descriptor)
        except OSError:
            pass

    def hit(self, number):
        if number not in self.hits:
            self.hits.add(number)
            self.hold({"type": "reading", "at": self.clock(), "tests": [], "ran": [number]})
            self.flush()

    def during(self, tests):
        """From now on these tests are running. With none, it is set-up that the tests share."""
        ran, self.hits = self.hits, set()
        builtins.__countersign__ = self.hits.add
        self.hold({"type": "reading", "at": self.clock(), "tests": self.tests, "ran": list(ran)})
        self.tests = tests

    def index_of(self, path):
        if isinstance(path, str) and path.rpartition(os.sep)[2] in self.names:
            return self.indexes.get(self.realpath(path))
        return None

    def code_of(self, loader):
        """None for a file that is to load as usual."""
        index = self.index_of(loader.path)
        if index is None or type(loader).source_to_code is not SourceFileLoader.source_to_code:
            return None
        try:
            source = loader.get_data(loader.path)
            # It compiles a function's bytecode, and would refuse a probe.
            if b"numba" in source:
                return None
            from countersign_probes import with_probes

            code, parts = with_probes(source, loader.path, self.lines[index], index * IDS_PER_FILE)
        except Exception:
            return None
        self.probed.add(index)
        self.hold({"type": "file", "index": index, "parts": parts})
        builtins.__countersign__(index * IDS_PER_FILE)
        return code

    def end(self):
        modules = [module for module in list(sys.modules.values()) if type(module) is type(sys)]
        loaded = {self.index_of(vars(module).get("__file__")) for module in modules} | {self.index_of(self.entry())}
        for index in loaded - self.probed - {None}:
            self.hold({"type": "unprobed", "index": index})
        self.during([])
        self.flush()


recorder = None


def start(folder):
    global recorder
    # The folder is gone if the process outlives the check.
    if not os.path.isdir(folder):
        return
    recorder = Recorder(folder)
    get_code = SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda loader, name: recorder.code_of(loader) or get_code(loader, name)
    atexit.register(recorder.end)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=recorder.begin)
