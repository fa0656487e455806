import gymnasium
import numpy as np
import pytest
from run_folders import stop_at

import snakelab
from snakelab.senses.catalogue import built_in_senses

sb3 = pytest.importorskip("stable_baselines3", reason="it needs PyTorch, from the extra sb3")
contrib = pytest.importorskip("sb3_contrib")
torch = pytest.importorskip("torch")

ID = "snakelab/Snake-v0"


@pytest.mark.parametrize("sense", built_in_senses())
def test_the_librarys_checker_passes_without_a_warning(sense):
    from stable_baselines3.common.env_checker import check_env

    check_env(gymnasium.make(ID, sense=sense, render_mode="rgb_array"), skip_render_check=False)


def test_the_vec_env_matches_single_envs():
    options = {"board": "3x3", "sense": "window:1", "max_steps": 6}
    native = snakelab.sb3_env(5, **options)
    singles = sb3.common.vec_env.DummyVecEnv([lambda: sb3.common.monitor.Monitor(gymnasium.make(ID, **options))] * 5)
    native.seed(4)
    singles.seed(4)
    np.testing.assert_array_equal(native.reset(), singles.reset())
    steps = []
    for actions in np.random.default_rng(0).integers(4, size=(200, 5)):
        np.testing.assert_array_equal(native.env_method("action_masks"), singles.env_method("action_masks"))
        steps.append((native.step(actions), singles.step(actions)))
    truncations = set()
    for ours, theirs in steps:
        np.testing.assert_equal(ours[:3], theirs[:3])
        for i in np.flatnonzero(ours[2]):
            for key in ("terminal_observation", "TimeLimit.truncated", "ending", "score"):
                np.testing.assert_equal(ours[3][i][key], theirs[3][i][key])
            assert [ours[3][i]["episode"][key] for key in "rl"] == [theirs[3][i]["episode"][key] for key in "rl"]
            truncations.add(ours[3][i]["TimeLimit.truncated"])
    assert truncations == {False, True}


def test_maskable_ppo_learns_and_its_zip_plays():
    env = snakelab.sb3_env(64, board="5x5", sense="window:1", relative=True)
    model = contrib.MaskablePPO("MlpPolicy", env, n_steps=32, batch_size=512, n_epochs=4, learning_rate=3e-3, seed=0)
    model.learn(40_000).save("model.zip")
    report = snakelab.evaluate("model.zip", board="5x5", sense="window:1", games=200)
    assert (report.mean_score > 10, report.assist) == (True, "mask")


@pytest.mark.parametrize("algorithm", ["ppo", "dqn"])
def test_the_recipes_train_resume_and_save_the_librarys_zip(algorithm):
    changes = {"validation.every": 2048, "sense": "window:1", "moves.relative": True}
    with pytest.raises(KeyboardInterrupt):
        snakelab.train(f"sb3-{algorithm}", steps=3 * 2048, out="run", set=changes, watcher=stop_at(2))
    run = snakelab.resume("run")
    assert [row["steps"] for row in run.metrics] == [2048, 4096, 6144]
    assert run.metrics[-1]["episodes"] == sum(sum(row["endings"].values()) for row in run.metrics)
    if algorithm == "ppo":
        assert run.metrics[-1]["mean_score"] > 1.3 * run.metrics[0]["mean_score"]

    model = getattr(sb3, algorithm.upper()).load("run/best.zip")
    options = {"board": "5x5", "sense": "window:1", "relative": True}
    theirs = snakelab.evaluate(lambda seen: model.predict(seen, deterministic=True)[0], games=100, **options)
    for agent in ("run", "run/best.zip"):
        np.testing.assert_array_equal(snakelab.evaluate(agent, games=100).outcomes, theirs.outcomes)

    still = changes | {"trainer.options.learning_rate": 0.0}
    again = snakelab.train(f"sb3-{algorithm}", start_from=run, steps=2048, set=still)
    np.testing.assert_array_equal(again.champion.decider.genes, run.champion.decider.genes)


def test_dqn_explores_by_the_budget_not_by_the_round():
    run = snakelab.train("sb3-dqn", steps=2000, set={"validation.every": 100})
    assert [row["exploration_rate"] for row in run.metrics[:3]] == pytest.approx([0.525, 0.05, 0.05], abs=0.01)
