use arena_results::text::printable;

/// A clause that suggests the name nearest to `word`, or nothing if none is near.
pub(super) fn did_you_mean<'a>(word: &str, names: impl Iterator<Item = &'a str>) -> String {
    let likeness = |name: &str| strsim::jaro(&word.to_lowercase(), name);
    let nearest = names.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|name| likeness(name) > 0.7);
    nearest.map_or_else(String::new, |name| format!("; did you mean `{}`?", printable(name)))
}
