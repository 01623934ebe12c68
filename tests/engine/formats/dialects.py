"""Writers of random mazes and graphs, in the ways that people and programs write them.

None shares code with the lab. Each returns the content, and the choices that settle all of it.
"""

import io
import json

import networkx as nx
import numpy as np
from PIL import Image

ALPHABETS = [  # wall, floor, start, target
    "#.SG", "# SG", "# AB", "% P.", "X.SG", "x-SE", "wOAB", "10SG", "10AB", "█ SE", "#-SG",
    "1023", "*.SG", "@_ab", "Zcmn", "# OX", "#.SF", "=~<>", "🧱🌱🐭🧀", "9087",
]  # fmt: skip


def random_maze(dice):
    """Rows of 0 floor, 1 wall, 2 start and 3 target. It has two walls and two floors at least."""
    height, width = dice.randint(3, 9), dice.randint(4, 9)
    cells = np.array([[dice.random() < 0.35 for _ in range(width)] for _ in range(height)], int)
    cells.flat[dice.sample(range(cells.size), 6)] = 0, 0, 1, 1, 2, 3
    return np.pad(cells, 1, constant_values=1) if dice.random() < 0.5 else cells


def written_maze(cells, dice):
    wall, floor, start, target = dice.choice(ALPHABETS)
    is_walled = cells[[0, -1]].all() and cells[:, [0, -1]].all()
    if floor == " " and not is_walled:  # blank rows and columns at the edge cannot be seen
        return written_maze(cells, dice)
    rows = [[(floor, wall, start, target)[cell] for cell in row] for row in cells]
    legend = {wall: "wall", floor: "floor", start: "start", target: "target"}
    choices = {"format": "grid", "legend": legend}
    if dice.random() < 0.1:
        return _npy(np.array(rows)), choices
    text = _bracketed(rows, dice) if dice.random() < 0.4 else _plain(rows, dice)
    text = dice.choice(["", "", "\n", "Maze of the week\n", "// level three\n\n"]) + text
    return _saved(text, dice), choices


def _plain(rows, dice):
    separator = dice.choice(["", "", "", " ", ",", ", ", ";", "\t"])
    height, width = len(rows), len(rows[0])
    sizes = dice.choice(
        ["", "", f"{height} {width}\n", f"{width},{height}\n", f"{width}\n{height}\n"]
    )
    indent = dice.choice(["", "", "  "])
    return sizes + "\n".join(indent + separator.join(row) for row in rows)


def _bracketed(rows, dice):
    opening, closing = dice.choice(["[]", "[]", "{}", "()"])
    quote = dice.choice("\"'")
    if dice.random() < 0.4:
        items = [quote + "".join(row) + quote for row in rows]
    else:
        quote *= not all(cell.isdigit() for row in rows for cell in row)
        items = [opening + ", ".join(quote + c + quote for c in row) + closing for row in rows]
    body = opening + dice.choice([", ", ",\n    "]).join(items) + closing
    return dice.choice(["%s", "maze = %s", "grid = np.array(%s)", "int m[9][9] = %s;"]) % body


def drawn_maze(cells, dice):
    colours = np.array([(255, 255, 255), (0, 0, 0), (0, 200, 0), (255, 0, 0)], np.uint8)
    size = dice.choice([1, 2, 5, 12])
    pixels = colours[cells].repeat(size, 0).repeat(size, 1)
    if (cells[[0, -1]] == 1).all() and (cells[:, [0, -1]] == 1).all():
        margin = dice.choice([0, 3])
        pixels = np.pad(pixels, [(margin, margin)] * 2 + [(0, 0)], constant_values=255)
    Image.fromarray(pixels).save(file := io.BytesIO(), dice.choice(["PNG", "GIF", "BMP"]))
    return file.getvalue(), {"legend": {"green": "start", "red": "target"}}


def random_graph(dice):
    """Its nodes are numbered from 1, and each has an edge."""
    graph = dice.choice([nx.Graph, nx.DiGraph])()
    graph.add_nodes_from(nodes := range(1, dice.randint(4, 9)))
    costs = dice.choice([[1], range(1, 10), [0.5, 2, 7.25, 40]])
    for tail in [*nodes, *dice.choices(nodes, k=dice.randint(0, 8))]:
        head = dice.choice([node for node in nodes if node != tail])
        graph.add_edge(tail, head, cost=dice.choice(costs))
    return graph


def written_graph(graph, dice):
    """Also the names that it gave the nodes."""
    write = dice.choice(
        [_table, _table, _table, _counted, _matrix, _adjacency, _by_networkx] * 2 + [_dot, _dimacs]
    )
    style = "{}" if write in (_counted, _matrix, _dimacs) else dice.choice(["{}", "n{}", "Å{}x"])
    graph = nx.relabel_nodes(graph, names := {node: style.format(node) for node in graph})
    content, choices = write(graph, dice)
    if choices.pop("from_zero", False):
        names = {node: str(node - 1) for node in names}
    content = content if isinstance(content, bytes) else _saved(content, dice)
    return content, choices | {"directed": graph.is_directed()}, names


def _cost_name(dice):
    return dice.choice(["weight", "Cost", "dist", "travel_time", "length_km", "toll", "w"])


def _table(graph, dice):
    cost = _cost_name(dice)
    columns = {
        "ends": (dice.choice([("from", "to"), ("Source", "Target"), ("u", "v")]), None),
        cost: ((cost,), lambda given: given),
    }
    others = {
        "speed_kmh": lambda _: dice.choice([30, 50]),
        "lanes": lambda _: dice.randint(1, 3),
        "road": lambda _: dice.choice(["high", "low"]),
        "oneway": lambda _: "yes" if graph.is_directed() else "no",
        "direction": lambda _: "one-way" if graph.is_directed() else "two-way",
    }
    has_header = dice.random() < 0.7
    for title in dice.sample(sorted(others), dice.randint(0, 2) * has_header):
        columns[title] = (title,), others[title]
    order = dice.sample(list(columns.values()), len(columns)) if has_header else columns.values()
    rows = [[title for titles, _ in order for title in titles]] * has_header
    for tail, head, given in graph.edges(data="cost"):
        rows.append([c for _, value in order for c in ([value(given)] if value else [tail, head])])
    separator = dice.choice([",", ", ", ";", "\t", " ", " | "])
    text = "\n".join(separator.join(map(str, row)) for row in rows)
    title = dice.choice(["", "", "# my graph\n", "\n"])
    return title + text, {"format": "edges", "cost": cost if has_header else "3"}


def _counted(graph, dice):
    is_weighted = any(cost != 1 for *_, cost in graph.edges(data="cost"))
    rows = [
        (len(graph), graph.size()),
        *(edge[: 2 + is_weighted] for edge in graph.edges(data="cost")),
    ]
    return "\n".join(" ".join(map(str, row)) for row in rows), {"format": "counted-edges"}


def _matrix(graph, dice):
    costs, choices = nx.to_numpy_array(graph, weight="cost"), {"format": "matrix"}
    rows = [[f"{cost:g}" for cost in row] for row in costs]
    form = dice.choice(["npy", "json", "bare", "named"])
    if form == "named":
        rows = [["", *graph], *([node, *row] for node, row in zip(graph, rows, strict=True))]
        return "\n".join(map(",".join, rows)), choices
    bare = "\n".join(map(dice.choice([" ", ","]).join, rows))
    content = {"npy": _npy(costs), "json": json.dumps(costs.tolist()), "bare": bare}[form]
    return content, choices | {"from_zero": True}


def _adjacency(graph, dice):
    if dice.random() < 0.3:
        neighbours = {tail: {h: graph[tail][h]["cost"] for h in graph[tail]} for tail in graph}
        return json.dumps(neighbours, indent=dice.choice([None, 2])), {}
    node, item, gap = dice.choice([("{}\t", "{},{}", "\t"), ("{}: ", "{}({})", ", ")])
    lines = (
        node.format(tail) + gap.join(item.format(h, graph[tail][h]["cost"]) for h in graph[tail])
        for tail in graph
    )
    return "\n".join(lines), {"format": "adjacency"}


def _by_networkx(graph, dice):
    write = dice.choice(
        [nx.write_graphml, nx.write_gml, nx.write_gexf, nx.write_pajek, nx.write_edgelist, None]
    )
    cost = "weight" if write is nx.write_pajek else _cost_name(dice)
    for *_, data in graph.edges(data=True):
        data[cost] = data.pop("cost")
        if cost != "weight":
            data["lanes"] = dice.randint(1, 3)
    if write is None:
        document = nx.node_link_data(graph, edges=dice.choice(["links", "edges"]))
        return json.dumps(document), {"cost": cost}
    write(graph, file := io.BytesIO())
    return file.getvalue(), {"cost": cost}


def _dot(graph, dice):
    cost, arrow = (
        dice.choice(["label", "len", "weight", "toll"]),
        "->" if graph.is_directed() else "--",
    )
    edges = (
        f'"{t}" {arrow} "{h}" [{cost}={c}, penwidth=3]' for t, h, c in graph.edges(data="cost")
    )
    return "di" * graph.is_directed() + "graph {\n" + "\n".join(edges) + "}", {"cost": cost}


def _dimacs(graph, dice):
    kind, letter = ("sp", "a") if graph.is_directed() else ("edge", "e")
    edges = (f"{letter} {tail} {head} {cost}" for tail, head, cost in graph.edges(data="cost"))
    return "\n".join(["c a graph", f"p {kind} {len(graph)} {graph.size()}", *edges]), {}


def _npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def _saved(text, dice):
    text = dice.choice(["", "", "\ufeff"]) + text + dice.choice(["", "\n", "\n\n"])
    return text.replace("\n", dice.choice(["\n", "\r\n"])).encode()
