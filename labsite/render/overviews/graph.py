"""Lays out a hypothesis's thread: itself, what is linked to it, and what is linked to that."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from labsite.model.records import RecordKey, Relation
from labsite.privacy.publication import Card, PublishedLink

MAX_NODES = 30

_COLUMN_GAP, _ROW_GAP, _MARGIN = 112, 12, 3
_BULGE = 34  # How far a link between two nodes of one column swings out.
_AMENDS_WIDTH = 38  # Of that label, which ends where it is placed.
_STRENGTH = list(Relation)


@dataclass(eq=False, slots=True)
class Node:
    width: ClassVar[int] = 268
    height: ClassVar[int] = 68

    card: Card | None  # None for an entry that is not published.
    column: int
    y: float = 0
    children: "list[Node]" = field(default_factory=list)

    @property
    def x(self) -> int:
        return _MARGIN + self.column * (self.width + _COLUMN_GAP)

    @property
    def middle(self) -> float:
        return self.y + self.height / 2


@dataclass(frozen=True, slots=True)
class Edge:
    source: Node
    target: Node
    style: str  # Its strongest relation, or "withdrawn".
    label: str
    curve: tuple[float, ...]  # Four points of a Bézier curve, ending at the target.
    label_at: tuple[float, float] | None

    @property
    def heading(self) -> int:
        """Which way the arrow points: 1 is right, -1 is left."""
        return 1 if self.target.column > self.source.column else -1


@dataclass(frozen=True, slots=True)
class Graph:
    nodes: list[Node]
    edges: list[Edge]
    left_out: int
    width: int
    height: float

    def branch_to(self, node: Node) -> Edge | None:
        """The link by which the node joined the tree."""
        joined = {parent for parent in self.nodes if node in parent.children} | {node}
        return next((edge for edge in self.edges if {edge.source, edge.target} == joined), None)


_Route = tuple[tuple[float, ...], tuple[float, float] | None]  # A curve, and where its label goes.
_Links = dict[tuple[Node, Node], list[PublishedLink]]  # By source and target.


def thread_graph(hypothesis: Card, cards: Mapping[RecordKey, Card]) -> Graph | None:
    root = Node(hypothesis, 0)
    links: _Links = defaultdict(list)
    known, left_out = _grow(root, cards, links)
    if not root.children:
        return None
    for node in known.values():
        for link in node.card.links if node.card else ():
            if not link.incoming and link.other and link.other.key in known:
                links[node, known[link.other.key]].append(link)
    height = _place(root, _MARGIN) - _ROW_GAP + _MARGIN
    nodes = list(_in_reading_order(root))
    edges = [_edge(*ends, found) for ends, found in links.items()]
    width = max(node.x for node in nodes) + Node.width + _BULGE
    width = max([width, *(round(edge.label_at[0]) for edge in edges if edge.label_at)])
    return Graph(nodes, edges, left_out, width, height)


def _grow(
    root: Node, cards: Mapping[RecordKey, Card], links: _Links
) -> tuple[dict[RecordKey, Node], int]:
    """The tree's nodes by key, and how many did not fit. Links to stubs go into `links`."""
    known = {root.card.key: root} if root.card else {}
    nodes, left_out = [root], set()
    for parent in nodes:
        for link in _followed(parent):
            if link.other and link.other.key in known:
                continue
            if len(nodes) == MAX_NODES:
                left_out.add(link.other.key if link.other else id(link))
                continue
            child = Node(cards[link.other.key] if link.other else None, parent.column + 1)
            if child.card:
                known[child.card.key] = child
            else:
                links[(child, parent) if link.incoming else (parent, child)].append(link)
            parent.children.append(child)
            nodes.append(child)
    return known, len(left_out)


def _followed(node: Node) -> list[PublishedLink]:
    """Evidence comes first. Another hypothesis is shown, but its own thread is not pulled in."""
    if node.card is None or node.column > 1:
        return []
    links = [link for link in node.card.links if link.unresolved_id is None]
    if node.column == 1:
        follows_incoming = node.card.verdict is None
        links = [
            link
            for link in links
            if link.relation is Relation.AMENDS or (link.incoming and follows_incoming)
        ]
    return sorted(links, key=lambda link: link.relation is Relation.CONTEXT)


def _place(node: Node, top: float) -> float:
    """Put the node midway along its children. Gives the top of the next free row."""
    if not node.children:
        node.y = top
        return top + Node.height + _ROW_GAP
    for child in node.children:
        top = _place(child, top)
    node.y = (node.children[0].y + node.children[-1].y) / 2
    return top


def _in_reading_order(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from _in_reading_order(child)


def _edge(source: Node, target: Node, links: list[PublishedLink]) -> Edge:
    relations = sorted({link.relation for link in links}, key=_STRENGTH.index)
    relations = [
        relation for relation in relations if relation is not Relation.CONTEXT
    ] or relations
    active = any(link.active for link in links) or Relation.AMENDS in relations
    curve, label_at = (_beside if source.column == target.column else _across)(source, target)
    if source.column == target.column == 1 and relations == [Relation.AMENDS]:
        label_at = (curve[2] + _AMENDS_WIDTH, (curve[1] + curve[-1]) / 2 + 4)
    label = ", ".join(relations) if active else "withdrawn"
    return Edge(source, target, relations[0] if active else label, label, curve, label_at)


def _beside(source: Node, target: Node) -> _Route:
    x, lean = source.x + Node.width, 20 if target.y > source.y else -20
    start, end = source.middle + lean, target.middle - lean
    return (x, start, x + _BULGE, start, x + _BULGE, end, x, end), None


def _across(source: Node, target: Node) -> _Route:
    left, right = sorted((source, target), key=lambda node: node.column)
    is_branch = right in left.children
    # Spread over the left node's side, arrows don't hide each other.
    share = (left.children.index(right) + 1) / (len(left.children) + 1) if is_branch else 0.5
    aside = 0 if is_branch else -22 if left.y < right.y else 22
    near, far = (left.x + Node.width, left.y + Node.height * share), (right.x, right.middle + aside)
    bend = near[0] + _COLUMN_GAP * 0.3
    points = [near, (bend, near[1]), (bend - 14, far[1]), far]
    curve = tuple(round(n, 1) for point in points[:: 1 if left is source else -1] for n in point)
    above = far[1] <= near[1]
    return curve, (far[0] - 10, far[1] + (-7 if above else 16)) if is_branch else None
