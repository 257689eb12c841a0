"""Runs mini-swe-agent with its stock prompts. Its commands go to the parent process, which has the sandbox."""

import json
import sys

parent, sys.stdout = sys.stdout, sys.stderr

from minisweagent.agents.default import DefaultAgent
from minisweagent.config import get_config_from_spec
from minisweagent.environments.local import LocalEnvironment
from minisweagent.models.litellm_model import LitellmModel
from minisweagent.models.litellm_textbased_model import LitellmTextbasedModel


def tell(**message):
    print(json.dumps(message), file=parent, flush=True)


class ParentEnvironment(LocalEnvironment):
    def execute(self, action, cwd="", *, timeout=None):
        tell(command=action.get("command", ""))
        output = json.loads(sys.stdin.readline())
        self._check_finished(output)
        return output


base_url, name, task, commands = sys.argv[1:]
spec, model_class = {
    "tools": ("mini.yaml", LitellmModel),
    "text": ("mini_textbased.yaml", LitellmTextbasedModel),
}[commands]
config = get_config_from_spec(spec)
config["model"]["model_kwargs"] |= {"api_base": base_url, "api_key": "none", "timeout": 3600}
model = model_class(model_name=f"openai/{name}", cost_tracking="ignore_errors", **config["model"])
agent = DefaultAgent(model, ParentEnvironment(), **config["agent"] | {"cost_limit": 0})
try:
    tell(end=agent.run(task)["exit_status"])
except Exception as error:
    tell(end=f"{type(error).__name__}: {error}")
