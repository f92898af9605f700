// A portable plugin in C. It takes the legal move that ends nearest the fruit.
//
//     clang --target=wasm32 -O2 -mbulk-memory -nostdlib -Wl,--no-entry portable.c -o nearest.wasm
//     snake-arena run nearest.wasm greedy

#include <stdint.h>

#define EXPORT(name) __attribute__((export_name("snake_" #name)))

enum { LONGEST_SIDE = 128, GIVE_UP = 4 };

struct description {
    const char *name, *version, *description;
    uint32_t debug_build, option_count;
    const void *options;
};

// Each game has a new instance of the module, so these all start at zero.
static int width, height;
static uint64_t turn;
// The last turn on which the head was on each tile, counted from 1.
static uint64_t visited[LONGEST_SIDE][LONGEST_SIDE];

EXPORT(v1_describe) const struct description *describe(void) {
    static const struct description nearest = {
        .name = "nearest", .version = "1.0", .description = "Takes the legal move that ends nearest the fruit"};
    return &nearest;
}

EXPORT(v1_create) const char *create(int board_width, int board_height, uint64_t seed) {
    (void)seed;
    width = board_width;
    height = board_height;
    return 0;
}

// A longer start is told tile by tile, as if the head had come that way.
EXPORT(v2_body) void body(int x, int y) { visited[y][x] = ++turn; }

// The body is the head's last `length` tiles. The oldest is the tail, which leaves as the head moves.
static int can_enter(int x, int y, int length) {
    if (x < 0 || x >= width || y < 0 || y >= height) return 0;
    return visited[y][x] == 0 || turn - visited[y][x] >= (uint64_t)length - 1;
}

static int distance(int from, int to) { return from < to ? to - from : from - to; }

EXPORT(v1_next_move) int next_move(int x, int y, int heading, int length, int fruit_x, int fruit_y) {
    static const int step_x[4] = {0, 1, 0, -1}, step_y[4] = {-1, 0, 1, 0};
    visited[y][x] = ++turn;

    int best = GIVE_UP, least = 2 * LONGEST_SIDE;
    for (int move = 0; move < 4; move++) {
        int next_x = x + step_x[move], next_y = y + step_y[move];
        int way = distance(next_x, fruit_x) + distance(next_y, fruit_y);
        if (move != (heading + 2) % 4 && can_enter(next_x, next_y, length) && way < least) {
            best = move;
            least = way;
        }
    }
    return best;
}
