// The board and a position on it. `snake-arena update` replaces this file, so keep your own code out of it.
#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace snake {

enum class Direction : std::uint8_t { Up, Right, Down, Left };

/// The moves, clockwise from up. Their letters and arrows are in the same order.
inline constexpr std::array DIRECTIONS{Direction::Up, Direction::Right, Direction::Down, Direction::Left};
inline constexpr std::string_view LETTERS = "URDL";
inline constexpr std::string_view ARROWS = "^>v<";

constexpr std::size_t number_of(Direction direction) { return static_cast<std::size_t>(direction); }
constexpr char letter(Direction direction) { return LETTERS.at(number_of(direction)); }
constexpr Direction from_letter(char symbol) { return DIRECTIONS.at(LETTERS.find(symbol)); }
constexpr Direction turn_right(Direction direction) { return DIRECTIONS.at((number_of(direction) + 1) % 4); }
constexpr Direction opposite(Direction direction) { return DIRECTIONS.at((number_of(direction) + 2) % 4); }
constexpr Direction turn_left(Direction direction) { return DIRECTIONS.at((number_of(direction) + 3) % 4); }

/// A place on the board. (0, 0) is at the top left.
struct Tile {
    int x = 0;
    int y = 0;

    constexpr Tile step(Direction direction) const {
        constexpr std::array dx{0, 1, 0, -1};
        constexpr std::array dy{-1, 0, 1, 0};
        return {x + dx.at(number_of(direction)), y + dy.at(number_of(direction))};
    }

    /// The number of steps to `other` on an empty board.
    int distance(Tile other) const { return std::abs(x - other.x) + std::abs(y - other.y); }

    constexpr bool operator==(Tile other) const { return x == other.x && y == other.y; }
    constexpr bool operator!=(Tile other) const { return !(*this == other); }
};

/// The board's size, and the layout of a view's mask: row by row, with a border of one tile on every side.
struct Board {
    int width = 0;
    int height = 0;

    constexpr int stride() const { return width + 2; }
    constexpr bool contains(Tile tile) const { return tile.x >= 0 && tile.x < width && tile.y >= 0 && tile.y < height; }
    /// The place in the mask of a tile on the board or in its border.
    constexpr int index(Tile tile) const { return (tile.y + 1) * stride() + tile.x + 1; }
    constexpr Tile tile_at(int place) const { return {place % stride() - 1, place / stride() - 1}; }
    constexpr int neighbour(int place, Direction direction) const {
        const Tile offset = Tile{}.step(direction);
        return place + offset.y * stride() + offset.x;
    }
};

/// A position as a solver sees it.
struct View {
    Board board;
    /// The snake, head first.
    std::vector<Tile> body;
    Direction heading;
    Tile fruit;
    /// The number of moves so far.
    std::uint64_t tick;
    /// By `Board::index`, 1 for an open tile (empty or fruit) and 0 for the border and the body, tail too.
    std::vector<std::uint8_t> mask;

    View(Board size, std::vector<Tile> tiles, Direction facing, Tile food, std::uint64_t moves = 0)
        : board(size), body(std::move(tiles)), heading(facing), fruit(food), tick(moves),
          mask(board.index({board.width, board.height}) + 1) {
        for (int y = 0; y < board.height; ++y) std::fill_n(mask.begin() + board.index({0, y}), board.width, 1);
        for (const Tile tile : body) mask.at(board.index(tile)) = 0;
    }

    Tile head() const { return body.front(); }
    Tile tail() const { return body.back(); }
    int stride() const { return board.stride(); }
    bool is_open(Tile tile) const { return board.contains(tile) && mask[board.index(tile)] == 1; }

    /// The mask as bits: entry `i` is bit `i % 64` of word `i / 64`.
    std::vector<std::uint64_t> packed_mask() const {
        std::vector<std::uint64_t> words((mask.size() + 63) / 64);
        for (std::size_t i = 0; i < mask.size(); ++i) words[i / 64] |= std::uint64_t{mask[i]} << (i % 64);
        return words;
    }

    /// Whether a move does not end the game at once. The head may take the tile that the tail is leaving.
    bool is_legal(Direction move) const {
        return move != opposite(heading) && (is_open(head().step(move)) || head().step(move) == tail());
    }

    std::vector<Direction> legal_moves() const {
        std::vector<Direction> moves;
        for (const Direction move : DIRECTIONS) {
            if (is_legal(move)) moves.push_back(move);
        }
        return moves;
    }

    /// `*` is the fruit, a letter is the head and its heading, and arrows lead to the head.
    std::string diagram() const {
        std::string text(2 * static_cast<std::size_t>(board.width * board.height), ' ');
        const auto at = [&](Tile tile) { return 2 * static_cast<std::size_t>(tile.y * board.width + tile.x); };
        for (int y = 0; y < board.height; ++y) {
            for (int x = 0; x < board.width; ++x) text[at({x, y})] = '.';
            text[at({board.width, y}) - 1] = '\n';
        }
        text.at(at(fruit)) = '*';
        text.at(at(head())) = letter(heading);
        for (std::size_t place = 1; place < body.size(); ++place) {
            for (const Direction move : DIRECTIONS) {
                if (body[place].step(move) == body[place - 1]) text.at(at(body[place])) = ARROWS[number_of(move)];
            }
        }
        return text;
    }

    /// The position in a diagram, for tests. Without a fruit, `fruit` is the head.
    static View parse(const std::string& text) {
        const auto fail = [](const std::string& why) { return std::invalid_argument("bad diagram: " + why); };
        const std::vector<std::string> rows = rows_of(text);
        const Board size{rows.empty() ? 0 : static_cast<int>(rows[0].size()), static_cast<int>(rows.size())};
        std::vector<Tile> tiles;
        std::vector<Tile> fruits;
        for (int y = 0; y < size.height; ++y) {
            if (rows[y].size() != rows[0].size()) throw fail("the rows differ in length");
            for (int x = 0; x < size.width; ++x) {
                if (LETTERS.find(rows[y][x]) != std::string_view::npos) tiles.push_back({x, y});
                if (rows[y][x] == '*') fruits.push_back({x, y});
            }
        }
        if (tiles.size() != 1) throw fail("there must be one head (U, R, D or L)");
        const auto at = [&](Tile tile) { return size.contains(tile) ? rows[tile.y][tile.x] : '.'; };
        for (std::size_t place = 0; place < tiles.size(); ++place) {
            for (const Direction move : DIRECTIONS) {
                const Tile behind = tiles[place].step(opposite(move));
                if (place + 1 == tiles.size() && at(behind) == ARROWS[number_of(move)]) tiles.push_back(behind);
            }
        }
        View view(size, tiles, from_letter(at(tiles[0])), fruits.empty() ? tiles[0] : fruits[0]);
        if (rows_of(view.diagram()) != rows) throw fail("only this much of it is a position:\n" + view.diagram());
        if (tiles.size() > 1 && tiles[1].step(view.heading) != tiles[0]) {
            throw fail("the head must face away from the tile behind it");
        }
        return view;
    }

  private:
    static std::vector<std::string> rows_of(const std::string& text) {
        std::vector<std::string> rows;
        std::istringstream lines(text);
        for (std::string line; std::getline(lines, line);) {
            const auto is_space = [](unsigned char symbol) { return std::isspace(symbol) != 0; };
            line.erase(std::remove_if(line.begin(), line.end(), is_space), line.end());
            if (!line.empty()) rows.push_back(line);
        }
        return rows;
    }
};

} // namespace snake
