"""The example notebook runs in a real kernel, and its cells show what they say."""

from dataclasses import replace
from pathlib import Path

import pytest

import snakelab
from snakelab import InputError


@pytest.mark.usefixtures("built_page")
@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::RuntimeWarning")  # Jupyter's own
def test_the_example_notebook_runs(root, tmp_path, monkeypatch):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    for variable in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(variable, str(tmp_path / variable))
    notebook = nbformat.read(root / "docs/examples/tour.ipynb", 4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=300, startup_timeout=300)
    shown = {cell.id: cell.outputs[-1].get("data") for cell in notebook.cells if cell.get("outputs")}
    assert all("image/png" in shown[name] for name in ("game", "curve"))
    assert shown["watch"]["text/html"].startswith("<iframe")
    for name, words in {"report": "How the games ended", "ranking": "gap to best", "sweep": "training seeds"}.items():
        assert words in shown[name]["text/html"]


def test_a_name_stays_text_in_a_table():
    agent = replace(snakelab.load("greedy"), name="<img src=x>[bold]")
    ranking = snakelab.compare([agent, "random"], board="4x4", games=5)
    for html in (ranking._repr_html_(), ranking[0]._repr_html_()):
        assert "&lt;img src=x&gt;[bold]" in html
        assert "<img" not in html


def test_a_ranking_on_several_boards_has_a_table_for_each():
    html = snakelab.compare(["greedy", "random"], boards=["4x4", "5x5"], games=5)._repr_html_()
    assert [("4x4" in table, "5x5" in table) for table in html.split("<pre")[1:]] == [(True, False), (False, True)]


def test_a_plot_is_a_figure_and_a_file_if_asked():
    report = snakelab.evaluate("greedy", board="4x4", games=5)
    figure = snakelab.plot(report, out="scores.png")
    assert "greedy" in figure.axes[0].get_yticklabels()[0].get_text()
    assert Path("scores.png").read_bytes() == figure._repr_png_()
    for options, cause in [({"out": "scores.png"}, "already exists"), ({"x": "steps"}, "x axis")]:
        with pytest.raises(InputError, match=cause):
            snakelab.plot(report, **options)
