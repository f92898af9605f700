// What a solver for snake-arena needs. `snake-arena update` replaces this file, so keep your own code out of it.
#pragma once

#include <cstdint>
#include <cstdio>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include <unistd.h>

#include "json.hpp"
#include "rng.hpp"
#include "view.hpp"

namespace snake {

/// A setting that users give as `./mine,NAME=VALUE`.
struct Option {
    std::string name;
    std::string default_value;
    std::string help;
};

/// What a solver's `static Info info()` says of it.
struct Info {
    std::string name;
    std::string version;
    std::string description;
    std::vector<Option> options;
};

/// Throw this from a solver's constructor to refuse the board or an option.
struct SetupError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// What a solver knows before a game.
struct Setup {
    Board board;
    std::uint64_t seed = 0;
    std::map<std::string, std::string> options{};

    /// Makes a solver, with the defaults of the options that are not given.
    template <class Player> std::unique_ptr<Player> build() const {
        const Info info = Player::info();
        Setup full{board, seed};
        for (const Option& declared : info.options) full.options[declared.name] = declared.default_value;
        for (const auto& [name, value] : options) {
            if (full.options.count(name) == 0) throw SetupError(info.name + " has no option `" + name + "`");
            full.options[name] = value;
        }
        return std::make_unique<Player>(full);
    }

    /// The game's random numbers. Each call starts them afresh, so keep the result.
    Rng rng() const { return Rng(seed); }

    std::string option(const std::string& name) const {
        if (options.count(name) == 0) throw SetupError("the solver reads the option `" + name + "`, which it lacks");
        return options.at(name);
    }

    /// An option that is a number of this type, such as `int` or `double`.
    template <class T> T number(const std::string& name) const {
        std::istringstream text(option(name));
        T value{};
        if (text >> value && text.eof()) return value;
        throw SetupError("bad option " + name + "=" + option(name) + ": it is not a number of the right kind");
    }

    /// The meaning of an option that is one of a few words.
    template <class T> T choice(const std::string& name, const std::vector<std::pair<std::string, T>>& choices) const {
        std::string words;
        for (const auto& [word, meaning] : choices) {
            if (word == option(name)) return meaning;
            words += (words.empty() ? "" : ", ") + word;
        }
        throw SetupError("bad option " + name + "=" + option(name) + ": choose from " + words);
    }
};

/// What `snake-arena watch` draws on the board.
class Marks {
  public:
    /// The planned route, in order, from the tile after the head.
    void route(const std::vector<Tile>& tiles) {
        for (const Tile tile : tiles) add("route", tile, "");
    }

    void cycle(const std::vector<Tile>& tiles) {
        for (const Tile tile : tiles) add("cycle", tile, "");
    }

    /// Says that a search reached `tile` in `steps` steps.
    void ring(Tile tile, std::uint32_t steps) { add("rings", tile, "," + std::to_string(steps)); }
    void number(Tile tile, std::int64_t value) { add("numbers", tile, "," + std::to_string(value)); }
    void note(Tile tile, const std::string& text) { add("notes", tile, "," + json::quote(text)); }

    std::string to_json() const {
        std::string members;
        for (const auto& [kind, items] : lists) json::append(members, json::quote(kind) + ":[" + items + "]");
        return "{" + members + "}";
    }

  private:
    std::map<std::string, std::string> lists;

    void add(const std::string& kind, Tile tile, const std::string& details) {
        json::append(lists[kind], "[" + std::to_string(tile.x) + "," + std::to_string(tile.y) + details + "]");
    }
};

/// One move or several, which are played until one eats the fruit. No move at all gives up.
using Moves = std::vector<Direction>;

/// A Snake player. A fresh one is made for each game, and its moves should depend on its setup and views alone.
///
/// It also needs a `static Info info()`, and a constructor that takes a `const Setup&`.
struct Solver {
    virtual ~Solver() = default;
    virtual Moves next_move(const View& view) = 0;
    /// Shows the thinking behind the answer just given for `view`. It is called only while somebody watches.
    virtual void mark(const View& /*view*/, Marks& /*marks*/) const {}
};

namespace protocol {

inline std::string first_line(const Info& info) {
    using json::quote;
    std::string options;
    for (const auto& [name, value, help] : info.options) {
        json::append(options, R"({"name":)" + quote(name) + R"(,"default":)" + quote(value) + R"(,"help":)" +
                                  quote(help) + "}");
    }
    return R"({"protocol":1,"name":)" + quote(info.name) + R"(,"version":)" + quote(info.version) +
           R"(,"description":)" + quote(info.description) + R"(,"options":[)" + options + "]}";
}

inline Setup setup_of(const json::Value& game) {
    Setup setup{{std::stoi(game["width"].text), std::stoi(game["height"].text)}, std::stoull(game["seed"].text)};
    for (const json::Value& option : game["options"].items) setup.options[option.key] = option.text;
    return setup;
}

inline Tile tile_of(const json::Value& pair) {
    return {std::stoi(pair.items.at(0).text), std::stoi(pair.items.at(1).text)};
}

inline std::string answer(Solver& player, Board board, const json::Value& turn) {
    std::vector<Tile> body(turn["body"].items.size());
    std::transform(turn["body"].items.begin(), turn["body"].items.end(), body.begin(), tile_of);
    const Direction heading = from_letter(turn["heading"].text.at(0));
    const View view(board, std::move(body), heading, tile_of(turn["fruit"]), std::stoull(turn["tick"].text));
    std::string line = R"({"moves":")";
    for (const Direction move : player.next_move(view)) line += letter(move);
    if (turn["watched"].text != "true") return line + R"("})";
    Marks marks;
    player.mark(view, marks);
    return line + R"(","marks":)" + marks.to_json() + "}";
}

} // namespace protocol

/// Plays the arena's games until it has no more. From here on, whatever is printed goes to stderr.
template <class Player> void serve() {
    std::FILE* const answers = fdopen(dup(STDOUT_FILENO), "w");
    if (answers == nullptr || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) throw std::runtime_error("cannot take stdout");
    const auto send = [answers](const std::string& line) {
        std::fprintf(answers, "%s\n", line.c_str());
        // This flushes every stream, so that what the solver has printed is seen even if it then crashes.
        std::fflush(nullptr);
    };

    send(""); // This ends any line that has been printed in part.
    send(protocol::first_line(Player::info()));
    Board board;
    std::unique_ptr<Solver> player;
    for (std::string line; std::getline(std::cin, line);) {
        const json::Value message = json::Reader(line).value();
        if (message["type"].text == "game") {
            const Setup setup = protocol::setup_of(message);
            board = setup.board;
            player.reset();
            try {
                player = setup.build<Player>();
                send(R"({"ready":true})");
            } catch (const SetupError& refusal) {
                send(R"({"refuse":)" + json::quote(refusal.what()) + "}");
            }
        } else if (message["type"].text == "turn" && player) {
            send(protocol::answer(*player, board, message));
        }
    }
    std::fclose(answers);
}

} // namespace snake
