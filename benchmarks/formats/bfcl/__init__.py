"""The Berkeley Function Calling Leaderboard, v3 and v4.

Only failures are listed in a score file, so nothing that an annotator sees may depend on that file's presence.
"""
