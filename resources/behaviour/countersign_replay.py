"""Gives each input to the version that is loaded, and writes down what came of it."""

import collections.abc
import contextlib
import importlib
import inspect
import io
import itertools
import json
import os
import random
import signal
import sys
import time
import warnings

from countersign_rebuild import Builder
from countersign_values import Describer, modules

MOST_YIELDED = 50


class Hang(BaseException):
    pass


def hang(*_):
    raise Hang


@contextlib.contextmanager
def within(seconds):
    """By the processor's time, since time that went to other processes is no sign of a hang. Waiting gets longer."""
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.05)
    signal.setitimer(signal.ITIMER_REAL, 8 * seconds, 0.05)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.setitimer(signal.ITIMER_REAL, 0)


def describe(value):
    return Describer().of(value)


async def settled(result):
    if not inspect.isasyncgen(result):
        return await result
    items = []
    async for item in result:
        items.append(item)
        if len(items) == MOST_YIELDED:
            break
    return iter(items)


def call(function, role, given):
    builder, outcome = Builder(), {}
    try:
        receivers = builder.all(given["items"][1:])
        args, keywords = builder.arguments(given["items"][0])
    except Exception:
        return {"how": "unmade", "value": given["items"][-1].get("type", "value")}
    live = [receivers[0] if receivers else None, *args, *keywords.values()]
    before = [describe(each) for each in live]
    builder.calls.clear()
    try:
        result = receivers[0](*args, **keywords) if role == "constructor" else function(*receivers, *args, **keywords)
        if inspect.iscoroutine(result) or inspect.isasyncgen(result):
            outcome["awaited"] = True
            result = importlib.import_module("asyncio").run(settled(result))
        if receivers and result is receivers[0]:
            value = {"kind": "named", "text": "self"}
        elif isinstance(result, collections.abc.Iterator) and not isinstance(result, io.IOBase):
            value = {
                "kind": "list",
                "type": "yields",
                "items": [describe(each) for each in itertools.islice(result, MOST_YIELDED)],
            }
        else:
            value = describe(result)
        outcome.update(how="returns", value=value)
    except Hang:
        raise
    except SystemExit as ending:
        outcome.update(how="exits", value=describe(ending.code or 0))
    except BaseException as error:
        outcome.update(how="throws", value=describe(error))
    if builder.missed:
        return {"how": "unmade", "value": builder.missed}
    changed = [[at, now] for at, now in enumerate(map(describe, live)) if now != before[at]]
    return {**outcome, "changed": changed, "calls": builder.calls}


class Replayer:
    def __init__(self, folder, job):
        self.folder, self.job, self.functions, self.marks = folder, job, {}, set()
        self.mark = self.marks.add
        random.seed(self.job["seed"])

    def declare(self, _path, names):
        modules[names["__name__"]] = names

    def watch(self, name, role):
        def decorate(function):
            self.functions[name] = (function, role)
            return function

        return decorate

    def outcome_of(self, trial):
        if trial["id"] not in self.functions:
            return {"how": "unloaded"}
        first = None
        for repeat in range(self.job["repeats"]):
            random.seed(self.job["seed"] + repeat)
            try:
                with within(self.job["limitMs"] / 1000):
                    outcome = call(*self.functions[trial["id"]], trial["input"])
            except Hang:
                return {"how": "unsteady" if first else "hangs"}
            if first and outcome != first:
                return {"how": "unsteady"}
            first = outcome
        return first

    def serve(self, names, test_source, imports):
        """Never ends: Countersign stops the run once it has read the last line."""
        with contextlib.suppress(FileExistsError), open(f"{self.folder}/outcomes", "x", buffering=1) as file:
            warnings.simplefilter("ignore")
            # Inputs may be of the test file's own classes.
            with contextlib.suppress(BaseException):
                exec(compile(test_source, names["__file__"], "exec"), names)
            for name in imports:
                with contextlib.suppress(BaseException):
                    importlib.import_module(name)
            for each in (signal.SIGVTALRM, signal.SIGALRM):
                signal.signal(each, hang)
            sys.stdin, sys.stdout, sys.stderr = (open(os.devnull, mode) for mode in "rww")
            with open(f"{self.folder}/inputs.json", encoding="utf8") as inputs:
                trials = json.load(inputs)
            print(json.dumps({"ready": True}), file=file)
            for index, trial in enumerate(trials):
                self.marks.clear()
                outcome = self.outcome_of(trial)
                print(json.dumps({"index": index, "outcome": outcome, "marks": sorted(self.marks)}), file=file)
            open(f"{self.folder}/done", "w").close()
        while True:
            time.sleep(60)
