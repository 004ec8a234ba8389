"""The strongly connected parts of a graph of states."""

from collections.abc import Collection, Iterator, Mapping


def parts(successors: Mapping[int, Collection[int]]) -> Iterator[list[int]]:
    """Each part, after all those that it leads to. Arcs that leave the keys are ignored."""
    entering: dict[int, list[int]] = {state: [] for state in successors}
    waiting = dict.fromkeys(successors, 0)
    for state, following in successors.items():
        for other in following:
            if other in entering and other != state:
                entering[other].append(state)
                waiting[state] += 1
    # States that lead to no circle are peeled off first, which spares a large graph its copy.
    ready = [state for state, count in waiting.items() if not count]
    for state in ready:
        del waiting[state]
        yield [state]
        for other in entering[state]:
            waiting[other] -= 1
            if not waiting[other]:
                ready.append(other)
    if waiting:
        import networkx as nx

        arcs = [(s, t) for s in waiting for t in successors[s] if t in waiting]
        condensed = nx.condensation(nx.DiGraph(arcs))
        for node in reversed(list(nx.topological_sort(condensed))):
            yield sorted(condensed.nodes[node]["members"])
