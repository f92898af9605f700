//! The values that each option may take, the settings that they make up, and ways to draw those.
//!
//! A *value* is a number, or the index of a choice. A *position* is its place in the range, from 0 to 1.

use std::str::FromStr;

use solver_api::Rng;

/// Whole numbers up to this size are exact as `f64`.
const LARGEST_END: f64 = 1e15;
const MOST_CHOICES: usize = 64;
/// A range of positive numbers is searched on a logarithmic scale if one end is this many times the other.
const LOGARITHMIC_RATIO: f64 = 1000.0;

/// Both ends are included.
#[derive(Clone, Debug, PartialEq)]
pub enum Range {
    Whole { low: f64, high: f64 },
    Real { low: f64, high: f64 },
    Choice(Vec<String>),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RangeError {
    #[error("expected whole numbers like 1..8, reals like 0.0..2.0, or two or more choices like a,b,c")]
    Syntax,
    #[error("the lower end must come first")]
    Backwards,
    #[error("the ends must lie between -{LARGEST_END:e} and {LARGEST_END:e}")]
    TooLarge,
    #[error("a choice is empty")]
    EmptyChoice,
    #[error("a choice is given twice")]
    RepeatedChoice,
    #[error("a list of choices cannot hold a range; put spaces between the ranges of different options")]
    RangeAmongChoices,
    #[error("there may be at most {MOST_CHOICES} choices")]
    TooManyChoices,
}

impl FromStr for Range {
    type Err = RangeError;

    fn from_str(text: &str) -> Result<Self, RangeError> {
        if text.contains(',') { Self::parse_choices(text) } else { Self::parse_numbers(text) }
    }
}

impl Range {
    fn parse_numbers(text: &str) -> Result<Self, RangeError> {
        // Three dots could be read as two and a decimal point.
        let (low, high) = text.split_once("..").filter(|_| !text.contains("...")).ok_or(RangeError::Syntax)?;
        let ends = [low.trim(), high.trim()];
        let [Ok(low), Ok(high)] = ends.map(str::parse::<f64>) else { return Err(RangeError::Syntax) };
        if ![low, high].iter().all(|end| end.abs() <= LARGEST_END) {
            Err(RangeError::TooLarge)
        } else if low > high {
            Err(RangeError::Backwards)
        } else if ends.iter().all(|end| end.parse::<i64>().is_ok()) {
            Ok(Self::Whole { low, high })
        } else {
            Ok(Self::Real { low, high })
        }
    }

    fn parse_choices(text: &str) -> Result<Self, RangeError> {
        let choices: Vec<String> = text.split(',').map(|choice| choice.trim().into()).collect();
        let is_range = |choice: &String| choice.contains('=') || Self::parse_numbers(choice) != Err(RangeError::Syntax);
        if choices.len() > MOST_CHOICES {
            Err(RangeError::TooManyChoices)
        } else if choices.iter().any(String::is_empty) {
            Err(RangeError::EmptyChoice)
        } else if choices.iter().any(is_range) {
            Err(RangeError::RangeAmongChoices)
        } else if choices.iter().enumerate().any(|(index, choice)| choices[..index].contains(choice)) {
            Err(RangeError::RepeatedChoice)
        } else {
            Ok(Self::Choice(choices))
        }
    }

    /// `value` as the solver is given it.
    pub fn text(&self, value: f64) -> String {
        match self {
            Self::Whole { .. } | Self::Real { .. } => value.to_string(),
            Self::Choice(choices) => choices[value as usize].clone(),
        }
    }

    /// The value that `text` stands for, if the range holds it.
    pub fn value_of(&self, text: &str) -> Option<f64> {
        match self {
            Self::Whole { low, high } => {
                text.parse().ok().filter(|n: &f64| (low..=high).contains(&n) && n.fract() == 0.0)
            }
            Self::Real { low, high } => text.parse().ok().filter(|number| (low..=high).contains(&number)),
            Self::Choice(choices) => choices.iter().position(|choice| choice == text).map(|index| index as f64),
        }
    }

    /// The value nearest to `position`, which may lie beyond the ends. Reals get about three significant digits.
    fn value_at(&self, position: f64) -> f64 {
        let (start, end) = self.scale();
        let scaled = start + position.clamp(0.0, 1.0) * (end - start);
        let exact = if self.is_logarithmic() { scaled.exp() } else { scaled };
        let (low, high) = self.ends();
        let rounded = match self {
            Self::Real { .. } if low < high => {
                let span = if self.is_logarithmic() { exact } else { high - low };
                let places = (2.5 - span.log10()).ceil() as usize;
                format!("{exact:.places$}").parse().expect("a printed number parses")
            }
            _ => exact.round(),
        };
        // Adding zero turns -0 into 0.
        rounded.clamp(low, high) + 0.0
    }

    fn position_of(&self, value: f64) -> f64 {
        let (start, end) = self.scale();
        let scaled = if self.is_logarithmic() { value.ln() } else { value };
        if start < end { (scaled - start) / (end - start) } else { 0.5 }
    }

    /// How many choices there are, or `None` for numbers.
    pub(crate) fn choices(&self) -> Option<usize> {
        match self {
            Self::Choice(choices) => Some(choices.len()),
            Self::Whole { .. } | Self::Real { .. } => None,
        }
    }

    fn ends(&self) -> (f64, f64) {
        match *self {
            Self::Whole { low, high } | Self::Real { low, high } => (low, high),
            Self::Choice(ref choices) => (0.0, (choices.len() - 1) as f64),
        }
    }

    fn is_logarithmic(&self) -> bool {
        let (low, high) = self.ends();
        low > 0.0 && high >= LOGARITHMIC_RATIO * low
    }

    /// What positions 0 and 1 stand for. Whole numbers reach half a step further, so that the ends get a full share.
    fn scale(&self) -> (f64, f64) {
        let (low, high) = self.ends();
        let margin = if matches!(self, Self::Real { .. }) { 0.0 } else { 0.5 };
        let start = low - margin;
        let end = high + margin;
        if self.is_logarithmic() { (start.ln(), end.ln()) } else { (start, end) }
    }
}

/// A value for each range, in the order of the ranges. [`Range::text`] spells each.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting(pub Vec<f64>);

/// All the settings that some ranges allow.
#[derive(Clone, Copy)]
pub(crate) struct Space<'a> {
    pub ranges: &'a [Range],
}

impl Space<'_> {
    pub fn positions(self, setting: &Setting) -> Vec<f64> {
        self.ranges.iter().zip(&setting.0).map(|(range, &value)| range.position_of(value)).collect()
    }

    /// `count` random settings that cover each range evenly: a Latin hypercube. Some may be equal.
    pub fn spread(self, count: usize, rng: &mut Rng) -> Vec<Setting> {
        let mut settings = vec![Setting(Vec::new()); count];
        for range in self.ranges {
            rng.shuffle(&mut settings);
            for (slice, setting) in settings.iter_mut().enumerate() {
                setting.0.push(range.value_at((slice as f64 + uniform(rng)) / count as f64));
            }
        }
        rng.shuffle(&mut settings);
        settings
    }

    /// `setting` with some of its values changed, by anything from a hundredth of their ranges to a half.
    pub fn near(self, setting: &Setting, rng: &mut Rng) -> Setting {
        let reach = 0.01 * 50f64.powf(uniform(rng).sqrt());
        let options = self.ranges.len();
        let mut moved = setting.clone();
        for _ in 0..=rng.below(options + 1) {
            let option = rng.below(options);
            let range = &self.ranges[option];
            let stepped = range.value_at(range.position_of(setting.0[option]) + reach * (2.0 * uniform(rng) - 1.0));
            moved.0[option] = range.choices().map_or(stepped, |choices| rng.below(choices) as f64);
        }
        moved
    }
}

fn uniform(rng: &mut Rng) -> f64 {
    rng.next_u64() as f64 / u64::MAX as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts<const N: usize>(range: &str, positions: [f64; N]) -> [String; N] {
        let range: Range = range.parse().unwrap();
        positions.map(|position| range.text(range.value_at(position)))
    }

    #[test]
    fn a_range_reaches_both_ends_and_gives_short_values() {
        assert_eq!(texts("-3..4", [-1.0, 0.12, 0.4, 0.88, 2.0]), ["-3", "-3", "0", "4", "4"]);
        assert_eq!(texts("0..2.0", [0.0, 0.155_123, 1.0]), ["0", "0.31", "2"]);
        assert_eq!(texts("0.00004..0.99996", [0.5]), ["0.00632"]);
        assert_eq!(texts("a, b,../c", [0.0, 0.5, 1.0]), ["a", "b", "../c"]);
        assert_eq!(texts("0.5..0.5", [0.0, 1.0]), ["0.5", "0.5"]);
    }

    #[test]
    fn a_value_survives_its_position_and_its_text() {
        for text in ["1..8", "3..3", "1..1000000", "-1e15..1e15", "1e-9..1e-3", "0.12345..0.12346", "-1.0..1.0", "x,y"]
        {
            let range: Range = text.parse().unwrap();
            for value in (0..=50).map(|step| range.value_at(f64::from(step) / 50.0)) {
                assert_eq!(range.value_of(&range.text(value)), Some(value), "{text}");
                assert!((range.value_at(range.position_of(value)) - value).abs() <= 1e-9 * value.abs(), "{text}");
            }
        }
    }

    #[test]
    fn a_range_that_could_be_misread_is_refused() {
        let many = (0..65).map(|number| number.to_string()).collect::<Vec<_>>().join(",");
        for (texts, error) in [
            (&["", "5", "1-8", "1..", "..8", "a..b", "0...8", "1..=8", "1..4..8"][..], RangeError::Syntax),
            (&["8..1", "0.5..-0.5"], RangeError::Backwards),
            (&["0..inf", "nan..1", "0..9999999999999999999"], RangeError::TooLarge),
            (&["a,", ",", "a,,b"], RangeError::EmptyChoice),
            (&["a,b,a"], RangeError::RepeatedChoice),
            (&["1..4,8", "0,5..1,5", "a,b,hug=1"], RangeError::RangeAmongChoices),
            (&[&many], RangeError::TooManyChoices),
        ] {
            texts.iter().for_each(|text| assert_eq!(text.parse::<Range>().as_ref(), Err(&error), "{text}"));
        }
    }
}
