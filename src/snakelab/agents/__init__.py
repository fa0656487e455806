"""Agents: a sense plus a decider. A module here that defines `AGENT` adds a built-in one."""
