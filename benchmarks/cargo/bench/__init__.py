"""Cargo-Bench: answers whose truth is known by construction, and the comparison of judges over them."""
