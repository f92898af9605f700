// A Snake player for snake-arena.
#pragma once

#include <vector>

#include "sdk/solver_api.hpp"

using namespace snake;

/// Takes a shortest route to the fruit. The arena makes a fresh one for each game.
class Player : public Solver {
  public:
    static Info info() {
        const Option option{"straight", "true", "with no route to the fruit, turn only when blocked"};
        return {"{{solver}}", "0.1.0", "A Snake player", {option}};
    }

    explicit Player(const Setup& setup)
        : rng(setup.rng()), straight(setup.choice<bool>("straight", {{"true", true}, {"false", false}})) {}

    /// Chooses one move or several. None gives up.
    Moves next_move(const View& view) override {
        route = route_to_fruit(view);
        if (!route.empty()) return route;
        if (straight && view.is_legal(view.heading)) return {view.heading};
        if (const auto move = rng.choose(view.legal_moves())) return {*move};
        return {};
    }

    /// What `snake-arena watch` draws on the board.
    void mark(const View& view, Marks& marks) const override {
        Tile tile = view.head();
        for (const Direction move : route) {
            tile = tile.step(move);
            marks.route({tile});
        }
        if (route.empty()) marks.note(view.head(), "no route to the fruit");
    }

  private:
    Rng rng;
    bool straight;
    Moves route;

    /// Searches breadth first. The route is empty if there is none.
    Moves route_to_fruit(const View& view) {
        Moves first_moves = view.legal_moves();
        rng.shuffle(first_moves);
        std::vector<Moves> routes(view.mask.size());
        std::vector<int> queue;
        for (const Direction move : first_moves) {
            queue.push_back(view.board.index(view.head().step(move)));
            routes[queue.back()] = {move};
        }
        for (std::size_t next = 0; next < queue.size(); ++next) {
            const int index = queue[next];
            if (index == view.board.index(view.fruit)) return routes[index];
            for (const Direction move : DIRECTIONS) {
                const int neighbour = view.board.neighbour(index, move);
                if (view.mask[neighbour] == 1 && routes[neighbour].empty()) {
                    routes[neighbour] = routes[index];
                    routes[neighbour].push_back(move);
                    queue.push_back(neighbour);
                }
            }
        }
        return {};
    }
};
