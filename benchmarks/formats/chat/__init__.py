"""Plain logs of OpenAI or Anthropic messages, from a team's own harness or from production."""
