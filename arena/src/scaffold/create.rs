//! Writing a new starter, under a name that cargo and any workspace around it accept.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Result, bail};
use arena_runner::cargo;

use super::files::{
    API, Files, LIBRARIES, Language, Program, SDK_FOLDER, SEARCH, SdkCrate, exists, fill, library_files, path_between,
    write_new,
};

/// A starter that is ready to be written.
struct Starter {
    files: Files,
    /// The file with `next_move`.
    source: &'static str,
    readme: String,
    gitignore: &'static str,
}

pub(crate) struct Created {
    pub solver: String,
    /// The file with `next_move`.
    pub source: &'static str,
    /// Files that were there before, and so were not written.
    pub kept: Vec<&'static str>,
}

/// Writes a solver into `folder`, which may exist. It changes no file that is there.
pub(crate) fn create(folder: &Path, language: Language) -> Result<Created> {
    let reserved = reserved_names(language);
    if let Some(taken) = reserved.iter().find(|name| exists(&folder.join(name))) {
        bail!("it already has `{taken}`, and nothing is overwritten; choose another folder");
    }
    if exists(folder) && !folder.is_dir() {
        bail!("it exists and is not a folder; choose another name");
    }
    fs::create_dir_all(folder)?;
    let folder = fs::canonicalize(folder)?;
    write_starter(&folder, language).inspect_err(|_| {
        // Half a starter would be in the way of the next attempt.
        for path in reserved.iter().map(|name| folder.join(name)) {
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        }
    })
}

/// What the starter cannot share with anything that is in its folder already. Either manifest makes a folder a solver.
fn reserved_names(language: Language) -> Vec<&'static str> {
    let mut names = vec!["Cargo.toml", "solver.toml", SDK_FOLDER];
    match language.program() {
        Some(program) => names.extend(program.templates.iter().map(|(path, _)| path)),
        None => names.extend(["build.rs", "src"]),
    }
    names
}

fn write_starter(folder: &Path, language: Language) -> Result<Created> {
    let solver = solver_name(&folder.file_name().unwrap_or_default().to_string_lossy());
    let starter = match language.program() {
        Some(program) => program_starter(program, &solver),
        None => rust_starter(folder, &solver)?,
    };
    for (path, text) in &starter.files {
        write_new(&folder.join(path), text)?;
    }
    let mut kept = Vec::new();
    for (name, text) in [("README.md", starter.readme.as_str()), (".gitignore", starter.gitignore)] {
        if exists(&folder.join(name)) {
            kept.push(name);
        } else {
            write_new(&folder.join(name), text)?;
        }
    }
    Ok(Created { solver, source: starter.source, kept })
}

fn program_starter(program: &Program, solver: &str) -> Starter {
    let values = [("solver", solver), ("source", program.source), ("test", program.test_command)];
    let files = program.templates.iter().chain(program.helper).map(|(path, text)| (path.into(), fill(text, &values)));
    Starter {
        files: files.collect(),
        source: program.source,
        readme: fill(include_str!("template/program.md"), &values),
        gitignore: program.gitignore,
    }
}

/// Leaves room for the name on one formatted line of the template.
const LONGEST_NAME: usize = 48;

/// Keywords, Rust's own libraries, ours, and the file names that Windows keeps for itself.
const RESERVED_PACKAGES: &str = "abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super \
    trait true try type typeof unsafe unsized use virtual where while yield \
    alloc core proc-macro std test solver-api solver-search \
    aux con nul prn com1 com2 com3 com4 com5 com6 com7 com8 com9 lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9";

/// The folder's name in lower-case ASCII words, which no shell or solver argument needs to quote.
fn solver_name(folder: &str) -> String {
    let mut name = String::new();
    for symbol in deunicode::deunicode(folder).chars().filter(|&symbol| symbol != '\'') {
        if symbol.is_ascii_alphanumeric() {
            name.push(symbol.to_ascii_lowercase());
        } else if name.ends_with(|last: char| last.is_ascii_alphanumeric()) {
            name.push(if symbol == '_' { '_' } else { '-' });
        }
    }
    name.truncate(LONGEST_NAME);
    match name.trim_end_matches(['-', '_']) {
        "" => "solver".into(),
        name => name.into(),
    }
}

/// The solver's name, with `my-` before it until cargo accepts it beside the `taken` packages.
fn package_name(solver: &str, taken: &[String]) -> String {
    let is_used = |name: &str| {
        let mut used = RESERVED_PACKAGES.split_whitespace().chain(taken.iter().map(String::as_str));
        used.any(|used| used.replace('_', "-") == name.replace('_', "-"))
    };
    let mut name = solver.to_string();
    while name.starts_with(|symbol: char| symbol.is_ascii_digit()) || is_used(&name) {
        name.insert_str(0, "my-");
    }
    name
}

/// The crate for `folder`, which is canonical and has no manifest yet.
fn rust_starter(folder: &Path, solver: &str) -> Result<Starter> {
    let workspace = workspace_members(folder)?;
    let package = package_name(solver, &Vec::from_iter(workspace.iter().flat_map(BTreeMap::keys).cloned()));
    let shared = |library: &SdkCrate| workspace.as_ref()?.get(library.name);
    let place = |library: &SdkCrate| shared(library).cloned().unwrap_or_else(|| folder.join(library.folder()));
    let api = place(&API);

    let values = [
        ("solver", solver),
        ("package", &package),
        ("library", &package.replace('-', "_")),
        ("solver-api", &path_between(folder, &api)),
        ("solver-search", &path_between(folder, &place(&SEARCH))),
    ];
    let mut manifest = fill(include_str!("template/rust/package.toml"), &values);
    if workspace.is_none() {
        manifest += include_str!("template/rust/workspace.toml");
    }
    let source = "src/lib.rs";
    let mut files =
        vec![("Cargo.toml".into(), manifest), (source.into(), fill(include_str!("template/rust/lib.rs"), &values))];
    for library in LIBRARIES.iter().filter(|library| shared(library).is_none()) {
        files.extend(library_files(library, folder, &api));
    }
    let readme = fill(include_str!("template/rust/README.md"), &values);
    Ok(Starter { files, source, readme, gitignore: "/target\n" })
}

const PROBE: &str = "[package]\nname = \"snake-arena-probe\"\nedition = \"2024\"\n\n[lib]\npath = \"none.rs\"\n";

/// The folder of each package, if a workspace takes the new crate in because its `members` match the canonical `folder`.
/// A crate with a `[workspace]` of its own would break that workspace, and so would a second `solver-api`.
///
/// This asks cargo, with a manifest that stands in `folder` for a moment.
fn workspace_members(folder: &Path) -> Result<Option<BTreeMap<String, PathBuf>>> {
    if !folder.ancestors().any(|above| above.join("Cargo.toml").exists()) {
        return Ok(None);
    }
    let manifest = folder.join("Cargo.toml");
    write_new(&manifest, PROBE)?;
    let answer = cargo::workspace(folder, Stdio::null());
    fs::remove_file(manifest)?;

    let is_above = |root: &Path| fs::canonicalize(root).is_ok_and(|root| root != folder);
    Ok(answer.ok().filter(|workspace| is_above(workspace.workspace_root.as_ref())).map(|workspace| {
        let members = workspace.packages.iter().filter_map(|package| {
            Some((package.name.to_string(), fs::canonicalize(package.manifest_path.parent()?).ok()?))
        });
        members.collect()
    }))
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
