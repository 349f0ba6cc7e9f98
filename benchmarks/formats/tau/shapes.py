"""The parts of a τ²-bench file that are read. Keys not named here, such as `issues` and `raw_data`, are dropped."""

from typing import Any

from msgspec import Struct, field

from benchmarks.formats.fields import CaseId, Trial, check_case_id
from benchmarks.formats.messages import Call, Message


class Action(Struct):
    name: str
    arguments: dict[str, Any] = {}
    action_id: str | int | None = None
    requestor: str | None = None
    compare_args: list[str] | None = None


class EnvAssertion(Struct):
    func_name: str
    arguments: dict[str, Any] = {}
    env_type: str | None = None
    assert_value: Any = True
    message: str | None = None


class Criteria(Struct):
    actions: list[Action] | None = None
    env_assertions: list[EnvAssertion] | None = None
    communicate_info: list[str] | None = None
    nl_assertions: list[str] | None = None
    reward_basis: list[str] | None = None


class Instructions(Struct):
    reason_for_call: str | None = None
    known_info: str | None = None
    unknown_info: str | None = None
    task_instructions: str | None = None


class Scenario(Struct):
    persona: str | None = None
    instructions: Instructions | str | None = None


class EmbeddedTask(Struct):
    id: CaseId
    description: Any = None
    user_scenario: Scenario | None = None
    ticket: str | None = None
    initial_state: Any = None
    evaluation_criteria: Criteria | None = None


class DbCheck(Struct):
    db_match: bool


class ActionCheck(Struct):
    action: Action
    action_match: bool
    tool_type: str | None = None


class CommunicateCheck(Struct):
    info: str
    met: bool
    justification: str | None = None


class NlCheck(Struct):
    nl_assertion: str
    met: bool
    justification: str | None = None


class EnvCheck(Struct):
    env_assertion: EnvAssertion
    met: bool


class Reward(Struct):
    reward: float | None
    reward_basis: list[str] | None = None
    reward_breakdown: dict[str, float | None] | None = None
    db_check: DbCheck | None = None
    action_checks: list[ActionCheck] | None = None
    communicate_checks: list[CommunicateCheck] | None = None
    nl_assertions: list[NlCheck] | None = None
    env_assertions: list[EnvCheck] | None = None
    info: dict[str, Any] | None = None


class Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class TauMessage(Message):
    usage: Usage | None = None
    tool_messages: list[Message] | None = None


class Chunk(Struct):
    content: str | None = None
    utterance_ids: list[str] | None = None


class Tick(Struct):
    agent_chunk: Chunk | None = None
    user_chunk: Chunk | None = None
    agent_tool_calls: list[Call] | None = None
    user_tool_calls: list[Call] | None = None
    agent_tool_results: list[Message] | None = None
    user_tool_results: list[Message] | None = None


class Simulation(Struct):
    task_id: CaseId
    id: str | int | None = None
    trial: Trial | None = None
    seed: int | None = None
    start_time: str | None = None
    duration: float | None = None
    termination_reason: str | None = None
    agent_cost: float | None = None
    user_cost: float | None = None
    reward_info: Reward | None = None
    messages: list[TauMessage] | None = None
    ticks: list[Tick] | None = None
    policy: str | None = None
    info: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        check_case_id(self.task_id)
        if self.messages is None and self.ticks is None and self.reward_info is not None:
            raise ValueError("A scored simulation has neither `messages` nor `ticks`")


class Party(Struct):
    implementation: str | None = None
    llm: str | None = None
    llm_args: dict[str, Any] | None = None


class ToolDefinition(Struct):
    doc: str | None = None
    params: dict[str, Any] | None = None


class Environment(Struct):
    domain_name: str | None = None
    policy: str | None = None
    tool_defs: dict[str, ToolDefinition] | None = None


class Info(Struct):
    git_commit: str | None = None
    num_trials: int | None = None
    max_steps: int | None = None
    max_errors: int | None = None
    seed: int | None = None
    agent_info: Party = field(default_factory=Party)
    user_info: Party = field(default_factory=Party)
    environment_info: Environment = field(default_factory=Environment)
