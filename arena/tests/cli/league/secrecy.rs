//! Until the final, neither the entries nor the readers learn anything of the ranked games' seed or fruit.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::{fs, io};

use arena_game::{Game, Rules, Seeds};

use super::{League, assert_reason, entrant, names, read};
use crate::support::Exits;

#[test]
fn nothing_that_is_printed_or_published_tells_of_a_ranked_game() {
    let league = League::new();
    league.script("chatty", "1", r#"echo "$game $line"; echo "$game $line" >&2"#);
    league.script("crashing", "1", r#"echo "$game $line" >&2; exit 1"#);
    league.script("killed", "1", r#"echo "$game $line" >&2; kill -9 $$"#);
    league.script("malformed", "1", r#"echo "{\"moves\": \"$(echo "$game" | tr -cd 0-9)\"}""#);
    league.write("builder/solver.toml", "run = ['sh']\nbuild = ['sh', '-c', 'cat ../.league/state.json; false']");
    let mut shown = String::new();
    for flags in ["--size 4 -n 3", "--build --format md", "-n 4 --format csv", "-n 5 --format json"] {
        let printed = league.command(flags).args(["--site", "site"]).exits(0);
        shown += &(printed.stdout + &printed.stderr + &league.site());
    }

    // A solver's own seed differs for each game, so it marks all that the solver said there, fruit included.
    let seed = league.stored_lines("crashing")[0]["seed"].as_u64().unwrap();
    let marks = |seed| (0..3).map(move |game| Seeds::new(seed, game).solver().to_string());
    let stored: String = league.files("entries/.league").iter().map(|file| read(file)).collect();
    for secret in marks(seed).chain([seed.to_string()]) {
        assert!(stored.contains(&secret) && !shown.contains(&secret), "{secret}");
    }
    assert!(league.files("entries/.league").iter().all(|file| !file.to_str().unwrap().contains(&seed.to_string())));
    // The show games are those of seed 1, and their faults are told in full.
    assert!(read(&league.path("site/entries/crashing.html")).contains(&marks(1).next().unwrap()));
    let page = read(&league.path("site/entries/chatty.html"));
    let start = Game::new(&Rules::new("4".parse().unwrap(), 1), 0).position().view().head();
    let data = page.split(r#"id="data">"#).nth(1).unwrap().split("</script>").next().unwrap();
    let data: serde_json::Value = serde_json::from_str(data).unwrap();
    let first = data["boards"][0]["featured"].as_array().unwrap().iter().find(|game| game["number"] == "0").unwrap();
    assert_eq!(first["game"]["start"], start.y * 4 + start.x);
}

#[test]
fn an_entry_can_read_neither_the_state_nor_another_entry() {
    let league = League::new();
    let places = ["../.league/state.json", "../other/play", "../lone"];
    for (number, place) in places.iter().enumerate() {
        league.folder(&format!("reader{number}"), &format!("cat {place} >/dev/null && exit 1"));
    }
    league.folder("other", ":");
    league.script("lone", "1", ":");
    let faults = |flags| {
        let standings = league.call(flags);
        [0, 1, 2].map(|number| entrant(&standings, &format!("reader{number}"))["by_board"]["2x2"]["faults"].clone())
    };
    assert_eq!(faults("--size 2 -n 1"), [0; 3]);
    assert_eq!(faults("--no-sandbox"), [1; 3]);
    assert_eq!(league.path("entries/.league").metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn an_entry_that_reaches_out_of_its_folder_does_not_play() {
    let league = League::new();
    league.script("honest", "1", ":");
    league.call("--size 2 -n 1");
    league.write("borrower/solver.toml", r#"run = ["../honest"]"#);
    symlink("honest", league.path("entries/copycat")).unwrap();
    symlink(".league/state.json", league.path("entries/peeker.py")).unwrap();
    symlink(".", league.path("entries/everything")).unwrap();
    fs::create_dir(league.path("entries/quoter")).unwrap();
    symlink("../../elsewhere", league.path("entries/quoter/solver.toml")).unwrap();
    fs::create_dir(league.path("entries/wrapper")).unwrap();
    symlink("../honest", league.path("entries/wrapper/libmine.so")).unwrap();
    // A link to a solver elsewhere is an entry like any other.
    fs::copy(league.path("entries/honest"), league.path("elsewhere")).unwrap();
    symlink("../elsewhere", league.path("entries/linked")).unwrap();

    let standings = league.call("");
    assert_eq!(names(&standings, "ranked"), "honest linked");
    assert_reason(&standings, "borrower", "it could read another entry");
    assert_reason(&standings, "copycat", "links to another entry");
    assert_reason(&standings, "peeker", "links to the league's state");
    assert_reason(&standings, "everything", "links to the league's state");
    assert_reason(&standings, "wrapper", "links to another entry");
    assert_reason(&standings, "quoter", "its solver.toml is a link out of its folder");

    league.folder("host", ":");
    assert_reason(
        &league.call("--size 2 -n 1 --state entries/host/state"),
        "host",
        "holds or links to the league's state",
    );
    let refusal = league.command("").env("LD_LIBRARY_PATH", league.0.path()).exits(2).stderr;
    assert!(refusal.contains("cannot seal the league: every solver may read"), "{refusal}");
}

#[test]
fn every_page_says_when_the_games_were_not_sealed() {
    let league = League::new();
    league.script("mine", "1", ":");
    let pages = ["index.html", "rules.html", "entries/mine.html"];
    let say_so = || pages.map(|page| read(&league.path("site").join(page)).contains("were not sealed"));
    assert_eq!(league.call("--size 2 -n 2 --no-sandbox --site site")["sealed"], false);
    assert_eq!(say_so(), [true; 3]);
    assert!(league.command("").exits(0).stdout.contains("were not sealed"));

    let sealed = league.call("--sealed --site site");
    assert!(sealed["sealed"] == true && sealed["played"] == 2);
    assert_eq!(say_so(), [false; 3]);
    let headers: Vec<_> = league.stored_lines("mine").into_iter().filter(|line| line["seed"].is_u64()).collect();
    assert_ne!(headers[0]["seed"], headers[1]["seed"], "an unsealed entry could have read the first seed");
    league.call("--no-sandbox");
    assert_eq!(league.call("--sealed")["played"], 2, "and now it could have read the second");
}

#[test]
fn a_faults_message_is_published_without_the_organisers_folders() {
    let league = League::new();
    league.folder("lost", r#"echo "cannot open $PWD/weights" >&2; exit 2"#);
    league.call("--size 2 -n 1 --final --site site");
    let games = read(&league.path("site/results/2x2/lost.jsonl"));
    assert!(games.contains("cannot open lost/weights"), "{games}");
}

#[test]
fn a_site_that_would_hold_the_state_or_the_entries_is_refused() {
    let league = League::new();
    for flags in ["--site .", "--site entries", "--site entries/.league/site", "--site www --state www/new/../state"] {
        assert!(league.refusal(flags).contains("secret seed"), "{flags}");
    }
    assert!(league.refusal("--site entries --state state").contains("would hold the entries"));
    assert!(league.files("").is_empty());
}

/// Makes this process, and all that it starts, find a kernel without Landlock.
#[allow(unsafe_code)]
fn hide_landlock() -> io::Result<()> {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, BPF_W};

    let step = |code: u32, k: u32, skip| libc::sock_filter { code: code as u16, jt: 0, jf: skip, k };
    let mut steps = [
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JEQ, libc::SYS_landlock_create_ruleset as u32, 1),
        step(BPF_RET, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32, 0),
        step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
    ];
    let filter = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
    rustix::thread::set_no_new_privs(true)?;
    // SAFETY: the filter and its steps outlive the call, which copies them.
    let status = unsafe { libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &raw const filter) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[test]
fn a_system_that_cannot_seal_needs_the_flag() {
    let league = League::new();
    let call = |flags, status| {
        let mut command = league.command(flags);
        // SAFETY: the function only makes system calls.
        #[allow(unsafe_code)]
        unsafe { command.pre_exec(hide_landlock) }.exits(status)
    };
    let refusal = call("-n 1 --with greedy", 2).stderr;
    assert!(refusal.contains("no Landlock") && refusal.contains("--no-sandbox"), "{refusal}");
    assert_eq!(league.stored_games(""), 0);
    assert!(call("-n 1 --with greedy --no-sandbox", 0).stdout.contains("were not sealed"));
}

#[test]
fn allow_read_is_remembered_and_cannot_open_the_state_or_an_entry() {
    let league = League::new();
    crate::fixtures::write(league.path("shared/weights"), "1");
    league.folder("reader", "cat ../../shared/weights >/dev/null || exit 1");
    let faults = |flags| entrant(&league.call(flags), "reader")["by_board"]["2x2"]["faults"].clone();
    assert_eq!(faults("--size 2 -n 1 --allow-read shared"), 0);
    assert_eq!(faults("-n 2"), 0);
    assert_eq!(faults("--allow-read none"), 2);
    for (path, words) in [(".", "the league's state"), ("entries/reader", "another entry"), ("/proc", "the seed")] {
        assert!(league.refusal(&format!("--allow-read {path}")).contains(words), "{path}");
    }
}
