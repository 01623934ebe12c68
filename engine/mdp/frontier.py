"""Dijkstra's algorithm as a queue, so that each caller decides which moves it may take."""

import numpy as np

from engine.compiled import NONE, Floats, Ints, Memory, inline, per_state


class Frontier(Memory):
    """`clear` it, `offer` the sources, then `settle` states and `offer` what lies beyond each.

    A search takes time for the states that it reaches, however large the world is. While offers
    come in order of distance, as on even costs, the states wait in `reached` and need no heap.
    """

    distance: Floats = per_state(np.inf)
    via: Ints = per_state(NONE, holds_actions=True)  # the last action of the best route
    reached: Ints = per_state()
    reached_count: int = 0
    heap: Ints = per_state()
    keys: Floats = per_state()
    rank: Ints = per_state(NONE)  # where a state is in the heap
    waiting: int = 0
    farthest: float = np.inf  # of the offers, while they are in order; else infinite

    @inline
    def clear(self) -> None:
        for index in range(self.reached_count):
            state = self.reached[index]
            self.distance[state], self.via[state], self.rank[state] = np.inf, NONE, NONE
        self.reached_count = self.waiting = 0
        self.farthest = -np.inf

    @inline
    def offer(self, state: int, distance: float, via: int) -> None:
        """Note a route to `state`, if it is the best so far."""
        if distance < self.distance[state]:
            if distance >= self.farthest:  # so it has not been reached before
                self.farthest = distance
                self.reached[self.reached_count] = state
                self.reached_count += 1
                self.waiting += 1
                self.distance[state], self.via[state] = distance, via
            else:
                self._improve(state, distance, via)

    @inline
    def settle(self) -> int:
        """Take out the nearest waiting state, or return NONE."""
        if self.waiting == 0:
            return NONE
        if self.farthest == np.inf:
            return self._pop()
        self.waiting -= 1
        return int(self.reached[self.reached_count - self.waiting - 1])

    def _pop(self) -> int:
        heap, keys, rank = self.heap, self.keys, self.rank
        nearest = heap[0]
        waiting = self.waiting = self.waiting - 1
        state, key = heap[waiting], keys[waiting]
        hole, child = 0, 1
        while child < waiting:
            child += int(keys[child + 1] < keys[child])  # past the end stands `key` itself
            if key <= keys[child]:
                break
            heap[hole], keys[hole] = heap[child], keys[child]
            rank[heap[hole]] = hole
            hole, child = child, 2 * child + 1
        heap[hole], keys[hole], rank[state] = state, key, hole
        rank[nearest] = NONE
        return int(nearest)

    def _improve(self, state: int, distance: float, via: int) -> None:
        if self.farthest < np.inf:
            self._make_heap()
        if self.distance[state] == np.inf:
            self.reached[self.reached_count] = state
            self.reached_count += 1
        self.distance[state], self.via[state] = distance, via
        heap, keys, rank = self.heap, self.keys, self.rank
        hole = int(rank[state])
        if hole == NONE:
            hole = self.waiting
            self.waiting += 1
        while hole > 0 and distance < keys[(hole - 1) >> 1]:
            parent = (hole - 1) >> 1
            heap[hole], keys[hole] = heap[parent], keys[parent]
            rank[heap[hole]] = hole
            hole = parent
        heap[hole], keys[hole], rank[state] = state, distance, hole

    def _make_heap(self) -> None:
        self.farthest = np.inf
        for place in range(self.waiting):  # what is sorted is a heap already
            state = self.reached[self.reached_count - self.waiting + place]
            self.heap[place], self.keys[place] = state, self.distance[state]
            self.rank[state] = place
