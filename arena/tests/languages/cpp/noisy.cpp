// The starter, with every kind of mark, and printing that would break the protocol.

#include <cstdio>
#include <iostream>

#include "player.hpp"

struct Noisy : Player {
    using Player::Player;

    Moves next_move(const View& view) override {
        std::cout << R"({"moves": ""})" << std::endl;
        std::printf("no newline");
        return Player::next_move(view);
    }

    void mark(const View& view, Marks& marks) const override {
        marks.route({view.fruit});
        marks.cycle(view.body);
        marks.ring(view.fruit, 3);
        marks.number(view.tail(), -7);
        marks.note(view.head(), "a \"żmija\" \\");
    }
};

int main() {
    std::cout << "starting" << std::flush;
    serve<Noisy>();
}
