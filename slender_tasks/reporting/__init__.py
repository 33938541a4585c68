"""The leaderboard: its ranks, its tables and its page."""
