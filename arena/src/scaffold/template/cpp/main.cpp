#include "player.hpp"

int main() { serve<Player>(); }
