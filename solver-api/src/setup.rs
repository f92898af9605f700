use std::error::Error;
use std::fmt;
use std::str::FromStr;

use crate::{Board, Rng, Solver};

/// An option that a solver declares, and that users set with `solver,name=value`.
///
/// ```
/// # use solver_api::*;
/// const OPTIONS: &[SolverOption] = &[SolverOption::new("depth", "3", "how many moves to look ahead")];
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SolverOption {
    pub(crate) name: &'static str,
    pub(crate) default: &'static str,
    pub(crate) help: &'static str,
}

impl SolverOption {
    /// An option with its default value and one line of help. The name `as` is taken: it sets the label.
    ///
    /// ```
    /// # use solver_api::*;
    /// const BOLD: SolverOption = SolverOption::new("bold", "false", "take the fruit even in a dead end");
    /// ```
    pub const fn new(name: &'static str, default: &'static str, help: &'static str) -> Self {
        Self { name, default, help }
    }
}

/// What a solver is told before a game: the board, its options and its random numbers.
///
/// ```
/// # use solver_api::*;
/// let setup = Setup::new(Board::new(10, 10)?).with_option("depth", "5");
/// assert_eq!(setup.option::<u32>("depth")?, 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setup<'a> {
    board: Board,
    seed: u64,
    given: Vec<(&'a str, &'a str)>,
    declared: &'static [SolverOption],
}

/// A solver's refusal of a board or an option. The arena prints it and plays no game.
///
/// ```
/// # use solver_api::*;
/// assert_eq!(SetupError::new("needs an even side").to_string(), "needs an even side");
///
/// // `?` turns any error into one.
/// let depth = |text: &str| -> Result<u32, SetupError> { Ok(text.parse()?) };
/// assert!(depth("deep").is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SetupError(String);

impl<'a> Setup<'a> {
    /// A setup for a test: default options and seed 0.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Setup::new(Board::new(4, 4)?).rng(), Rng::new(0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn new(board: Board) -> Self {
        Self { board, seed: 0, given: Vec::new(), declared: &[] }
    }

    /// The same setup with other random numbers.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Setup::new(Board::new(4, 4)?).with_seed(9).rng(), Rng::new(9));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The same setup with an option set.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert!(Setup::new(Board::new(4, 4)?).with_option("bold", "true").option::<bool>("bold")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_option(mut self, name: &'a str, value: &'a str) -> Self {
        self.given.push((name, value));
        self
    }

    /// Makes a solver as the arena would: declared options get their defaults, and any other is refused.
    ///
    /// ```
    /// # use solver_api::*;
    /// # struct Mine;
    /// # impl Solver for Mine {
    /// #     const NAME: &'static str = "mine";
    /// #     fn new(_: &Setup) -> Result<Self, SetupError> { Ok(Self) }
    /// #     fn next_move(&mut self, _: &View) -> Option<Direction> { None }
    /// # }
    /// let setup = Setup::new(Board::new(4, 4)?);
    /// assert!(setup.clone().build::<Mine>().is_ok());
    /// assert!(setup.with_option("undeclared", "1").build::<Mine>().is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn build<S: Solver>(self) -> Result<S, SetupError> {
        match self.given.iter().find(|(name, _)| S::OPTIONS.iter().all(|option| option.name != *name)) {
            Some((name, _)) => Err(SetupError(format!("{} has no option `{name}`", S::NAME))),
            None => S::new(&Self { declared: S::OPTIONS, ..self }),
        }
    }

    /// The board that the game is played on.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Setup::new(Board::new(4, 6)?).board().area(), 24);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn board(&self) -> Board {
        self.board
    }

    /// The start of the solver's own random stream for this game: call it once and keep the result.
    /// The stream says nothing about the fruit.
    ///
    /// ```
    /// # use solver_api::*;
    /// let mut rng = Setup::new(Board::new(4, 4)?).rng();
    /// assert!(rng.below(4) < 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn rng(&self) -> Rng {
        Rng::new(self.seed)
    }

    /// The value of an option, or its declared default.
    ///
    /// ```
    /// # use solver_api::*;
    /// let setup = Setup::new(Board::new(4, 4)?).with_option("depth", "deep");
    /// assert!(setup.option::<u32>("depth").unwrap_err().to_string().contains("depth=deep"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn option<T: FromStr<Err: fmt::Display>>(&self, name: &str) -> Result<T, SetupError> {
        let value = self.text(name)?;
        value.parse().map_err(|error| SetupError(format!("bad option {name}={value}: {error}")))
    }

    /// The meaning of an option whose value is one of a few words.
    ///
    /// ```
    /// # use solver_api::*;
    /// let setup = Setup::new(Board::new(4, 4)?).with_option("turn", "left");
    /// assert_eq!(setup.choice("turn", [("left", -1), ("right", 1)])?, -1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn choice<T, const N: usize>(&self, name: &str, choices: [(&str, T); N]) -> Result<T, SetupError> {
        let value = self.text(name)?;
        let words = choices.each_ref().map(|(word, _)| *word);
        let chosen = choices.into_iter().find_map(|(word, meaning)| (word == value).then_some(meaning));
        chosen.ok_or_else(|| SetupError(format!("bad option {name}={value}: choose from {}", words.join(", "))))
    }

    fn text(&self, name: &str) -> Result<&'a str, SetupError> {
        let defaults = self.declared.iter().map(|option| (option.name, option.default));
        let mut values = self.given.iter().rev().copied().chain(defaults);
        let value = values.find_map(|(candidate, value)| (candidate == name).then_some(value));
        value.ok_or_else(|| SetupError(format!("the solver reads the option `{name}`, which its OPTIONS lack")))
    }
}

impl SetupError {
    /// A refusal, with a reason that tells the user what would work.
    ///
    /// ```
    /// # use solver_api::*;
    /// let refusal = SetupError::new(format!("cannot play {}: a side must be even", Board::new(3, 3)?));
    /// assert!(refusal.to_string().contains("3x3"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}

impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Lets `?` refuse a game, say when a file of weights is missing. The price is that this type cannot be an `Error`.
impl<E: Error> From<E> for SetupError {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl From<SetupError> for Box<dyn Error + Send + Sync> {
    fn from(refusal: SetupError) -> Self {
        refusal.0.into()
    }
}

impl From<SetupError> for Box<dyn Error> {
    fn from(refusal: SetupError) -> Self {
        refusal.0.into()
    }
}
