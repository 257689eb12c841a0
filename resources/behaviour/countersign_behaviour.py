"""What the probes in a project's Python files call, while behaviour is recorded or replayed."""

import functools
import json

from countersign_record import Recorder
from countersign_replay import Replayer


@functools.lru_cache(maxsize=None)
def probes(folder):
    with open(f"{folder}/job.json", encoding="utf8") as file:
        job = json.load(file)
    return (Recorder if job["mode"] == "record" else Replayer)(folder, job)
