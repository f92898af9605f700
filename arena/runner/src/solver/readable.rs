//! What a sealed solver may read: its own files, and what its language needs from the system.
//!
//! The sandbox follows links in these paths. So where a solver's author has a say in a path, it must not be a link, which
//! could lead anywhere.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{self, Path, PathBuf};
use std::{env, iter};

use walkdir::WalkDir;

use super::program::{LONGEST_FIRST_LINE, Program};

#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/bin", "/lib", "/lib64", "/nix/store",
    "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share",
    "/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/usr/local/libexec", "/usr/local/share",
    "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime", "/etc/nsswitch.conf", "/etc/passwd", "/etc/ssl/openssl.cnf",
    "/dev/null", "/dev/random", "/dev/urandom", "/dev/zero",
    "/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system", "/sys/fs/cgroup",
];

/// What an interpreter needs from the folder above its `bin`.
const INSTALLATION: [&str; 5] = ["lib", "lib64", "libexec", "conf", "pyvenv.cfg"];

/// The runtimes that a shell script or an `env` line may start, and that a .NET executable looks for.
const USUAL_RUNTIMES: [&str; 4] = ["python3", "node", "java", "dotnet"];

/// Installations of other shapes, each as a path that tells it and the parts that are needed: Go, .NET and conda.
const HOMES: [(&str, &[&str]); 3] =
    [("pkg/tool", &["src", "pkg", "go.env", "VERSION"]), ("host/fxr", &["host", "shared"]), ("conda-meta", &["lib"])];

/// The files and folders that every solver may read. Some may not exist.
pub(super) fn for_any_solver() -> Vec<PathBuf> {
    let libraries = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let libraries = env::split_paths(&libraries).filter(|folder| folder.is_absolute() && folder.parent().is_some());
    SYSTEM.iter().map(PathBuf::from).chain(libraries).collect()
}

/// What `program` may read besides.
pub(super) fn for_program(program: &Program) -> &[PathBuf] {
    program.readable.get_or_init(|| find_for_program(program))
}

fn find_for_program(program: &Program) -> Vec<PathBuf> {
    let executable = PathBuf::from(&program.command.executable);
    let usual = USUAL_RUNTIMES.into_iter().filter_map(|name| which::which(name).ok());
    let named: BTreeSet<_> = usual.chain(interpreter_in_first_line(&executable)).chain([executable]).collect();
    let real: BTreeSet<_> = named.iter().flat_map(|path| path.canonicalize()).collect();

    let mut paths: Vec<_> = named.union(&real).flat_map(|path| installation(path)).collect();
    // pyenv chooses a Python by the nearest of these files.
    let start = program.command.folder.as_ref().map(PathBuf::from).or(env::current_dir().ok()).unwrap_or_default();
    paths.extend(start.ancestors().map(|folder| folder.join(".python-version")));
    paths.retain(|path| !path.is_symlink());

    for runtime in real.iter().filter(|path| is_the_users(path, program)) {
        paths.extend(home_parts(runtime).chain(link_targets(runtime)));
    }
    // `pip install --user` puts packages here.
    paths.extend(env::home_dir().map(|home| home.join(".local/lib")));
    paths.push(program.path.clone());
    paths
}

/// Whether `file` is one of `readable` or inside one, or will be once it is made.
pub(super) fn includes(readable: &[PathBuf], file: &Path) -> bool {
    let Some(place) = real_place(file) else { return false };
    // The solver has a `/proc/self` of its own, and the devices keep nothing.
    let stored = readable.iter().filter(|path| !path.starts_with("/proc") && !is_device(path));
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

/// The parts of those [`HOMES`] that `executable` lies in.
fn home_parts(executable: &Path) -> impl Iterator<Item = PathBuf> {
    HOMES.into_iter().flat_map(|(sign, parts)| {
        let home = executable.ancestors().find(|folder| folder.join(sign).is_dir());
        parts.iter().filter_map(move |part| Some(home?.join(part)))
    })
}

/// Whether the user installed `executable`, so that it did not come with `program` or with a solver beside that.
fn is_the_users(executable: &Path, program: &Program) -> bool {
    let Ok(own) = program.path.canonicalize() else { return false };
    let on_path = executable.file_name().and_then(|name| which::which(name).ok()?.canonicalize().ok());
    let is_beside = own.parent().is_some_and(|folder| executable.starts_with(folder));
    !executable.starts_with(&own) && (!is_beside || on_path.is_some_and(|found| found == executable))
}

/// Where an installation's own links lead, as those of Debian's Java do into `/etc`.
fn link_targets(executable: &Path) -> Vec<PathBuf> {
    let prefix = executable.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    // These hold the whole system's files, and are no one installation.
    let is_shared = |prefix: &&Path| ["/", "/usr", "/usr/local"].map(Path::new).contains(prefix);
    let Some(prefix) = prefix.filter(|prefix| !is_shared(prefix) && env::home_dir().as_deref() != Some(prefix)) else {
        return Vec::new();
    };
    // The packages deeper in `lib` are many, and may be anybody's.
    let walks =
        [("conf", usize::MAX), ("lib", 2)].map(|(name, depth)| WalkDir::new(prefix.join(name)).max_depth(depth));
    let links = walks.into_iter().flatten().flatten().filter(walkdir::DirEntry::path_is_symlink);
    let targets = links.flat_map(|link| link.path().canonicalize());
    targets
        .filter(|target| !target.starts_with(prefix.join("lib")) && !prefix.starts_with(target) && !shows_seed(target))
        .collect()
}

/// Whether a path without links leads to the arena's command line or to its terminal.
pub fn shows_seed(path: &Path) -> bool {
    is_device(path) || path.starts_with("/proc") || path.parent().is_none()
}

fn is_device(path: &Path) -> bool {
    path.starts_with("/dev") && !path.starts_with("/dev/shm")
}

fn is_on_path(folder: &Path) -> bool {
    env::var_os("PATH").is_some_and(|folders| env::split_paths(&folders).any(|listed| listed == folder))
}
