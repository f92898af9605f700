// Run these with `make test`.

#undef NDEBUG
#include <cassert>
#include <iostream>

#include "player.hpp"

// `*` is the fruit, a letter is the head and its heading, and arrows lead to the head.
static void goes_round_its_body_to_the_fruit() {
    const View view = View::parse(R"(
        . v . .
        * v . .
        . > R .
        . . . .)");
    const Moves moves = Setup{view.board}.build<Player>()->next_move(view);
    assert((moves == Moves{Direction::Down, Direction::Left, Direction::Left, Direction::Up, Direction::Up}));
}

int main() {
    goes_round_its_body_to_the_fruit();
    std::cout << "passed\n";
}
