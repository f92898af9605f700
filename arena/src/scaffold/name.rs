//! From a folder's name to the names of a solver and its crate.

/// Leaves room for the name on one formatted line of the template.
const LONGEST: usize = 48;

/// Keywords, Rust's own libraries, ours, and the file names that Windows keeps for itself.
const RESERVED: &str = "abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super \
    trait true try type typeof unsafe unsized use virtual where while yield \
    alloc core proc-macro std test solver-api solver-search \
    aux con nul prn com1 com2 com3 com4 com5 com6 com7 com8 com9 lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9";

/// The folder's name in lower-case ASCII words, which no shell or solver argument needs to quote.
pub(super) fn solver_name(folder: &str) -> String {
    let mut name = String::new();
    for symbol in deunicode::deunicode(folder).chars().filter(|&symbol| symbol != '\'') {
        if symbol.is_ascii_alphanumeric() {
            name.push(symbol.to_ascii_lowercase());
        } else if name.ends_with(|last: char| last.is_ascii_alphanumeric()) {
            name.push(if symbol == '_' { '_' } else { '-' });
        }
    }
    name.truncate(LONGEST);
    match name.trim_end_matches(['-', '_']) {
        "" => "solver".into(),
        name => name.into(),
    }
}

/// The solver's name, with `my-` before it until cargo accepts it beside the `taken` packages.
pub(super) fn package_name(solver: &str, taken: &[String]) -> String {
    let is_used = |name: &str| {
        let mut used = RESERVED.split_whitespace().chain(taken.iter().map(String::as_str));
        used.any(|used| used.replace('_', "-") == name.replace('_', "-"))
    };
    let mut name = solver.to_string();
    while name.starts_with(|symbol: char| symbol.is_ascii_digit()) || is_used(&name) {
        name.insert_str(0, "my-");
    }
    name
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn ordinary_folders_keep_their_names_as_far_as_cargo_allows() {
        for (folder, solver, package) in [
            ("mine", "mine", "mine"),
            ("deep_search-2", "deep_search-2", "deep_search-2"),
            ("My Solver", "my-solver", "my-solver"),
            ("Ann's snake (v1.2)", "anns-snake-v1-2", "anns-snake-v1-2"),
            ("2048", "2048", "my-2048"),
            ("fn", "fn", "my-fn"),
            ("test", "test", "my-test"),
            ("solver_api", "solver_api", "my-solver_api"),
            ("żmija", "zmija", "zmija"),
            ("???", "solver", "solver"),
        ] {
            assert_eq!((solver_name(folder), package_name(solver, &[])), (solver.into(), package.into()));
        }
    }

    #[test]
    fn a_package_takes_no_name_that_its_workspace_has() {
        assert_eq!(package_name("a-b", &["a_b".into(), "my-a-b".into()]), "my-my-a-b");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_folder_gives_a_snake_case_crate(folder in r"\PC{0,60}|[a1_ -]{0,8}") {
            let name = package_name(&solver_name(&folder), &[]).replace('-', "_");
            prop_assert!(name.starts_with(|symbol: char| symbol.is_ascii_lowercase()), "{name}");
            prop_assert!(name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_')), "{name}");
            prop_assert!(!name.contains("__"), "{name}");
        }
    }
}
