"""ONNX out and in, against ONNX Runtime called directly and against the frameworks that models come from."""

import json
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import snakelab
from snakelab import Game, InputError
from snakelab.agents import Layout, Moves, Network, built_in_agent, built_in_names

onnx = pytest.importorskip("onnx")
runtime = pytest.importorskip("onnxruntime")
helper, from_array = onnx.helper, onnx.numpy_helper.from_array

SHIPPED = [name for name in built_in_names() if built_in_agent(name).sense]
WEIGHTS = np.random.default_rng(0).normal(size=(24, 4)).astype(np.float32)  # for `cells` on 4x6
ON_4X6 = {"sense": "cells", "board": "4x6", "games": 40, "max_steps": 30}


def model(body, given="float[N, 24] x", gives="float[N, 4] y", functions="", **arrays):
    """From ONNX's text syntax."""
    header = '<ir_version: 8, opset_import: ["" : 18, "own" : 1]>'
    made = onnx.parser.parse_model(f"{header} g ({given}) => ({gives}) {{ {body} }} {functions}")
    made.graph.initializer.extend(
        from_array(np.array(array), name) for name, array in ({"w": WEIGHTS} | arrays).items()
    )
    return made


def function(name, body):
    return f'<domain: "own", opset_import: ["" : 18, "own" : 1]> {name} (a) => (b) {{ {body} }} '


def saved(made, name="model.onnx"):
    Path(name).write_bytes(made if isinstance(made, bytes) else made.SerializeToString())
    return name


def results(agent, **options):
    return [column.tolist() for column in snakelab.evaluate(agent, **options).outcomes]


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_agent_makes_the_same_moves_on_10_000_positions(name):
    """Its own games, with the file's scores turned into moves as the docs say, by nothing but its metadata."""
    agent, session = snakelab.load(name), runtime.InferenceSession(str(snakelab.export(name, "model.onnx")))
    told = json.loads(session.get_modelmeta().custom_metadata_map["snakelab"])
    moves, board = told["moves"], agent.world.board
    seen, headings, fatal, made, game, number = [], [], [], [], None, 0
    while len(made) < 10_000:
        if game is None or game.over:
            game, number = Game(world=agent.world, seed=3, number=number), number + 1
        seen.append(game.observe(told["sense"], relative=moves["relative"]))
        headings.append(game.heading)
        fatal.append(game.fatal_bits if moves["exclude"] == "fatal" else 0)
        made.append(agent.act(game))
        game.step(made[-1])
    inputs = np.reshape(seen, (10_000, board.actions, -1) if told["per_move"] else (10_000, -1))
    (scores,), options, same = session.run(None, {"observations": inputs}), Moves(**moves).options(board).tolist(), 0
    for row, heading, bits, move in zip(scores.tolist(), headings, fatal, made, strict=True):
        bits |= (moves["exclude"] == "reversal") << (heading + board.dimensions) % board.actions
        allowed = {a: row[a if told["per_move"] else i] for i, a in enumerate(options[heading]) if not bits >> a & 1}
        same += move == max(allowed, key=allowed.get, default=heading)
    assert same >= 9990
    loaded = snakelab.load("model.onnx")
    assert (loaded.sense, loaded.moves, loaded.world, loaded.assist) == (
        agent.sense,
        agent.moves,
        agent.world,
        agent.assist,
    )


@pytest.mark.parametrize("exclude", ["nothing", "reversal", "fatal"])
@pytest.mark.parametrize("per_move", [False, True])
@pytest.mark.parametrize("order", ["up,right,down,left", "ahead,right,left"])
def test_moves_are_chosen_as_the_compiled_player_chooses_them(order, per_move, exclude):
    """Whole weights and inputs give exact sums, and many ties. The layers have thresholds."""
    sense, inputs, outputs = ("neighbours", 4, 1) if per_move else ("danger", 12, order.count(",") + 1)
    layers = [{"units": 6, "activation": "threshold"}, {"units": outputs, "bias": False}]
    layout = Layout(inputs=inputs, layers=layers, per_move=per_move)
    genes = np.random.default_rng(1).integers(-1, 2, layout.genes).astype(float)
    layout.split(genes)["0.weight"][:, 0] *= not per_move  # That input isn't whole.
    moves = Moves.named(order).model_copy(update={"exclude": exclude})
    agent = snakelab.Agent("own", Network(layout, genes), sense, moves)
    file, options = snakelab.export(agent, "model.onnx"), {"board": "3x3", "games": 60}
    assert results(file, **options) == results(agent, **options)
    loaded = snakelab.load(file)
    for game in agent.play(Game("3x3", seed=1)):
        if not game.over:
            np.testing.assert_array_equal(loaded.scores(game), agent.scores(game))
            assert loaded.act(game) == agent.act(game)


def test_a_snake_with_no_safe_move_goes_straight_on():
    agent = snakelab.load(saved(model("y = MatMul(x, w)")), sense="cells", board="4x6")
    game = Game("4x6", seed=0).arrange([(0, 0), (0, 1), (1, 1), (1, 0), (2, 0), (3, 0)])
    assert replace(agent, moves=Moves(exclude="fatal")).act(game) == game.heading != agent.act(game)


def test_a_per_move_network_plays_in_other_dimensions():
    options = {"board": "3x3x3", "games": 5}
    assert results(snakelab.export("universal", "model.onnx"), **options) == results("universal", **options)


def test_results_and_recordings_dont_depend_on_the_workers():
    file, options = snakelab.export("ppo-5x5", "model.onnx"), {"games": 600, "max_steps": 40}
    alone = results(file, workers=1, **options)
    assert results(file, workers=3, record="games.jsonl", **options) == alone
    for number in (0, 300, 599):
        *_, last = snakelab.read_record("games.jsonl", number).replay()
        assert (last.score, last.steps) == (alone[0][number], alone[1][number])
    assert results(pickle.loads(pickle.dumps(snakelab.load(file))), **options) == alone


def test_it_carries_the_fingerprint_of_a_users_sense():
    snakelab.sense(lambda game: (game.food_offset(0), game.food_offset(1)), name="own")
    layout = Layout(inputs=2, layers=[{"units": 4, "bias": False}])
    agent = snakelab.Agent("own", Network(layout, np.array([1.0, 0, 0, 1, -1, 0, 0, -1])), "own")
    assert results(snakelab.export(agent, "model.onnx"), games=20) == results(agent, games=20)
    snakelab.sense(lambda game: (game.food_offset(1), game.food_offset(0)), name="own")
    with pytest.raises(InputError, match="has changed since"):
        snakelab.evaluate("model.onnx")


FLAT = "f = Reshape(c, flat) y = MatMul(f, w)"
CAST = f"c = Cast<to = 1>(x) {FLAT}"


@pytest.mark.parametrize(
    "made",
    [
        model(CAST, "uint8[N, 4, 6] x", flat=[-1, 24]),
        model(CAST, "int64[N, 1, 4, 6] x", flat=[-1, 24]),
        model(CAST, "double[7, 4, 6, 1] x", "float[7, 4] y", flat=[7, 24]),
        model(CAST, "float[1, 24] x", "float[1, 4] y", flat=[1, 24]),
        model(CAST, "float[N, H, W] x", flat=[1, 24]),
        model("y = MatMul(x, w)", "float[24] x", "float[4] y"),
        model("y = MatMul(x, w) v = ReduceSum(y, one)", gives="float[N, 1] v, float[N, 4] y", one=[1]),
        model("scores = MatMul(x, w) y = Neg(scores)", gives="float[N, 4] y, float[N, 4] scores"),
        model("m = MatMul(x, w) y = own.F(m)", functions=function("F", "b = Identity(a)")),
        model("m = MatMul(x, w) y = CumSum(m, zero)", zero=0),
    ],
    ids=[
        "bytes",
        "channel",
        "batch of 7",
        "batch of 1",
        "traced for 1",
        "no batch",
        "value",
        "named",
        "function",
        "mixes",
    ],
)
def test_another_projects_model_plays_as_its_weights_do(made):
    expected = results(lambda cells: (cells @ WEIGHTS).argmax(axis=1), **ON_4X6)
    assert results(saved(made), **ON_4X6) == expected


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::UserWarning")
@pytest.mark.parametrize("channels_last", [False, True])
def test_a_network_traced_by_pytorch_with_computed_shapes(channels_last):
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)

    class Net(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.conv, self.norm, self.out = torch.nn.Conv2d(6, 8, 3), torch.nn.BatchNorm2d(8), torch.nn.Linear(48, 3)

        def forward(self, x):
            x = x.permute(0, 3, 1, 2) if channels_last else x
            x = torch.cat([x, torch.ones(1, 1, 1, 1).expand(x.size(0), 1, 4, 6)], 1)
            x = self.norm(self.conv(torch.nn.functional.pad(x, (1, 1, 1, 1))))
            return self.out(50 * torch.nn.functional.avg_pool2d(x, 2).reshape(x.size(0), -1))

    def choose(planes):
        return net(torch.from_numpy(np.moveaxis(planes, 1, 3) if channels_last else planes)).argmax(1).numpy()

    net, example = Net().eval(), torch.zeros((1, 4, 6, 5) if channels_last else (1, 5, 4, 6))
    torch.onnx.export(net, (example,), "model.onnx", dynamo=False, input_names=["x"], dynamic_axes={"x": {0: "batch"}})
    options = {"sense": "planes", "games": 40, "max_steps": 30}
    assert results("model.onnx", **options) == results(choose, board="4x6", relative=True, flat=False, **options)
    turned = options | {"moves": "ahead,right,left"}
    assert results("model.onnx", **turned) == results(choose, board="4x6", flat=False, **turned)


def pointing_outside(where):
    made = model("k = Constant<value = float[1] {0}>() y = MatMul(x, w)", functions=function("F", "b = Identity(a)"))
    constant = made.graph.node[0]
    if where == "function":
        constant = made.functions[0].node.add(op_type="Constant", output=["k"], attribute=constant.attribute)
    elif where == "subgraph":
        constant = (
            made.graph.node.add(op_type="If").attribute.add(name="then_branch").g.node.add(attribute=constant.attribute)
        )
    tensor = made.graph.initializer[0] if where == "weights" else constant.attribute[0].t
    tensor.data_location = onnx.TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="weights.bin")
    return made


def labelled(text):
    made = model("y = MatMul(x, w)")
    helper.set_model_props(made, {"snakelab": text})
    return made


THEN = "m = MatMul(x, w) s = ReduceSum<keepdims = 0>(big) y = Add(m, s)"
DOUBLING = "".join(function(f"F{n}", f"c = own.F{n + 1}(a) b = own.F{n + 1}(c)") for n in range(30))
FOR_EVER = "b (int64 i, bool go, float[N, 4] a) => (bool on, float[N, 4] z) { on = Identity(go) z = Neg(a) }"
REFUSED = {
    **{
        where: (pointing_outside(where), "points at other files")
        for where in ("weights", "constant", "function", "subgraph")
    },
    "input": (model("y = MatMul(x, w)", "float[N, 5, 5] x"), "any × 5 × 5, and the sense 'cells' gives 4 × 6"),
    "output": (model("y = Identity(x)", gives="float[N, 24] y"), "gives 1 × 24, and 1 × 4 floats are needed"),
    "action": (model("m = MatMul(x, w) y = ArgMax<axis = 1>(m)", gives="int64[N, 1] y"), "not the action"),
    "two inputs": (model("y = MatMul(x, w)", "float[N, 24] x, float[N] h"), "has 2 inputs"),
    "two outputs": (model("y = MatMul(x, w) z = Neg(y)", gives="float[N, 4] y, float[N, 4] z"), "right one 'scores'"),
    "inner shape": (model("y = MatMul(x, w)", w=WEIGHTS[:9]), "Its MatMul doesn't work"),
    "lossy": (model(CAST, "bool[N, 24] x", flat=[-1, 24]), "can't hold the numbers"),
    "NaN": (model("y = MatMul(x, w)", w=WEIGHTS * np.nan), "NaN"),
    "index": (
        model("g = Gather(w, x) y = ReduceSum<keepdims = 0>(g, one)", "int64[N, 24] x", w=WEIGHTS[:2], one=[1]),
        "can't run it",
    ),
    "loop": (model(f"m = MatMul(x, w) y = Loop<body = {FOR_EVER}>(n, t, m)", n=2**62, t=True), "'Loop'. It loops"),
    "random": (model("m = MatMul(x, w) y = RandomNormalLike(m)"), "random numbers"),
    "dropout": (model("m = MatMul(x, w) y = Dropout(m, half, t)", half=np.float32(0.5), t=True), "training mode"),
    "foreign operator": (model("y = own.Unknown(x)"), "'own.Unknown'"),
    "recursion": (model("y = own.F(x)", functions=function("F", "b = own.F(a)")), "limit of 5,000 nodes"),
    "doubling": (model("y = own.F0(x)", functions=DOUBLING + function("F30", "b = Neg(a)")), "limit of 5,000 nodes"),
    "memory": (model(f"big = ConstantOfShape(n) {THEN}", n=[10**6, 10**6]), "numbers in memory"),
    "computed memory": (model(f"p = Mul(n, n) big = ConstantOfShape(p) {THEN}", n=[10**6]), "numbers in memory"),
    "seen memory": (
        model(f"t = ReduceSum(x) i = Cast<to = 7>(t) p = Reshape(i, one) big = ConstantOfShape(p) {THEN}", one=[1]),
        "no bound on its memory",
    ),
    "empty": (model(f"big = ConstantOfShape(n) {THEN}", n=[10**12, 0]), "numbers in memory"),
    "overflow": (model(f"q = Div(least, by) big = Cast<to = 1>(q) {THEN}", least=[-(2**63)], by=[-1]), "divides whole"),
    "work": (model(f"a = ConstantOfShape(n) big = MatMul(a, a) {THEN}", n=[4000, 4000]), "multiplications"),
    "many parts": (b"\x08\x08" + b"\x42\x00" * 200_000, "more parts"),
    "metadata": (labelled("{"), "Its metadata is cut off"),
    "newer": (labelled('{"format": 99}'), "Upgrade snakelab"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals(case, capfd):
    made, message = REFUSED[case]
    with pytest.raises(InputError, match=rf"^model\.onnx.*{message}"):
        snakelab.evaluate(saved(made), **ON_4X6)
    assert capfd.readouterr() == ("", "")


def test_a_huge_file_is_refused():
    with Path(saved(b"\x08\x08")).open("ab") as file:
        file.truncate(65 * 2**20)
    with pytest.raises(InputError, match="limit of 64 MB"):
        snakelab.load("model.onnx")


def test_a_file_that_is_cut_off_anywhere_is_refused():
    data = snakelab.export("move-scorer", "whole.onnx").read_bytes()
    for length in [*range(1, 700), len(data) - 1]:
        with pytest.raises(InputError, match=r"cut off|doesn't say what it sees"):
            snakelab.load(saved(data[:length]))


def test_a_damaged_file_plays_or_is_refused():
    data, random, refused = (
        model(CAST, "uint8[N, 4, 6] x", flat=[-1, 24]).SerializeToString(),
        np.random.default_rng(0),
        0,
    )
    for _ in range(400):
        damaged = bytearray(data)
        damaged[random.integers(len(data))] = random.integers(256)
        try:
            snakelab.load(saved(bytes(damaged)), sense="cells", board="4x6").act(Game("4x6", seed=0))
        except InputError:
            refused += 1
    assert 50 < refused < 400


def test_commands(cli):
    saved(model(CAST, "uint8[N, 4, 6] x", flat=[-1, 24]))
    assert "Name its sense with --sense" in " ".join(cli("eval", "model.onnx").err.split())
    expected = results("model.onnx", **ON_4X6)
    assert cli("compare", "model.onnx", "greedy", "--sense", "cells", "--games", 5).status == 0
    assert cli("import", "model.onnx", "--sense", "cells").status == 0
    assert cli("export", "model.safetensors", "--out", "labelled.onnx").status == 0
    assert results("labelled.onnx", games=40, max_steps=30) == expected
    assert results(saved(labelled('{"sense": "cells"}'), "own.onnx"), board="4x6", games=40, max_steps=30) == expected
    assert "already exists" in cli("export", "ppo-5x5", "--out", "model.onnx").err
    assert "is a program" in cli("export", "greedy", "--out", "greedy.onnx").err
    assert "has the sense 'cells'" in " ".join(cli("train", "rays", "--from", "labelled.onnx").err.split())
    assert cli("watch", "labelled.onnx", "--seed", 0).status == 0
    options = ["--board", "4x6", "--seeds", 1, "--generations", 1, "--games", 5, "--out", "sweep"]
    assert cli("sweep", "move-scorer", "--agent", "labelled.onnx", *options).status == 0
    assert "labelled.onnx" in Path("sweep/table.csv").read_text("utf-8")


def test_the_lab_plays_an_uploaded_model(lab):
    data = snakelab.export("ppo-5x5", "model.onnx").read_bytes()
    added = lab.http.post("/api/agents", params={"name": "model.onnx"}, content=data).raise_for_status().json()
    assert added in lab.get("agents", board="5x5")
    assert added not in lab.get("agents", board="3x3x3")
    agent = snakelab.load("ppo-5x5")
    game = Game(world=agent.world, seed=4)
    with lab.table() as table:
        table.open(added["id"], seed=4)
        scores = np.array(table.ask("look", "scene", on=True)["insight"]["scores"], float)
        np.testing.assert_allclose(scores, agent.scores(game), atol=1e-3)
        table.play_out()
    agent.advance(game, 10_000)
    assert table.frames[0]["score"] == game.score
    for made, message in [(pointing_outside("weights"), "other files"), (model("y = MatMul(x, w)"), "snakelab import")]:
        refusal = lab.http.post("/api/agents", content=made.SerializeToString())
        assert (refusal.is_client_error, message in refusal.text) == (True, True)


def test_without_the_extra_it_says_what_to_install():
    script = "import sys; sys.modules.update(onnx=None); from snakelab.cli import main; main()"
    line = [sys.executable, "-c", script, "export", "compact", "--out", "model.onnx"]
    result = subprocess.run(line, capture_output=True, text=True, check=False)
    assert (result.returncode, 'pip install ".[onnx]"' in result.stderr, list(Path().iterdir())) == (2, True, [])
