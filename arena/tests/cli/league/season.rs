//! A league from its first call to its final.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use super::{League, assert_reason, entrant, names, read, wait_until};
use crate::fixtures::{plugin, program};
use crate::support::Exits;

const GAMES: u64 = 60;
const BOARDS: [&str; 2] = ["4x4", "6x6"];
const GAMES_EACH: u64 = GAMES * BOARDS.len() as u64;

fn own_figures(standings: &Value, name: &str) -> [Value; 4] {
    ["merit", "low", "high", "identity"].map(|key| entrant(standings, name)[key].clone())
}

#[test]
fn a_league_goes_through_a_kill_an_update_and_a_final() {
    let league = League::new();
    league.copy("native.so", &plugin("solver-random"));
    fs::write(league.path("entries/portable.wasm"), wat::parse_str(crate::portable::BEELINE).unwrap()).unwrap();
    league.copy("program", &program("errant"));
    league.write("broken.so", "not a library");
    league.write("README.md", "Not an entry.");
    // These three declare one name, and two of them have one name on the disk too.
    league.script("twin.sh", "1", ":");
    league.folder("twin", ":");
    league.folder("a-slow", r#"case $line in *'"tick":0,'*) [ -e ../.hurry ] || sleep 1 ;; esac"#);
    let ranked = "a-slow greedy native portable program twin twin.sh";
    let players = ranked.split(' ').count() as u64;

    // The slow entry comes first, there is one core, and yet the others finish long before it.
    let flags = format!("--size 4,6 -n {GAMES} --with greedy --move-timeout 1m --game-timeout 1h -j 1");
    let mut call = league.command(&flags).stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| league.stored_games("") - league.stored_games("a-slow") >= (players - 1) * GAMES_EACH);
    call.kill().unwrap();
    call.wait().unwrap();
    assert!((1..GAMES_EACH).contains(&league.stored_games("a-slow")));

    // The next call remembers the settings, and plays exactly what is lacking.
    league.write(".hurry", "");
    let stored = league.stored_games("");
    let first = league.call("--site site");
    assert_eq!(first["played"], players * GAMES_EACH - stored);
    assert_eq!([names(&first, "ranked"), names(&first, "failed")], [ranked, "broken"]);
    assert_eq!([&first["final"], &first["seed"], &first["boards"]], [&json!(false), &Value::Null, &json!(BOARDS)]);
    assert_reason(&first, "broken", "it is not a shared library");
    assert_eq!(entrant(&first, "greedy")["yardstick"], true);
    assert_eq!(entrant(&first, "twin")["rank"], entrant(&first, "twin.sh")["rank"]);
    assert!(entrant(&first, "program")["worst_rank"].as_u64() < entrant(&first, "twin")["best_rank"].as_u64());
    let site = league.site();
    assert_eq!(league.call("--site site")["played"], 0);
    assert_eq!(league.site(), site);

    // One entry gets a new version of another kind, one leaves and one joins.
    fs::remove_file(league.path("entries/program")).unwrap();
    league.script("program.sh", "2", ":");
    fs::remove_dir_all(league.path("entries/a-slow")).unwrap();
    league.copy("late", &program("errant"));
    let second = league.call("--site site");
    let ranked = "greedy late native portable program twin twin.sh";
    assert_eq!(second["played"], 2 * GAMES_EACH);
    assert_eq!(names(&second, "ranked"), ranked);
    assert_eq!(own_figures(&second, "native"), own_figures(&first, "native"));
    assert_eq!(own_figures(&second, "late"), own_figures(&first, "program"));
    assert_eq!(entrant(&second, "program")["merit"], entrant(&second, "twin")["merit"]);
    let versions = |name: &str| -> Vec<_> {
        let all = second["history"].as_array().unwrap().iter().filter(|version| version["name"] == name);
        all.map(|version| json!([version["version"], version["merit"], version["until"].is_string()])).collect()
    };
    let merit = |standings: &Value, name| entrant(standings, name)["merit"].clone();
    assert_eq!(versions("a-slow"), [json!(["1", merit(&first, "a-slow"), true])]);
    assert_eq!(
        versions("program"),
        [json!(["0.1", merit(&first, "program"), true]), json!(["2", merit(&second, "program"), false])]
    );
    assert!(!league.path("site/entries/a-slow.html").exists());
    assert!(read(&league.path("site/history.html")).contains("a-slow"));

    // The final plays everybody again, on a seed of its own.
    let secret = league.stored_lines("native")[0]["seed"].clone();
    let last = league.call("--final --site site");
    assert_eq!([&last["final"], &last["played"]], [&json!(true), &json!(players * GAMES_EACH)]);
    assert!(last["seed"].is_u64() && last["seed"] != secret && !league.site().contains(&secret.to_string()));
    assert!(read(&league.path("site/check.html")).contains(entrant(&last, "native")["identity"].as_str().unwrap()));

    league.arena("verify site").exits(0);

    // Its files give its figures, and the commands on an entry's page play the same games.
    for name in ["native", "portable", "late", "greedy"] {
        let merit_on = |board| {
            let report = league
                .arena(&format!("report --verify --format json site/results/{board}/{name}.jsonl"))
                .exits(0)
                .json();
            assert_eq!(
                [&report["seed"], &report["sealed"], &report["missing"]],
                [&last["seed"], &json!(true), &json!(0)]
            );
            report["solvers"][0]["avg_merit"].as_f64().unwrap()
        };
        let mean = BOARDS.map(merit_on).iter().sum::<f64>() / BOARDS.len() as f64;
        assert!((mean - merit(&last, name).as_f64().unwrap()).abs() < 1e-9);
    }
    fs::copy(league.path("entries/late"), league.path("site/late")).unwrap();
    let page = read(&league.path("site/entries/late.html")).replace("&#x2f;", "/");
    let blocks = page.split("<pre><code>").skip(1).map(|rest| rest.split("</code>").next().unwrap());
    let commands: Vec<_> = blocks.flat_map(str::lines).map(|line| line.strip_prefix("snake-arena ").unwrap()).collect();
    let printed: Vec<_> =
        commands.iter().map(|it| league.arena(it).current_dir(league.path("site")).exits(0)).collect();
    assert_eq!(commands.len(), 1 + 2 * BOARDS.len());
    assert!(printed[0].stdout.contains(entrant(&last, "late")["identity"].as_str().unwrap()));
    assert!(printed[2].stderr.contains(&format!("verified {GAMES} games")), "{printed:#?}");
}

#[test]
fn nothing_is_played_on_a_published_seed_until_the_league_is_reopened() {
    let league = League::new();
    league.script("early", "1", ":");
    let provisional = league.call("--size 2 -n 4");
    let last = league.call("--final --site site");
    league.script("late", "1", ":");
    for flags in ["--format json", "--format json --final"] {
        let again = league.command(flags).exits(0);
        assert!(again.stderr.contains("takes in no change to late"), "{again:#?}");
        let again = again.json();
        assert_eq!(
            [&again["played"], &again["seed"], &again["entrants"]],
            [&json!(0), &last["seed"], &last["entrants"]]
        );
    }
    assert!(league.refusal("-n 5").contains("--reopen"));

    let reopened = league.call("--reopen --site site");
    assert_eq!([&reopened["played"], &reopened["seed"]], [&json!(4), &Value::Null]);
    assert_eq!(own_figures(&reopened, "early"), own_figures(&provisional, "early"));
    assert!(!league.path("site/results").exists() && !league.path("site/check.html").exists());
    assert_ne!(league.call("--final --site site")["seed"], last["seed"]);
    assert!(read(&league.path("site/index.html")).contains("This is final number 2"));
}

#[test]
fn a_final_keeps_its_seed_and_its_entries_until_it_is_over() {
    let league = League::new();
    league.script("steady", "1", ":");
    league.script("swapped", "1", ":");
    let half = league.call("--size 2 -n 6 --final --shard 0/2 --site site");
    assert_eq!([&half["final"], &half["seed"], &half["played"]], [&json!(false), &Value::Null, &json!(6)]);
    let seed = league.stored_lines("steady")[0]["seed"].clone();
    assert!(!league.site().contains(&seed.to_string()) && !league.path("site/results").exists());

    league.script("swapped", "2", ":");
    let last = league.call("--final");
    assert_eq!([&last["seed"], &last["played"]], [&seed, &json!(3)]);
    assert_reason(&last, "swapped", "it changed after the final was drawn");
    league.script("swapped", "1", ":");
    assert_eq!(league.call("")["played"], 0);
}
