"""A Snake player for snake-arena."""

from __future__ import annotations

from sdk import Direction, Marks, Option, Setup, Solver, View, serve


class Player(Solver):
    """Takes a shortest route to the fruit. The arena makes a fresh one for each game."""

    NAME = "{{solver}}"
    OPTIONS = (Option("straight", "true", "with no route to the fruit, turn only when blocked"),)

    def __init__(self, setup: Setup) -> None:
        self.rng = setup.rng()
        self.straight = setup.choice("straight", {"true": True, "false": False})
        self.route: list[Direction] = []

    def next_move(self, view: View) -> Direction | list[Direction] | None:
        """Chooses one move or several. `None` gives up."""
        self.route = self.route_to_fruit(view)
        if self.route:
            return self.route
        if self.straight and view.heading in view.legal_moves():
            return view.heading
        return self.rng.choose(view.legal_moves())

    def route_to_fruit(self, view: View) -> list[Direction]:
        """Searches breadth first. The route is empty if there is none."""
        head, fruit = view.board.index(view.head), view.board.index(view.fruit)
        offsets = {move: view.board.neighbour(0, move) for move in Direction}
        first_moves = view.legal_moves()
        self.rng.shuffle(first_moves)
        routes = {head + offsets[move]: [move] for move in first_moves}
        queue = list(routes)
        for index in queue:
            if index == fruit:
                return routes[index]
            for move, offset in offsets.items():
                # The mask has a closed border, so there is no need to look out for the edge.
                if view.mask[index + offset] and index + offset not in routes:
                    routes[index + offset] = [*routes[index], move]
                    queue.append(index + offset)
        return []

    def mark(self, view: View, marks: Marks) -> None:
        """What `snake-arena watch` draws on the board."""
        tile = view.head
        for move in self.route:
            tile = tile.step(move)
            marks.route([tile])
        if not self.route:
            marks.note(view.head, "no route to the fruit")


if __name__ == "__main__":
    serve(Player)
