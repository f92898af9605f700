//! The solver that is tuned, and the options that are searched.

use std::collections::BTreeMap;
use std::ffi::OsStr;

use anyhow::{Context, Result, bail, ensure};
use arena_results::SolverEntry;
use arena_results::text::printable;
use arena_runner::Entrant;
use arena_tune::{MOST_OPTIONS, Range, Setting};

use crate::stderr;

/// The `RANGE` arguments, in the order given.
pub(super) struct OptionRanges {
    names: Vec<String>,
    ranges: Vec<Range>,
}

impl OptionRanges {
    pub fn parse(arguments: &[String]) -> Result<Self> {
        ensure!(arguments.len() <= MOST_OPTIONS, "at most {MOST_OPTIONS} options can be searched at once");
        let mut parsed = Self { names: Vec::new(), ranges: Vec::new() };
        for argument in arguments {
            parsed.add(argument).with_context(|| format!("`{}` is not a range", printable(argument)))?;
        }
        Ok(parsed)
    }

    fn add(&mut self, argument: &str) -> Result<()> {
        let (name, range) = argument.split_once('=').context("write it like depth=1..8, hug=0.0..2.0 or mode=a,b,c")?;
        let name = name.trim().to_owned();
        ensure!(name != "as", "`as` sets the label, and is no option");
        ensure!(!self.names.contains(&name), "that option has one already");
        self.ranges.push(range.parse()?);
        self.names.push(name);
        Ok(())
    }
}

pub(super) struct Subject {
    pub given: Entrant,
    searched: OptionRanges,
    /// Whether the user chose the label, with `as=`.
    is_labelled: bool,
}

impl Subject {
    /// `entrants` are those that `argument` names.
    pub fn new(argument: &OsStr, entrants: Vec<Entrant>, searched: OptionRanges) -> Result<Self> {
        let argument = argument.to_string_lossy();
        let count = entrants.len();
        let Ok([given]) = <[Entrant; 1]>::try_from(entrants) else {
            bail!("`{}` names {count} solvers, and `tune` takes one", printable(&argument));
        };
        given.info.check_options(searched.names.iter())?;
        let mut options = argument.split(',').filter_map(|option| option.split_once('='));
        let is_labelled = options.any(|(name, value)| name.trim() == "as" && value.trim() == given.entry.label);
        Ok(Self { given, searched, is_labelled })
    }

    pub fn names(&self) -> &[String] {
        &self.searched.names
    }

    pub fn ranges(&self) -> &[Range] {
        &self.searched.ranges
    }

    /// The value that the user gave to a declared option, or else its default.
    pub fn given_value(&self, name: &str) -> &str {
        let default =
            || self.given.info.options.iter().find(|option| option.name == name).map(|option| &option.default);
        self.given.entry.options.get(name).or_else(default).map_or("", String::as_str)
    }

    /// The solver as given, if the ranges hold it.
    pub fn given_setting(&self) -> Option<Setting> {
        let values = self.options().map(|(name, range)| range.value_of(self.given_value(name)));
        values.collect::<Option<_>>().map(Setting)
    }

    /// `hug=0..1` holds only two values, which is seldom what its author meant.
    pub fn warn_of_whole_ranges_for_reals(&self) {
        for (name, range) in self.options() {
            let given = self.given_value(name);
            if let Range::Whole { low, high } = range
                && given.contains('.')
                && given.parse::<f64>().is_ok()
            {
                let name = printable(name);
                stderr::warn(format_args!(
                    "`{name}` is {given} now, but its range has whole numbers only; for reals, write {name}={low}.0..{high}.0"
                ));
            }
        }
    }

    /// Each searched option's name, and its value in `setting`.
    pub fn values(&self, setting: &Setting) -> BTreeMap<String, String> {
        self.options().zip(&setting.0).map(|((name, range), &value)| (name.clone(), range.text(value))).collect()
    }

    /// The solver with its fixed options and those of `setting`. It shares the code that was built or copied.
    pub fn entrant(&self, setting: &Setting) -> Entrant {
        let mut entrant = self.given.clone();
        let entry = &mut entrant.entry;
        let target = entry.target().to_owned();
        entry.options.extend(self.values(setting));
        entry.argument = format!("{target}{}", SolverEntry::spell(&entry.options));
        entry.label.clone_from(&entry.argument);
        entrant
    }

    /// What names `setting` on a command line, with the user's label.
    pub fn argument(&self, setting: &Setting) -> String {
        let argument = self.entrant(setting).entry.argument;
        if self.is_labelled { format!("{argument},as={}", self.given.entry.label) } else { argument }
    }

    /// The options with a numeric range of several values that `setting` puts at one of its ends.
    pub fn options_at_an_end(&self, setting: &Setting) -> impl Iterator<Item = &String> {
        let is_at_an_end = |range: &Range, value: f64| match *range {
            Range::Whole { low, high } => high - low > 1.0 && [low, high].contains(&value),
            Range::Real { low, high } => low < high && [low, high].contains(&value),
            Range::Choice(_) => false,
        };
        let values = self.values(setting);
        let options = self.options();
        options
            .filter(move |(name, range)| values[*name].parse().is_ok_and(|value| is_at_an_end(range, value)))
            .map(|(name, _)| name)
    }

    fn options(&self) -> impl Iterator<Item = (&String, &Range)> {
        self.names().iter().zip(self.ranges())
    }
}
