//! How soon the fruit can be reached from each tile, given when each tile of the body will clear.

use std::collections::VecDeque;

use solver_planning::{Graph, SnakePath};

/// One way from a tile to the fruit.
#[derive(Clone, Copy)]
struct Connection {
    moves: usize,
    /// The first move on which it can arrive, since it may have to wait for the body to clear.
    not_before: usize,
}

/// For each tile, the ways to the fruit that are the quickest at some time. They ignore the route's own tiles.
#[derive(Clone)]
pub(crate) struct Timetable {
    /// Each tile's connections are listed shortest first, and each waits less than the one before.
    connections: Vec<Vec<Connection>>,
    queue: VecDeque<(usize, Connection)>,
}

impl Timetable {
    pub(crate) fn new(graph: &Graph) -> Self {
        Self { connections: vec![Vec::new(); graph.board().mask_len()], queue: VecDeque::new() }
    }

    /// Measures the ways to `fruit` past the snake `body`, which cannot eat before move `earliest`.
    pub(crate) fn measure(&mut self, graph: &Graph, body: &SnakePath, fruit: usize, earliest: usize) {
        self.connections.iter_mut().for_each(Vec::clear);
        self.add(fruit, Connection { moves: 0, not_before: earliest });
        while let Some((tile, onward)) = self.queue.pop_front() {
            let moves = onward.moves + 1;
            for from in graph.entries(tile).map(|way| graph.step(tile, way)) {
                let not_before = onward.not_before.max(body.free_at(from).max(1) + moves);
                if self.connections[from].last().is_none_or(|shorter| not_before < shorter.not_before) {
                    self.add(from, Connection { moves, not_before });
                }
            }
        }
    }

    /// The first move on which a snake can eat if it enters `tile` on move `now`.
    pub(crate) fn eats_at(&self, tile: usize, now: usize) -> usize {
        let arrivals = self.connections[tile].iter().map(|way| (now + way.moves).max(way.not_before));
        arrivals.min().expect("every tile has a way to the fruit")
    }

    fn add(&mut self, tile: usize, connection: Connection) {
        self.connections[tile].push(connection);
        self.queue.push_back((tile, connection));
    }
}
