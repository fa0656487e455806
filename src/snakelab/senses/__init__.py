"""Senses turn a position into numbers. A module here that defines `SENSE` adds one."""
