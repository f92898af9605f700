use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;

fn clean() -> String {
    file(&[solver("mine", "a")], 0..5)
}

/// The clean file with line `number` passed through `edit`.
fn edited(number: usize, edit: impl Fn(&str) -> String) -> String {
    clean()
        .lines()
        .zip(1..)
        .map(|(line, at)| if at == number { edit(line) + "\n" } else { format!("{line}\n") })
        .collect()
}

fn with_field(number: usize, key: &str, json: &str) -> String {
    edited(number, |line| {
        let mut value: serde_json::Value = serde_json::from_str(line).unwrap();
        value[key] = "PLACE".into();
        value.to_string().replace("\"PLACE\"", json)
    })
}

#[test]
fn damage_in_the_middle_is_refused_with_its_line_number() {
    for damaged in [
        edited(3, |line| line[..40].into()),
        edited(3, |line| line[40..].into()),
        edited(3, |line| format!("{}{line}", &line[..40])),
        edited(3, |line| format!("{line} junk")),
        edited(3, |line| line.replace("\"score\"", "\"scone\"")),
        edited(3, |line| line.replace("{", "{\"score\":1,")),
        edited(3, |_| "{}".into()),
        with_field(3, "solver", "\"stranger\""),
        with_field(3, "outcome", "\"drew\""),
        with_field(3, "fatal", "\"X\""),
        with_field(3, "packed", "\"!\""),
        with_field(3, "moves", "999"),
        with_field(3, "score", "6"),
        with_field(3, "score", "-1"),
        with_field(3, "game", "1000"),
    ] {
        assert_refused(damaged, &["line 3:"]);
    }
}

#[test]
fn an_unfinished_last_line_is_dropped() {
    let clean = clean();
    for tail in ["", "\n", "\0\0\0"] {
        assert_eq!(read(format!("{}{tail}", &clean[..clean.len() - 9])).unwrap(), contents([("mine", 0..4)]));
    }
}

#[test]
fn a_newer_version_is_refused_by_name_whatever_its_shape() {
    assert_refused(with_field(1, "version", "3"), &["line 1", "version 3", "upgrade"]);
    assert_refused(clean() + r#"{"version":7,"solvers":"many"}"#, &["line 7", "version 7"]);
}

#[test]
fn absurd_figures_are_refused() {
    for (line, key) in [(1, "width"), (1, "height"), (1, "games"), (2, "game"), (2, "moves"), (2, "score")] {
        for figure in ["1000000000000000000", "1e300", "99999999999999999999999"] {
            assert_refused(with_field(line, key, figure), &[&format!("line {line}:")]);
        }
    }
    let crowd = (0..257).map(|n| {
        clean().lines().next().unwrap().replace(r#""mine""#, &format!("\"{n}\"")).replace(r#""a""#, &format!("\"{n}\""))
    });
    assert_refused(crowd.collect::<String>(), &["at most 256 solvers"]);
}

#[test]
fn other_kinds_of_file_are_told_apart() {
    let utf16: Vec<u8> = clean().encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_refused(utf16, &["UTF-16"]);
    assert_refused(format!("[{}]", clean().trim().replace('\n', ",")), &["array"]);
    assert_refused([0x1f, 0x8b, 8, 0], &["compressed"]);
    assert_refused(r#"{"version":1,"width":10,"solvers":[]}"#, &["not a results file", "--out"]);
    assert_refused(edited(1, |_| String::new()), &["line 2", "no header"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 500, ..ProptestConfig::default() })]

    /// `read` unwraps every record, so whatever is accepted can also be replayed and reported.
    #[test]
    fn a_mutation_spares_the_other_lines_or_is_refused_with_a_line_number(
        place: Index,
        removed in 0..4usize,
        inserted in prop::collection::vec(prop_oneof![any::<u8>(), prop::sample::select(b"09\"{}[],:\n\\-e.")], 0..4),
    ) {
        let mut bytes = clean().into_bytes();
        let start = place.index(bytes.len());
        bytes.splice(start..bytes.len().min(start + removed), inserted);
        match read(bytes) {
            Ok(solvers) => prop_assert!((0..5).filter(|&game| solvers[0].1.contains(&play(game))).count() >= 4),
            Err(error) => prop_assert!(format!("{error:#}").contains(": line "), "{error:#}"),
        }
    }
}
