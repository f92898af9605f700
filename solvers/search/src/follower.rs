use solver_api::{Direction, Marks, Rng, Setup, SetupError, SolverOption, Tile, View};

use crate::Generator;
use crate::generator::reset_route;

/// When a [`Follower`] plans again.
///
/// ```
/// # use {solver_api::*, solver_search::*};
/// let lazy = Follower::new(Flood::new(), Regen::Fruit, Rng::new(1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Regen {
    /// Before every move.
    Tick,
    /// Whenever there is a new fruit.
    Fruit,
    /// Never: the first route is the only one.
    Never,
}

impl Regen {
    /// The option `regen`, for [`Solver::OPTIONS`](solver_api::Solver::OPTIONS), with this rule as its default.
    ///
    /// ```
    /// # use {solver_api::*, solver_search::*};
    /// const OPTIONS: &[SolverOption] = &[Regen::Tick.as_option()];
    /// ```
    pub const fn as_option(self) -> SolverOption {
        SolverOption::new("regen", self.word(), "when to plan again: tick, fruit or never")
    }

    /// Reads the option that [`as_option`](Self::as_option) declares.
    ///
    /// ```
    /// # use {solver_api::*, solver_search::*};
    /// let setup = Setup::new(Board::new(10, 10)?).with_option("regen", "fruit");
    /// assert_eq!(Regen::from_setup(&setup)?, Regen::Fruit);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn from_setup(setup: &Setup) -> Result<Self, SetupError> {
        setup.choice("regen", [Self::Tick, Self::Fruit, Self::Never].map(|regen| (regen.word(), regen)))
    }

    const fn word(self) -> &'static str {
        match self {
            Self::Tick => "tick",
            Self::Fruit => "fruit",
            Self::Never => "never",
        }
    }
}

/// Plays one game by walking the routes of a [`Generator`].
///
/// A closed route is walked round and round. When any other runs out or is blocked, the follower takes random legal
/// moves until it is time to plan again. While the generator finds no route, it takes one and asks again.
///
/// ```
/// # use {solver_api::*, solver_search::*};
/// struct Hungry(Follower<Flood>);
///
/// impl Solver for Hungry {
///     const NAME: &'static str = "hungry";
///
///     fn new(setup: &Setup) -> Result<Self, SetupError> {
///         Ok(Self(Follower::new(Flood::new(), Regen::Tick, setup.rng())))
///     }
///
///     fn next_move(&mut self, view: &View) -> Option<Direction> {
///         self.0.next_move(view)
///     }
///
///     fn mark(&self, view: &View, marks: &mut Marks) {
///         self.0.mark(view, marks);
///     }
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Follower<G> {
    generator: G,
    regen: Regen,
    rng: Rng,
    /// The fruit at the time of the latest plan, if that found a route.
    planned_for: Option<Tile>,
    route: Vec<Tile>,
    closed: bool,
    walked: usize,
}

impl<G: Generator> Follower<G> {
    /// A follower with no route yet.
    ///
    /// ```
    /// # use {solver_api::*, solver_search::*};
    /// let follower = Follower::new(Queue::new(), Regen::Tick, Rng::new(1));
    /// ```
    #[inline]
    pub fn new(generator: G, regen: Regen, rng: Rng) -> Self {
        Self { generator, regen, rng, planned_for: None, route: Vec::new(), closed: false, walked: 0 }
    }

    /// The next move, which is legal. There is none only if the snake is shut in.
    ///
    /// ```
    /// # use {solver_api::*, solver_search::*};
    /// let position: Position = "R . \n * .".parse()?;
    /// let mut follower = Follower::new(Flood::new(), Regen::Tick, Rng::new(1));
    /// assert_eq!(follower.next_move(&position.view()), Some(Direction::Down));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn next_move(&mut self, view: &View) -> Option<Direction> {
        let planned = match self.regen {
            Regen::Tick => self.generator.first_step(view, &mut self.rng),
            Regen::Fruit | Regen::Never => self.follow(view),
        };
        planned.or_else(|| self.rng.choose(view.legal_moves()))
    }

    /// Shows the generator's latest search and route.
    ///
    /// ```
    /// # use {solver_api::*, solver_search::*};
    /// let position: Position = "R . \n * .".parse()?;
    /// let (mut follower, mut marks) = (Follower::new(Flood::new(), Regen::Tick, Rng::new(1)), Marks::default());
    /// follower.next_move(&position.view());
    /// follower.mark(&position.view(), &mut marks);
    /// assert!(marks.as_slice().contains(&(Tile::new(0, 1), Mark::Route)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn mark(&self, view: &View, marks: &mut Marks) {
        self.generator.mark(view, marks);
    }

    fn follow(&mut self, view: &View) -> Option<Direction> {
        if self.planned_for.is_none_or(|fruit| self.regen == Regen::Fruit && fruit != view.fruit()) {
            self.plan(view);
        }
        if self.closed && self.walked == self.route.len() {
            self.walked = 0;
        }
        let next = *self.route.get(self.walked)?;
        let step = view.head().direction_to(next).filter(|&direction| view.legal_moves().contains(direction));
        match step {
            Some(_) => self.walked += 1,
            None => self.route.clear(),
        }
        step
    }

    fn plan(&mut self, view: &View) {
        reset_route(&mut self.route, view);
        self.planned_for = None;
        let Some(route) = self.generator.route(view, &mut self.rng) else { return };
        self.route.extend_from_slice(route);
        self.closed = self.route.last() == Some(&view.head());
        self.planned_for = Some(view.fruit());
        self.walked = 0;
    }
}
