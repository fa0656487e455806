"""The browser lab: HTTP for runs and agents, and a WebSocket for each game on screen."""
