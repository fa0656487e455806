"""The games on screen, each over its own WebSocket."""
