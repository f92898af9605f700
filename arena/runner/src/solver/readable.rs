//! What a sealed solver may read: its own files, and what its language needs from the system.
//!
//! The sandbox follows links in these paths. So where a solver's author has a say in a path, it must not be a link, which
//! could lead anywhere.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{self, Path, PathBuf};
use std::{env, iter};

use super::program::{LONGEST_FIRST_LINE, Program};

#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/bin", "/lib", "/lib64", "/nix/store",
    "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share",
    "/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/usr/local/libexec", "/usr/local/share",
    "/etc/ld.so.cache", "/etc/localtime", "/etc/nsswitch.conf", "/etc/passwd", "/etc/ssl/openssl.cnf",
    "/dev/null", "/dev/random", "/dev/urandom", "/dev/zero",
    "/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system", "/sys/fs/cgroup",
];

/// What an interpreter needs from the folder above its `bin`.
const INSTALLATION: [&str; 5] = ["lib", "lib64", "libexec", "conf", "pyvenv.cfg"];

/// The files and folders that every solver may read. Some may not exist.
pub(super) fn for_any_solver() -> Vec<PathBuf> {
    let libraries = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let libraries = env::split_paths(&libraries).filter(|folder| folder.is_absolute() && folder.parent().is_some());
    SYSTEM.iter().map(PathBuf::from).chain(libraries).collect()
}

/// What `program` may read besides.
pub(super) fn for_program(program: &Program) -> Vec<PathBuf> {
    let executable = PathBuf::from(&program.command.executable);
    // A shell script or an `env` line may start either of these.
    let usual = ["python3", "node"].into_iter().filter_map(|name| which::which(name).ok());
    let interpreters = usual.chain(interpreter_in_first_line(&executable)).chain([executable]);
    let interpreters = interpreters.flat_map(|path| path.canonicalize().into_iter().chain([path]));

    let mut paths: Vec<_> = interpreters.flat_map(|path| installation(&path)).collect();
    // pyenv chooses a Python by the nearest of these files.
    let start = program.command.folder.as_ref().map(PathBuf::from).or(env::current_dir().ok()).unwrap_or_default();
    paths.extend(start.ancestors().map(|folder| folder.join(".python-version")));
    paths.retain(|path| !path.is_symlink());

    // `pip install --user` puts packages here.
    paths.extend(env::home_dir().map(|home| home.join(".local/lib")));
    paths.push(program.path.clone());
    paths
}

/// Whether `file` is one of `readable` or inside one, or will be once it is made.
pub(super) fn includes(readable: &[PathBuf], file: &Path) -> bool {
    let Some(place) = real_place(file) else { return false };
    // The solver has a `/proc/self` of its own, and the devices keep nothing.
    let stored = readable.iter().filter(|path| !path.starts_with("/proc") && !path.starts_with("/dev"));
    stored.filter_map(|path| path.canonicalize().ok()).any(|root| place.starts_with(root))
}

/// The nearest file or folder that exists on the way to `file`, with every link followed, even one that leads nowhere.
fn real_place(file: &Path) -> Option<PathBuf> {
    const MOST_LINKS: usize = 40;
    let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let file = iter::successors(path::absolute(file).ok(), target).take(MOST_LINKS).last()?;
    file.ancestors().find_map(|path| path.canonicalize().ok())
}

/// The executable that a `#!` line names, with no link in its path.
fn interpreter_in_first_line(script: &Path) -> Option<PathBuf> {
    let line = BufReader::new(File::open(script).ok()?.take(LONGEST_FIRST_LINE)).lines().next()?.ok()?;
    let mut words = line.strip_prefix("#!")?.split_whitespace();
    which::which(words.find(|word| !word.ends_with("/env") && !word.starts_with('-'))?).ok()?.canonicalize().ok()
}

/// An executable, with the libraries that were installed beside it.
fn installation(executable: &Path) -> Vec<PathBuf> {
    let mut paths = vec![executable.to_owned()];
    if let Some(folder) = executable.parent()
        && let Some(prefix) = folder.parent()
    {
        if folder.ends_with("bin") {
            paths.extend(INSTALLATION.map(|name| prefix.join(name)));
        } else if folder.ends_with("shims") && is_on_path(folder) {
            // A version manager such as pyenv keeps its scripts and all its interpreters together.
            paths.push(prefix.into());
        }
    }
    paths
}

fn is_on_path(folder: &Path) -> bool {
    env::var_os("PATH").is_some_and(|folders| env::split_paths(&folders).any(|listed| listed == folder))
}
