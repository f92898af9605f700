//! What a solver says of itself.

use arena_results::text::printable;
use arena_runner::Entrant;

/// Everything that would keep users from reading the solver's name or setting its options.
pub(super) fn flaws(Entrant { info, source, .. }: &Entrant) -> Vec<String> {
    let mut flaws = Vec::new();
    for (what, text, is_required) in [("name", &info.name, true), ("version", &info.version, !source.is_program())] {
        if is_required && text.trim().is_empty() {
            flaws.push(format!("the {what} is empty"));
        } else if printable(text) != *text {
            flaws.push(format!("the {what} `{text}` holds control characters"));
        }
    }
    for (index, option) in info.options.iter().enumerate() {
        let name = option.name.as_str();
        if name == "as" {
            flaws.push("nobody can set the option `as`, which is the label".into());
        } else if name.is_empty() || name.trim() != name || name.contains([',', '=']) {
            flaws.push(format!("nobody can set the option `{name}`: name it with a word, without `,` or `=`"));
        } else if info.options[..index].iter().any(|earlier| earlier.name == name) {
            flaws.push(format!("the option `{name}` is declared twice"));
        }
    }
    flaws
}
