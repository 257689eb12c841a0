"""Notes the arguments with which tests call the probed functions, and which changed statements each call reaches."""

import functools
import inspect
import json
import os
import threading
import uuid

from countersign_values import Describer, class_of, fields_of, modules

# For each function, so that a busy one does not slow the tests down. After that, only a few calls for each mark.
MOST_PARTS = 15_000
MOST_LATE_CALLS = 25
MOST_OPEN_CALLS = 64
LONGEST_HISTORY = 12
MOST_HISTORIES = 2000
# A history holds those of its arguments, so its written form can double with each object.
LARGEST_HISTORY = 3000
READERS = {f"__{name}__" for name in "eq ne lt hash len repr str bool iter contains getitem".split()}


def glance(made):
    """Enough to tell that something other than its own methods has changed an object."""
    return [(id(value), len(value) if type(value) in (list, dict, set) else 0) for value in fields_of(made).values()]


def parts_in(call):
    return len(json.dumps(call)) >> 5


class Recorder:
    def __init__(self, folder, job):
        self.folder, self.watched, self.pid = folder, job["watched"], None
        self.spent, self.open, self.reached = {}, [], set()
        # How each object was made: its constructor's call, and the calls of its methods since.
        self.histories = {}
        self.local = threading.local()

    def file(self):
        if self.pid != os.getpid():
            self.pid, self.known = os.getpid(), {}
            self.descriptor = os.open(f"{self.folder}/{uuid.uuid4()}.records", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        return self.descriptor

    def write(self, line):
        os.write(self.file(), (json.dumps(line) + "\n").encode())

    def declare(self, path, names):
        modules[names["__name__"]] = names
        self.write({"loaded": path, "module": names["__name__"]})

    def recipe_of(self, made):
        history = self.histories.get(id(made))
        if history and history["parts"] <= LARGEST_HISTORY and history["last"] == glance(made):
            return {"kind": "made", **class_of(made), "items": list(history["calls"])}

    def describe(self, name, receivers, args, keywords):
        if getattr(self.local, "is_describing", False):
            return None
        self.local.is_describing = True
        try:

            def counted(made):
                recipe = self.recipe_of(made)
                describer.parts += self.histories[id(made)]["parts"] if recipe else 0
                return recipe

            describer = Describer(counted)
            call = {"kind": "call", "items": describer.all(args), "entries": describer.pairs(keywords)}
            described = {"kind": "input", "items": [call, *describer.all(receivers)]}
        finally:
            self.local.is_describing = False
        self.spent[name] = self.spent.get(name, 0) + describer.parts + 10
        return described

    def noted(self, call):
        self.file()
        key = json.dumps([call["id"], call["input"]])
        if key not in self.known:
            self.known[key] = (len(self.known), set())
            self.write({"number": self.known[key][0], "id": call["id"], "input": call["input"]})
        return self.known[key]

    def enter(self, name, role, args, keywords):
        own = args[0] if args and role != "function" else None
        receivers = [] if role == "function" or not args else [type(own) if role == "constructor" else own]
        history, is_watched = self.histories.get(id(own)), name in self.watched
        given = (name, receivers if is_watched else [], args[len(receivers) :], keywords)
        is_wanted = (is_watched or history or role == "constructor") and self.spent.get(name, 0) <= MOST_PARTS
        call = {
            "id": name,
            "own": own,
            "history": history,
            "given": given,
            "input": is_wanted and self.describe(*given),
        }
        if history:
            history["depth"] += 1
            if history["depth"] == 1:
                call["is_known"] = self.recipe_of(own) is not None
        if is_watched:
            if self.watched[name] and call["input"]:
                call["note"] = self.noted(call)
            self.open = [*self.open[:MOST_OPEN_CALLS], call]
            self.reached.clear()
        return call

    def leave(self, call, member):
        """`member` is the name by which the call can be made again, True if it need not be, and else None."""
        self.open = [each for each in self.open if each is not call]
        history, own = call["history"], call["own"]
        if not history:
            return
        history["depth"] -= 1
        if history["depth"] > 0:
            return
        if not (call.get("is_known") and member and call["input"]) or len(history["calls"]) > LONGEST_HISTORY:
            self.histories.pop(id(own), None)
        elif member is not True:
            history["calls"].append({**call["input"]["items"][0], "text": member})
            history["parts"] += parts_in(history["calls"][-1])
        history["last"] = glance(own)

    def born(self, call):
        # The object is kept, so that no other gets its id.
        own, made = call["own"], call["input"]["items"][0]
        self.histories[id(own)] = {"own": own, "calls": [made], "parts": parts_in(made), "depth": 0, "last": glance(own)}
        if len(self.histories) > MOST_HISTORIES:
            del self.histories[next(iter(self.histories))]

    def watch(self, name, role):
        def decorate(function):
            only_reads = role == "getter" or function.__name__ in READERS
            member = only_reads or (function.__name__ if role == "method" else None)

            def plain(*args, **keywords):
                __tracebackhide__ = True
                call = self.enter(name, role, args, keywords)
                try:
                    result = function(*args, **keywords)
                finally:
                    self.leave(call, member)
                if role == "constructor" and call["input"] and type(call["own"]).__init__ is plain:
                    self.born(call)
                return result

            async def awaiting(*args, **keywords):
                call = self.enter(name, role, args, keywords)
                try:
                    return await function(*args, **keywords)
                finally:
                    self.leave(call, None)

            def yielding(*args, **keywords):
                call = self.enter(name, role, args, keywords)
                try:
                    return (yield from function(*args, **keywords))
                finally:
                    self.leave(call, True)

            is_generator = inspect.isgeneratorfunction(function)
            return functools.wraps(function)(
                awaiting if inspect.iscoroutinefunction(function) else yielding if is_generator else plain
            )

        return decorate

    def mark(self, mark):
        if mark in self.reached:
            return
        self.reached.add(mark)
        for call in self.open:
            late = (call["id"], mark)
            if not call["input"] and self.spent.get(late, 0) < MOST_LATE_CALLS:
                self.spent[late] = self.spent.get(late, 0) + 1
                call["input"] = self.describe(*call["given"])
            if not call["input"]:
                continue
            number, marks = call["note"] = call.get("note") or self.noted(call)
            if mark not in marks:
                marks.add(mark)
                self.write({"number": number, "mark": mark})
