// What the starter's games do not reach.

#include <cassert>

#include "player.hpp"

template <class Action> static bool fails_with(const std::string& words, Action action) {
    try {
        action();
    } catch (const std::exception& error) {
        return std::string(error.what()).find(words) != std::string::npos;
    }
    return false;
}

static void a_view_has_a_bordered_mask() {
    const std::string diagram = "v < *\n> R .\n";
    const View view = View::parse(diagram);
    assert((view.body == std::vector<Tile>{{1, 1}, {0, 1}, {0, 0}, {1, 0}}));
    assert(view.mask.size() == 20 && view.stride() == 5);
    assert(view.packed_mask() == std::vector<std::uint64_t>{1 << 8 | 1 << 13});
    assert(view.board.tile_at(view.board.neighbour(13, Direction::Up)) == view.fruit);
    assert((view.legal_moves() == Moves{Direction::Up, Direction::Right}));
    assert(turn_left(view.heading) == Direction::Up && turn_right(view.heading) == Direction::Down);
    assert(view.head().distance(view.fruit) == 2 && view.diagram() == diagram);
}

static void a_bad_diagram_is_refused() {
    const std::vector<std::string> diagrams{"", "R R\n. .", "R .\n.", "R *\n* .", "R .\n. v", "R x\n. .", "> U\n. ."};
    for (const std::string& diagram : diagrams) {
        assert(fails_with("bad diagram", [&] { return View::parse(diagram); }));
    }
}

static void a_bad_option_is_refused() {
    const Setup setup{{2, 2}, 0, {{"depth", "12"}, {"hug", "1x"}}};
    assert(setup.number<int>("depth") == 12);
    assert(fails_with("hug=1x", [&] { return setup.number<double>("hug"); }));
    assert(fails_with("no option `depth`", [&] { return setup.build<Player>(); }));
}

static void unknown_keys_and_escapes_are_read() {
    const json::Value message = json::Reader(R"({"new": [{}, [], null, -1e3], "text": "\"\\\n\u001f],ż"})").value();
    assert(message["new"].items.size() == 4 && message["absent"].text.empty());
    assert(message["text"].text == "\"\\\n\x1f],ż");
    assert(fails_with("ends too soon", [] { return json::Reader(R"({"a": [1, )").value(); }));
}

int main() {
    a_view_has_a_bordered_mask();
    a_bad_diagram_is_refused();
    a_bad_option_is_refused();
    unknown_keys_and_escapes_are_read();
}
