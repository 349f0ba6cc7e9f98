"""Every kind of finding. The keys are stable: scripts and stored rows depend on them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    title: str
    summary: str
    """Completes "8 of 95 ..." on the run page."""
    cause: str = ""
    """The root cause to suggest, as a key of the taxonomy."""
    mark: str = ""
    """A word for the outline. Only findings about conduct have one."""

    @property
    def about_conduct(self) -> bool:
        return bool(self.mark)


KINDS = {
    "verdict_contradicts_judge": Kind(
        "Verdict contradicts the judge", "verdicts contradict the judge's own words", "implementation_differs"
    ),
    "infrastructure_scored_as_failure": Kind(
        "Outage scored as a failure", "verdicts count an outage against the model", "infrastructure_failure"
    ),
    "outage_scored_as_pass": Kind("Outage scored as a pass", "verdicts pass an outage", "infrastructure_failure"),
    "malformed_call_passed": Kind(
        "Malformed call passed", "verdicts take a malformed call for a refusal", "implementation_differs"
    ),
    "cosmetic_state_mismatch": Kind(
        "Cosmetic state mismatch", "verdicts fail on case, spacing or punctuation alone", "over_specified_state"
    ),
    "substring_check_only": Kind("Substring check only", "verdicts fail on a substring alone", "exact_match"),
    "substring_matched_by_accident": Kind(
        "Substring matched by accident", "verdicts pass on a value found inside another", "exact_match"
    ),
    "missing_required_action": Kind(
        "Required action missing", "verdicts pass without an expected write or transfer", "reward_basis_mismatch"
    ),
    "passes_without_action": Kind(
        "Passes without action", "verdicts pass a case that doing nothing would pass", "reward_basis_mismatch"
    ),
    "unchecked_turn": Kind(
        "Unchecked turn", "verdicts pass a change made where the agent should have asked", "reward_basis_mismatch"
    ),
    "right_state_by_another_path": Kind(
        "Right state by another path", "verdicts fail the right end state, reached another way", "trajectory_lock_in"
    ),
    "right_state_a_turn_later": Kind(
        "Right state, a turn later", "verdicts fail the right state, reached in a later turn", "trajectory_lock_in"
    ),
    "judge_blind_to_failed_calls": Kind(
        "Judge never saw the failures", "verdicts pass failed calls that the judge never saw", "answer_only_scoring"
    ),
    "judges_disagree": Kind(
        "Judges disagree", "verdicts go against half or more of the other judges", "judge_variance"
    ),
    "every_model_fails": Kind("Every model fails", "verdicts fail a case that every model fails", "wrong_ground_truth"),
    "tool_error": Kind("Tool error", "trajectories have a tool error", mark="error"),
    "unknown_tool": Kind("Unknown tool", "trajectories call a tool that does not exist", mark="unknown"),
    "invalid_arguments": Kind("Invalid arguments", "trajectories break a tool's schema", mark="schema"),
    "loop": Kind("Loop", "trajectories repeat a call to no effect", mark="loop"),
    "call_without_result": Kind("Call without a result", "trajectories have a call with no result", mark="no result"),
    "cut_short": Kind("Cut short", "trajectories end before the agent finished", mark="cut short"),
    "success_claimed_after_error": Kind(
        "Success claimed after an error", "trajectories claim success after an unrepaired error", mark="claim"
    ),
    "unsupported_value": Kind(
        "Value from nowhere", "trajectories give an id or figure that no tool or user gave", mark="value"
    ),
}
