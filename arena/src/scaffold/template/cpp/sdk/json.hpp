// As much JSON as the arena's protocol needs. `snake-arena update` replaces this file, so keep your own code out of it.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace snake::json {

struct Value {
    /// The contents of a string, or else a number, `true`, `false` or `null` as it was written.
    std::string text;
    /// The items of a list, or the members of an object.
    std::vector<Value> items;
    /// The name of this value in the object that holds it.
    std::string key;

    /// A member of an object, or an empty value if it has none of that name.
    const Value& operator[](std::string_view name) const {
        static const Value absent;
        const auto found = std::find_if(items.begin(), items.end(), [&](const Value& it) { return it.key == name; });
        return found == items.end() ? absent : *found;
    }
};

/// Reads the arena's messages. It does not check all of the grammar, but throws if the text ends too soon.
class Reader {
  public:
    explicit Reader(std::string_view line) : rest(line) {}

    Value value() {
        Value read;
        const char first = peek();
        if (first == '"') {
            read.text = string();
        } else if (first == '[' || first == '{') {
            take();
            while (peek() != ']' && peek() != '}') {
                const std::string key = first == '{' ? string() : "";
                read.items.push_back(value());
                read.items.back().key = key;
            }
            take();
        } else {
            do read.text += take();
            while (!rest.empty() && std::string_view(" ,]}").find(rest.front()) == std::string_view::npos);
        }
        return read;
    }

  private:
    std::string_view rest;

    char take() {
        if (rest.empty()) throw std::runtime_error("the arena's message ends too soon");
        const char symbol = rest.front();
        rest.remove_prefix(1);
        return symbol;
    }

    /// The first symbol after any spaces and separators.
    char peek() {
        while (rest.empty() || rest.front() == ' ' || rest.front() == ',' || rest.front() == ':') take();
        return rest.front();
    }

    std::string string() {
        std::string text;
        take();
        for (char symbol = take(); symbol != '"'; symbol = take()) text += symbol == '\\' ? escaped() : symbol;
        return text;
    }

    /// The arena writes `\u` for control characters only, so each escape stands for one byte.
    char escaped() {
        const char symbol = take();
        if (symbol == 'u') return static_cast<char>(std::stoi(std::string{take(), take(), take(), take()}, nullptr, 16));
        const std::size_t place = std::string_view("bfnrt").find(symbol);
        return place == std::string_view::npos ? symbol : std::string_view("\b\f\n\r\t")[place];
    }
};

/// `text`, which is in UTF-8, as a JSON string.
inline std::string quote(std::string_view text) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string quoted = "\"";
    for (const char symbol : text) {
        const auto byte = static_cast<unsigned char>(symbol);
        if (byte < ' ' || symbol == '"' || symbol == '\\') {
            quoted += {'\\', 'u', '0', '0', digits[byte / 16], digits[byte % 16]};
        } else {
            quoted += symbol;
        }
    }
    return quoted + '"';
}

/// Adds an item to the text between the brackets of a list or an object.
inline void append(std::string& items, const std::string& item) { items += (items.empty() ? "" : ",") + item; }

} // namespace snake::json
