"""The providers of tools. Each owns one part of the state."""
