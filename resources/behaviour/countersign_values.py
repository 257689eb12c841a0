"""Turns a live value into the tree that src-main/proof/behaviour/value.ts defines."""

import base64
import enum
import hashlib
import io
import marshal
import pickle
import sys
import types

MOST_PARTS = 3000
DEEPEST = 24
LONGEST_TEXT = 20_000
PICKLED = {"datetime", "decimal", "fractions", "pathlib", "uuid", "re", "collections", "ipaddress", "zoneinfo"}

# The globals of the probed modules, by their names.
modules = {}


def opaque(kind, text=None):
    return {"kind": "opaque", "type": kind, **({"text": text} if text else {})}


def long(kind, data):
    """Half of a long text could be half of a secret, so only its hash is kept."""
    return opaque(kind, f"{len(data)} long, hash {hashlib.sha256(data).hexdigest()[:8]}")


def named(value):
    """A class, function, module-level marker or member of an enum, by where it is found."""
    if isinstance(value, enum.Enum):
        return {"kind": "named", "module": type(value).__module__, "text": f"{type(value).__qualname__}.{value.name}"}
    if type(value) is object:
        places = ((module, name) for module, names in modules.items() for name, each in names.items() if each is value)
        return next(({"kind": "named", "module": module, "text": name} for module, name in places), None)
    module, name = getattr(value, "__module__", None), getattr(value, "__qualname__", "<")
    return {"kind": "named", "module": module, "text": name} if module in sys.modules and "<" not in name else None


def class_of(value):
    return {"type": type(value).__qualname__, "module": type(value).__module__}


def fields_of(value):
    slots = [
        name
        for each in type(value).__mro__
        for name in each.__dict__
        if isinstance(each.__dict__[name], types.MemberDescriptorType) and hasattr(each, "__slots__")
    ]
    return {**{name: getattr(value, name) for name in slots if hasattr(value, name)}, **getattr(value, "__dict__", {})}


def is_written_in_python(cls):
    return all(
        each is object or each.__flags__ & (1 << 9) and each.__module__ not in ("_io", "_thread", "itertools")
        for each in cls.__mro__
    )


class Describer:
    def __init__(self, recipe_of=None):
        """`recipe_of` is given for an input, which must be made again. A result is only looked at."""
        self.recipe_of, self.parts, self.above = recipe_of, 0, []

    def all(self, values):
        return [self.of(value) for value in values]

    def pairs(self, mapping):
        return [self.all(pair) for pair in mapping.items()]

    def of(self, value):
        cls = type(value)
        self.parts += 1 + (len(value) >> 8 if cls is str else 0)
        if value is None or cls is bool:
            return value
        if cls is str:
            return value if len(value) <= LONGEST_TEXT else long("str", value.encode("utf8", "replace"))
        if cls is int:
            return (
                value
                if abs(value) < 2**53
                else {"kind": "bigint", "text": str(value)}
                if value.bit_length() < 9000
                else opaque("int")
            )
        if cls is float:
            return {"kind": "float", "text": repr(value)}
        if cls in (bytes, bytearray):
            return (
                {"kind": "bytes", "type": cls.__name__, "text": value.decode("latin1")}
                if len(value) <= LONGEST_TEXT
                else long("bytes", value)
            )
        if cls in (Unusable, Callback):
            return object.__getattribute__(value, "described")
        if id(value) in self.above:
            return {"kind": "cycle", "text": str(self.above.index(id(value)))}
        if self.parts > MOST_PARTS or len(self.above) > DEEPEST:
            return opaque("large value")
        self.above.insert(0, id(value))
        try:
            return self.compound(value, cls) or opaque(cls.__name__)
        except Exception:
            return opaque(cls.__name__)
        finally:
            self.above.pop(0)

    def compound(self, value, cls):
        if cls in (list, tuple, set, frozenset, dict) and len(value) > MOST_PARTS:
            return opaque("large value")
        if cls in (list, tuple) or isinstance(value, tuple) and hasattr(cls, "_fields"):
            return {"kind": "list", **class_of(value), "items": self.all(value)}
        if cls in (set, frozenset):
            return {"kind": "list", **class_of(value), "items": sorted(self.all(value), key=repr)}
        if cls is dict:
            return {"kind": "map", "type": "dict", "entries": self.pairs(value)}
        if cls is types.FunctionType:
            return named(value) or (self.callback(value) if self.recipe_of else opaque("function"))
        if cls is object or isinstance(value, (type, enum.Enum, types.BuiltinFunctionType)):
            is_bound = not isinstance(getattr(value, "__self__", None), (types.ModuleType, type(None)))
            return None if is_bound else named(value)
        if isinstance(value, BaseException):
            text = str(value)[:LONGEST_TEXT]
            return {"kind": "error", **class_of(value), "text": text, "entries": self.pairs(vars(value))}
        is_stream = cls in (io.StringIO, io.BytesIO)
        if (
            is_stream
            or cls in (range, slice, complex)
            or cls.__module__.split(".")[0] in PICKLED
            or isinstance(value, (str, int, float, list, dict, set, tuple))
        ):
            text = f"{cls.__name__}({value.getvalue()!r})" if is_stream else repr(value)
            data = {"data": base64.b64encode(pickle.dumps(value)).decode()} if self.recipe_of else {}
            return {"kind": "native", "type": cls.__name__, "text": text, **data} if len(text) <= LONGEST_TEXT else None
        if not is_written_in_python(cls) or cls.__module__.startswith(("unittest.mock", "_pytest")):
            return None
        is_record = hasattr(cls, "__dataclass_fields__") or hasattr(cls, "__attrs_attrs__")
        recipe = self.recipe_of and self.recipe_of(value)
        return recipe or {
            "kind": "record" if is_record else "instance",
            **class_of(value),
            "entries": self.pairs(fields_of(value)),
        }

    def callback(self, function):
        code = function.__code__
        used = {name: function.__globals__[name] for name in code.co_names if name in function.__globals__}
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        return {
            "kind": "callback",
            "text": function.__name__,
            "data": base64.b64encode(marshal.dumps(code)).decode(),
            "items": self.all([cells, function.__defaults__]),
            "entries": self.pairs(used),
        }


class Unusable:
    """Stands for a value that could not be copied. A call that never touches it can be compared all the same."""

    def __init__(self, described, builder):
        object.__setattr__(self, "described", described)
        object.__setattr__(self, "builder", builder)

    def refuse(self, *_, **__):
        described = object.__getattribute__(self, "described")
        object.__getattribute__(self, "builder").missed = described.get("type") or described["text"]
        raise RuntimeError("This value could not be copied.")

    __getattribute__ = __setattr__ = __call__ = __iter__ = __next__ = __len__ = __getitem__ = __setitem__ = refuse
    __contains__ = __eq__ = __lt__ = __gt__ = __hash__ = __repr__ = __fspath__ = __enter__ = __exit__ = __add__ = refuse


class Callback:
    """A test's own function. A call that gives nothing back was made for its effect, so it is noted."""

    def __init__(self, described, function, calls):
        self.described, self.__wrapped__, self.calls, self.__name__ = described, function, calls, function.__name__

    def __call__(self, *args, **keywords):
        result = self.__wrapped__(*args, **keywords)
        if result is None and len(self.calls) < 50:
            self.calls.append({"kind": "call", "items": Describer().all(args), "entries": Describer().pairs(keywords)})
        return result
