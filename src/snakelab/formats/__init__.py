"""The files of the projects that snakelab rebuilds."""
