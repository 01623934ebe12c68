"""TNTP road networks: one-way links that cost their free-flow time, and zones."""

import re
from pathlib import Path
from statistics import mode

from engine.disk import decode, read_bytes
from engine.errors import InputError, located
from engine.formats.graphs.network import Network, check_edge_count
from engine.formats.reading import counted

METADATA = re.compile(r"^[ \t]*<(?:NUMBER OF \w+|FIRST THRU NODE|END OF METADATA)>", re.M | re.I)
_END = re.compile(r"<END OF METADATA>.*", re.I)
COST = "free_flow_time"  # unless --cost says length
_TIME = 4  # after the two nodes, the capacity and the length
_CITY_DEGREES = 5


def read_tntp(text: str, path: Path) -> Network:
    if not (end := _END.search(text)):
        raise InputError("the line <END OF METADATA> is missing")
    metadata = text[: end.start()].upper()
    if "<TOTAL OD FLOW>" in metadata:
        raise InputError("this is a TNTP table of trips; open the _net file")
    check_edge_count(_stated(metadata, "NUMBER OF LINKS"))
    lines = text[end.end() :].replace(";", " ").split("\n")
    sample = [len(fields) for line in lines[:200] if (fields := line.split()) and "~" not in line]
    usual = mode(sample or [0])
    network = Network()
    network.directed = True
    ends: list[int] = []
    times, lengths = network.attributes[COST], network.attributes["length"]
    for number, line in enumerate(lines, metadata.count("\n") + 1):
        fields = line.split()
        if not fields or fields[0][0] == "~":
            continue
        if len(fields) < usual and "\t\t" in line:  # tabs show which field is empty
            fields = [field.strip() for field in line.strip().split("\t")]
        if len(fields) <= _TIME or not all(map(_is_id, fields[:2])):
            raise InputError(f"line {number}: expected two nodes, a capacity, a length and a time")
        ends += int(fields[0]), int(fields[1])
        times.append(fields[_TIME] or "inf")
        lengths.append(fields[_TIME - 1] or "inf")
        network.marks.append(number)
    ids = sorted(set(ends))
    numbers = {node: network.numbers[str(node)] for node in ids}
    network.ends.extend(map(numbers.__getitem__, ends))
    first_through = _stated(metadata, "FIRST THRU NODE")
    network.nodes["role"] = {numbers[node]: "zone" for node in ids if node < first_through}
    if zones := len(network.nodes["role"]):
        network.notes.append(f"no route crosses its {counted(zones, 'zone')}")
    if node_file := _node_file(path):
        with located(node_file.name):
            _read_nodes(decode(read_bytes(node_file)), network)
    return network


def _is_id(field: str) -> bool:
    return field.isdecimal() and len(field) < 20


def _stated(metadata: str, key: str) -> int:
    match = re.search(rf"<{key}>\s*(\d{{1,18}})", metadata)
    return int(match[1]) if match else 0


def _node_file(path: Path) -> Path | None:
    stem = re.sub("_net$", "", path.stem, flags=re.I)
    endings = "_node", "_nodes", "_Node", "_Nodes", "_NODE"
    files = (path.with_name(stem + ending + path.suffix) for ending in endings)
    return next((file for file in files if file.is_file()), None)


def _read_nodes(text: str, network: Network) -> None:
    for line in text.replace(";", " ").splitlines():
        fields = line.split()
        if len(fields) >= 3 and fields[0] in network.numbers:
            network.add_node(fields[0], {"x": fields[1], "y": fields[2]})
    try:
        xs, ys = ([float(value) for value in network.nodes[axis].values()] for axis in "xy")
    except ValueError:
        return
    # The format names no unit. Degrees show as fractions that span no more than a city.
    if (
        xs
        and max(map(abs, xs)) <= 180
        and max(max(xs) - min(xs), max(ys) - min(ys)) < _CITY_DEGREES
    ):
        network.settings["crs"] = "epsg:4326"
