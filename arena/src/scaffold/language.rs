//! The languages that have a starter, and the files of each starter that is a program.

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub(crate) enum Language {
    #[default]
    Rust,
    #[value(alias = "py")]
    Python,
    #[value(alias = "js")]
    Javascript,
    #[value(alias = "c++")]
    Cpp,
}

/// A starter that speaks the program protocol. Its files are pairs of a path and a text.
pub(super) struct Program {
    /// The file with `next_move`.
    pub source: &'static str,
    pub test_command: &'static str,
    pub gitignore: &'static str,
    /// The files that belong to the author once they are written.
    pub templates: &'static [(&'static str, &'static str)],
    /// The files that `update` replaces.
    pub helper: &'static [(&'static str, &'static str)],
}

macro_rules! files {
    ($language:literal: $($path:literal),+) => {
        &[$(($path, include_str!(concat!("template/", $language, "/", $path)))),+]
    };
}

const PYTHON: Program = Program {
    source: "main.py",
    test_command: "python3 -m unittest",
    gitignore: "__pycache__/\n/.venv\n",
    templates: files!("python": "solver.toml", "main.py", "test_main.py"),
    helper: files!("python": "sdk/__init__.py", "sdk/rng.py", "sdk/solver.py", "sdk/view.py"),
};

const JAVASCRIPT: Program = Program {
    source: "player.js",
    test_command: "node --test",
    gitignore: "/node_modules\n",
    templates: files!("javascript": "solver.toml", "main.js", "package.json", "player.js", "player.test.js"),
    helper: files!("javascript": "sdk/rng.js", "sdk/solver-api.js", "sdk/view.js"),
};

const CPP: Program = Program {
    source: "player.hpp",
    test_command: "make test",
    gitignore: "/.build\n",
    templates: files!("cpp": "solver.toml", "Makefile", "main.cpp", "player.hpp", "test.cpp"),
    helper: files!("cpp": "sdk/json.hpp", "sdk/rng.hpp", "sdk/solver_api.hpp", "sdk/view.hpp"),
};

impl Language {
    /// Nothing for Rust, whose starter is a crate.
    pub(super) fn program(self) -> Option<&'static Program> {
        match self {
            Self::Rust => None,
            Self::Python => Some(&PYTHON),
            Self::Javascript => Some(&JAVASCRIPT),
            Self::Cpp => Some(&CPP),
        }
    }
}
