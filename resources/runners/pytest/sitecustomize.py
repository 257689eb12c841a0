"""Python loads this at start-up while coverage is measured. It stands in front of any that the project has."""
import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

if os.environ.get("COUNTERSIGN_PYTHON_COVERAGE"):
    import countersign_recorder

    countersign_recorder.start(os.environ["COUNTERSIGN_PYTHON_COVERAGE"])

_hidden = PathFinder.find_spec(__name__, [each for each in sys.path if each != os.path.dirname(__file__)])
if _hidden:
    sys.modules[__name__] = module_from_spec(_hidden)
    _hidden.loader.exec_module(sys.modules[__name__])
