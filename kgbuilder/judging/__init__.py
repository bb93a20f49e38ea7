"""Judgements: reading and making them, what to judge next, and how far coders agree."""
