"""What an agent is, in one line that a newcomer can read."""

from snakelab.agents import Agent

_BY_TRAINER = {
    "ppo": "A neural network that taught itself by trial and error (PPO)",
    "dqn": "A neural network that learned from its own replayed moves (DQN)",
    "sb3": "A neural network trained by the library Stable-Baselines3",
    "q-learning": "A table of situations and moves, filled in by rewards (Q-learning)",
    "genetic": "A small neural network, bred by evolution",
    "cma": "A small neural network, tuned by an evolution strategy (CMA-ES)",
}


def _trainer(agent: Agent) -> dict:
    """Its settings, if the agent's file has any."""
    settings = agent.origin.get("settings")
    trainer = settings.get("trainer") if isinstance(settings, dict) else None
    return trainer if isinstance(trainer, dict) else {}


def learned_widely(agent: Agent) -> bool:
    return bool(_trainer(agent).get("boards"))


def introduction(agent: Agent) -> str:
    if made := _BY_TRAINER.get(str(_trainer(agent).get("kind"))):
        return f"{made}, on {'many boards' if learned_widely(agent) else agent.world.board}."
    if agent.sense:
        return agent.summary or f"Trained elsewhere, for {agent.world.board}. It sees '{agent.sense}'."
    return f"A program. {agent.summary}".strip()
