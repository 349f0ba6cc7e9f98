"""MCP-Atlas: task, output and scored CSVs."""
