use crate::{Direction, Marks, Setup, SetupError, SolverOption, View};

/// A Snake player. The arena makes a fresh one for each game.
///
/// A game should depend on the [`Setup`] and the views alone, so keep nothing in statics that changes a move, and take
/// random numbers from [`Setup::rng`] only. `snake-arena check` tests this.
///
/// ```
/// # use solver_api::*;
/// struct Wanderer {
///     rng: Rng,
///     straight: bool,
/// }
///
/// impl Solver for Wanderer {
///     const NAME: &'static str = "wanderer";
///     const VERSION: &'static str = "2.1";
///     const DESCRIPTION: &'static str = "Goes nowhere in particular";
///     const OPTIONS: &'static [SolverOption] = &[SolverOption::new("straight", "true", "turn only when blocked")];
///
///     fn new(setup: &Setup) -> Result<Self, SetupError> {
///         Ok(Self { rng: setup.rng(), straight: setup.option("straight")? })
///     }
///
///     fn next_move(&mut self, view: &View) -> Option<Direction> {
///         let legal = view.legal_moves();
///         if self.straight && legal.contains(view.heading()) { Some(view.heading()) } else { self.rng.choose(legal) }
///     }
///
///     fn mark(&self, view: &View, marks: &mut Marks) {
///         marks.number(view.head(), view.legal_moves().len() as i64);
///     }
/// }
///
/// let position: Position = "R . \n . *".parse()?;
/// let mut solver: Wanderer = Setup::new(position.board()).build()?;
/// assert_eq!(solver.next_move(&position.view()), Some(Direction::Right));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Solver: Sized + 'static {
    /// The name in tables and reports.
    const NAME: &'static str;
    /// The version; if empty, the crate's.
    const VERSION: &'static str = "";
    /// One line on how it plays; if empty, the crate's description.
    const DESCRIPTION: &'static str = "";
    /// The options that users may set.
    const OPTIONS: &'static [SolverOption] = &[];

    /// Prepares for one game, or refuses the board or an option.
    fn new(setup: &Setup) -> Result<Self, SetupError>;

    /// Chooses a move. `None` gives up.
    fn next_move(&mut self, view: &View) -> Option<Direction>;

    /// Shows the thinking behind the move just chosen for `view`. Only `snake-arena watch` calls it, never a batch.
    fn mark(&self, view: &View, marks: &mut Marks) {
        let _ = (view, marks);
    }
}
