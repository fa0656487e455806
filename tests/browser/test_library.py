"""The Runs page: loading, renaming, removing and comparing."""

import re

import pytest
from labs import until
from playwright.sync_api import expect
from screens import button

import snakelab

TICKS = "(chart) => chart.plot.axes.map((axis) => axis._values ?? [])"
STROKES = "(chart) => Object.fromEntries(chart.plot.series.slice(1).map((line) => [line.label, line.stroke()]))"


def line(gene):
    return ",".join([str(gene)] * 18)


def menu(page, name, action):
    button(page, f"Rename or remove {name}").click()
    page.get_by_role("menuitem", name=action).click()


def test_every_dropped_file_is_loaded_and_a_corrected_one_can_be_chosen_again(lab, new_page, tmp_path):
    files = {"one.txt": line(0.1), "bad.txt": "1, 2", "two.txt": line(0.2)}
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    page = new_page(f"{lab.url}?page=runs", allowed="status of 400")
    expect(button(page, "Choose files")).to_be_visible()
    mouse = page.context.new_cdp_session(page)
    dragged = {"items": [], "files": [str(tmp_path / name) for name in files], "dragOperationsMask": 1}
    for kind, height in (("dragEnter", 600), ("dragOver", 600), ("drop", 20)):  # It is let go over another element.
        mouse.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": height, "data": dragged})
    expect(page.get_by_role("alert")).to_contain_text(["Loaded one.txt", "bad.txt", "Loaded two.txt"])

    for text, said in (("1, 2, 3", "has 3 numbers"), (line(0.3), "Loaded bad.txt")):
        (tmp_path / "bad.txt").write_text(text, "utf-8")
        with page.expect_file_chooser() as chooser:
            button(page, "Choose files").click()
        chooser.value.set_files(tmp_path / "bad.txt")
        expect(page.get_by_role("alert")).to_contain_text([said])
        assert page.locator("input[type=file]").input_value() == ""  # A browser reports only a choice that differs.


def test_pasted_networks_get_names_of_their_own(lab, new_page):
    page = new_page(f"{lab.url}?page=runs")
    for gene, name in enumerate(["pasted network", "pasted network 2", "pasted network 3"]):
        page.get_by_label("A pasted network").fill(line(gene))
        button(page, "Load").click()
        expect(page.get_by_role("group", name=name, exact=True)).to_be_visible()


@pytest.mark.parametrize("kind", ["run", "sweep", "agent"])
def test_things_are_renamed_removed_and_brought_back(lab, new_page, kind):
    old, new = f"old {kind}", f"Zoë's {kind}"
    if kind == "run":
        snakelab.train("move-scorer", generations=1, out=lab.runs / old)
    elif kind == "sweep":
        snakelab.sweep(["move-scorer"], out=lab.runs / old, seeds=1, generations=1, games=5, boards=["6x6"])
    else:
        lab.http.post("/api/agents", params={"name": old}, content=line(7))
    page = new_page(f"{lab.url}?page=runs", allowed="status of 400")
    menu(page, old, "Rename")
    for name in ("", new):
        page.get_by_label("New name").fill(name)
        page.keyboard.press("Enter")
        if not name:
            expect(page.get_by_label("New name")).to_have_accessible_description(re.compile("A name has 1 to"))

    menu(page, new, "Move to the bin")
    expect(button(page, f"Rename or remove {new}")).to_be_hidden()
    button(page.get_by_role("group", name=f"{new}, in the bin"), "Bring back").click()
    menu(page, new, "Move to the bin")
    button(page, "Empty the bin").click()
    assert len(lab.get("bin")) == 1
    button(page, "Delete for good").click()
    expect(page.get_by_role("region", name="Bin")).to_be_hidden()
    assert list((lab.runs / ".bin").iterdir()) == []


def test_charts_have_distinct_whole_ticks_and_steady_colours(lab, new_page):
    for name in ("first", "second"):
        snakelab.train("move-scorer", generations=3, out=lab.runs / name)
    page = new_page(f"{lab.url}?page=runs")
    chart = page.get_by_role("img", name="The runs' curves")
    ticks = until(lambda: (found := chart.evaluate(TICKS)) and len(found[0]) > 2 and found)
    assert all(len(set(axis)) == len(axis) for axis in ticks)
    colour = chart.evaluate(STROKES)["first"]
    page.get_by_label("Show second").uncheck()
    assert until(lambda: "second" not in (now := chart.evaluate(STROKES)) and now)["first"] == colour
    expect(page.get_by_role("region", name="Runs").get_by_role("columnheader")).to_have_text(
        ["Show", "Run", "Champion's mean", "Rename or remove"]
    )

    page.get_by_role("link", name="first", exact=True).click()
    assert until(lambda: page.get_by_role("img", name="Learning curves").evaluate(TICKS)[0]) == ["1", "2", "3"]


def test_a_sweeps_bands_dont_flatten_its_curves(lab, new_page):
    options = {"seeds": 2, "generations": 4, "games": 5, "boards": ["6x6"], "set": {"trainer.population": 10}}
    band = snakelab.sweep(["move-scorer"], out=lab.runs / "wide", **options).results.rankings[0].standings[0].band
    assert max(band.high) > 2 * max(band.mean)
    chart = new_page(f"{lab.url}?page=runs&sweep=wide").get_by_role("img", name="Learning curves")
    top = until(lambda: chart.evaluate("(chart) => chart.plot.data[0].length && chart.plot.scales.y.max"))
    assert max(band.mean) < top < 1.3 * max(band.mean)
