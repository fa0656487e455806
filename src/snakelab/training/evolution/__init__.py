"""What the trainers that evolve a population share: the recipe, fitness, and what a watcher is shown."""
