"""A voice run's dialogue, which is recorded a fraction of a second at a time, as whole messages."""

from dataclasses import dataclass, field

from benchmarks.formats.messages import Message
from benchmarks.formats.tau.shapes import Chunk, Tick


@dataclass
class _Speech:
    message: Message
    pieces: list[str] = field(default_factory=list)
    utterances: set[str] = field(default_factory=set)
    interrupted: bool = False


def messages_from(ticks: list[Tick]) -> list[Message]:
    """Each stretch of speech is one message, placed where it began. Both parties may speak at once."""
    messages: list[Message] = []
    speeches: list[_Speech] = []
    current: dict[str, _Speech] = {}
    for tick in ticks:
        chunks = {"user": tick.user_chunk, "assistant": tick.agent_chunk}
        spoken: dict[str, Chunk] = {role: chunk for role, chunk in chunks.items() if chunk and chunk.content}
        for role, chunk in spoken.items():
            utterances = set(chunk.utterance_ids or ())
            speech = current.get(role)
            if speech is None or (speech.interrupted and utterances.isdisjoint(speech.utterances)):
                speech = current[role] = _Speech(Message(role))
                speeches.append(speech)
                messages.append(speech.message)
            elif utterances and utterances.isdisjoint(speech.utterances):
                speech.pieces.append(" ")
            speech.pieces.append(chunk.content or "")
            speech.utterances |= utterances
            speech.interrupted = False
        acted = bool(tick.user_tool_calls or tick.agent_tool_calls)
        for role, speech in current.items():
            speech.interrupted |= acted or bool(spoken and role not in spoken)
        for role, calls, results in (
            ("user", tick.user_tool_calls, tick.user_tool_results),
            ("assistant", tick.agent_tool_calls, tick.agent_tool_results),
        ):
            if calls:
                messages.append(Message(role, tool_calls=calls))
            messages += results or ()
    for speech in speeches:
        speech.message.content = "".join(speech.pieces)
    return messages
