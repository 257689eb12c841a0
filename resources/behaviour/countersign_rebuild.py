"""Makes live arguments from their description, with the classes of the version that is loaded."""

import base64
import builtins
import importlib
import marshal
import pickle
import types

from countersign_values import Callback, Unusable


def find(module, name):
    found = importlib.import_module(module)
    for part in name.split("."):
        found = getattr(found, part)
    return found


class Builder:
    def __init__(self):
        self.missed, self.calls, self.above = None, [], []

    def all(self, values):
        return [self.of(value) for value in values]

    def arguments(self, call):
        return self.all(call["items"]), dict(self.all(pair) for pair in call.get("entries", ()))

    def of(self, value):
        if not isinstance(value, dict):
            return value
        kind, text = value["kind"], value.get("text")
        simple = {"float": float, "bigint": int, "cycle": lambda up: self.above[int(up)]}
        if kind in simple:
            return simple[kind](text)
        if kind == "bytes":
            return getattr(builtins, value["type"])(text, "latin1", "replace")
        if kind == "native":
            return pickle.loads(base64.b64decode(value["data"]))
        try:
            found = (
                {"map": dict, "callback": None}[kind]
                if kind in ("map", "callback")
                else find(value["module"], value.get("type") or text)
            )
        except (KeyError, ImportError, AttributeError):
            return Unusable(value, self)
        if kind == "named":
            return found
        self.above.insert(0, None)
        try:
            return self.compound(value, kind, found)
        finally:
            self.above.pop(0)

    def compound(self, value, kind, cls):
        if kind == "callback":
            cells, defaults = self.all(value["items"])
            names = {"__builtins__": builtins, **dict(self.all(pair) for pair in value["entries"])}
            code = marshal.loads(base64.b64decode(value["data"]))
            function = types.FunctionType(code, names, value["text"], defaults, tuple(map(types.CellType, cells)))
            return Callback(value, function, self.calls)
        if kind == "list" and cls is not list:
            return getattr(cls, "_make", cls)(self.all(value["items"]))
        if kind == "made":
            return self.made(cls, *value["items"])
        made = self.above[0] = cls.__new__(cls, value["text"]) if kind == "error" else cls.__new__(cls)
        if kind == "list":
            made.extend(self.all(value["items"]))
        for key, field in map(self.all, value.get("entries", ())):
            (dict.__setitem__ if kind == "map" else object.__setattr__)(made, key, field)
        return made

    def made(self, cls, first, *later):
        args, keywords = self.arguments(first)
        made = cls(*args, **keywords)
        for call in later:
            method, (args, keywords) = getattr(made, call["text"]), self.arguments(call)
            try:
                method(*args, **keywords)
            except Exception:
                pass
        return made
