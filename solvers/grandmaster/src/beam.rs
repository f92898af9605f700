//! The routes of one length that the search is still extending.

use solver_api::Direction;
use solver_planning::{Graph, Visits};

use crate::chain::Chains;
use crate::costs::{Cost, Shape};
use crate::cover::Cover;

/// A move that would extend one route of the beam.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    /// The place of that route in the beam.
    pub(crate) route: usize,
    pub(crate) way: Direction,
    pub(crate) tile: usize,
    /// The number of tiles at the back of the path that no cycle need follow after this step.
    pub(crate) released: usize,
    pub(crate) shape: Shape,
    pub(crate) estimate: Cost,
}

/// An unfinished route.
#[derive(Clone)]
pub(crate) struct Route {
    pub(crate) cover: Cover,
    pub(crate) shape: Shape,
    /// The step that the route will take next. Its cover already has the link for it.
    next: Option<Step>,
    /// For each move of the route, what [`SnakePath::pop`](solver_planning::SnakePath::pop) needs to undo it.
    undo: Vec<u32>,
}

impl Route {
    /// The tiles that the route has entered.
    pub(crate) fn tiles(&self) -> &[usize] {
        let tiles = self.cover.path.tiles();
        &tiles[tiles.len() - self.undo.len()..]
    }

    /// Becomes `other`, which starts from the same snake. On a large board this is far quicker than a full copy.
    fn change_to(&mut self, other: &Self) {
        let shared = self.tiles().iter().zip(other.tiles()).take_while(|(own, other)| own == other).count();
        let path = &mut self.cover.path;
        self.undo.drain(shared..).rev().for_each(|previous_free_at| path.pop(previous_free_at));
        self.undo.extend(other.tiles()[shared..].iter().map(|&tile| path.push(tile)));
        path.fixed = other.cover.path.fixed;
        self.cover.copy_loops_from(&other.cover);
    }
}

/// Routes of equal length, no two of which end on the same tile.
#[derive(Clone)]
pub(crate) struct Beam {
    routes: Vec<Route>,
    /// The tiles to which a step has been accepted since the last advance.
    taken: Visits,
    /// The routes that have been dropped since the restart, kept for reuse.
    dropped: Vec<Route>,
    /// The covers of routes from before the restart, kept for their memory.
    unused: Vec<Cover>,
}

impl Beam {
    pub(crate) fn new(graph: &Graph) -> Self {
        let taken = Visits::new(graph.board().mask_len());
        Self { routes: Vec::new(), taken, dropped: Vec::new(), unused: Vec::new() }
    }

    /// Drops every route, and starts again from the route of no moves.
    pub(crate) fn restart(&mut self, root: &Cover) {
        self.unused.extend(self.routes.drain(..).chain(self.dropped.drain(..)).map(|route| route.cover));
        self.taken.clear();
        let cover = copy_of(root, &mut self.unused);
        self.routes.push(Route { cover, shape: Shape::default(), next: None, undo: Vec::new() });
    }

    pub(crate) fn routes(&self) -> &[Route] {
        &self.routes
    }

    /// The number of steps that have been accepted since the last advance.
    pub(crate) fn accepted(&self) -> usize {
        self.taken.in_order().len()
    }

    /// Accepts `step`, unless another has taken its tile or no loops could follow it.
    pub(crate) fn offer(&mut self, graph: &Graph, chains: &mut Chains, step: Step) {
        if self.taken.has(step.tile) {
            return;
        }
        // Most routes take one step, so only a second step needs a copy.
        let mut place = step.route;
        if self.routes[place].next.is_some() {
            let copy = self.copy_route(place);
            place = self.routes.len();
            self.routes.push(copy);
        }
        let route = &mut self.routes[place];
        if route.cover.link_head(graph, chains, step.way) {
            route.next = Some(step);
            self.taken.add(step.tile);
        }
    }

    /// Takes the accepted steps, and drops the routes that have none.
    pub(crate) fn advance(&mut self, graph: &Graph) {
        self.dropped.extend(self.routes.extract_if(.., |route| route.next.is_none()));
        for route in &mut self.routes {
            let step = route.next.take().expect("the routes without a step are gone");
            route.undo.push(route.cover.path.advance(graph, step.tile));
            route.cover.path.release(graph, step.released);
            route.shape = step.shape;
        }
        self.taken.clear();
    }

    /// A copy of the route at `place`, without its next step.
    fn copy_route(&mut self, place: usize) -> Route {
        let route = &self.routes[place];
        if let Some(mut copy) = self.dropped.pop() {
            copy.change_to(route);
            return copy;
        }
        let cover = copy_of(&route.cover, &mut self.unused);
        Route { cover, shape: route.shape, next: None, undo: route.undo.clone() }
    }
}

fn copy_of(cover: &Cover, unused: &mut Vec<Cover>) -> Cover {
    let Some(mut copy) = unused.pop() else { return cover.clone() };
    copy.copy_from(cover);
    copy
}
