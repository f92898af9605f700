"""The trained network as a program solver: give the arena this folder."""

import snake_arena
from network import Network

snake_arena.serve(Network.load().policy, name="net", observation="features")
