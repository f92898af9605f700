//! Files that other programs have saved again.

use super::*;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
}

#[test]
fn a_file_in_utf16_reads_and_resumes_like_any_other() {
    let folder = Folder::new();
    let run = "run greedy,as=蛇é shortest";
    folder.ok(&format!("{run} -n 9 -o plain"));
    folder.ok(&format!("{run} -n 12 -o whole"));
    let plain = folder.read("plain");
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        fs::write(folder.path("wide"), utf16(&plain, bytes)).unwrap();
        for command in ["report FILE --verify", "replay FILE --game all --format json"] {
            let expected = folder.ok(&command.replace("FILE", "plain")).stdout;
            assert_eq!(folder.ok(&command.replace("FILE", "wide")).stdout, expected);
        }
        let piped = folder.arena("report -").stdin(fs::File::open(folder.path("wide")).unwrap()).exits(0);
        assert_eq!(piped.stdout, folder.ok("report plain").stdout);

        folder.refuses(&format!("{run} --seed 2 -o wide --resume"), &["seed 1, not 2"]);
        assert_eq!(fs::read(folder.path("wide")).unwrap(), utf16(&plain, bytes));
        assert!(folder.ok(&format!("{run} -n 12 -o wide --resume")).stderr.contains("UTF-8"));
        assert!(folder.read("wide").replace('\r', "").starts_with(&plain));
        assert_eq!(folder.games(&["wide"]), folder.games(&["whole"]));
    }
}

#[test]
fn indented_lines_and_decimal_numbers_are_refused_with_their_remedy() {
    let folder = Folder::new();
    folder.ok("run greedy -n 3 -o file");
    folder.write("indented", &folder.lines("file").iter().map(|line| format!("{line:#}\n")).collect::<String>());
    folder.refuses("report indented", &["line 1", "jq -c"]);
    folder.write("decimal", &folder.read("file").replace(r#""version":1,"#, r#""version":1.0,"#));
    folder.refuses("report decimal", &["line 1", "`version`", "pandas"]);
    folder.edit_game("file", 1, |game| game["game"] = 1.0.into());
    folder.refuses("report file", &["`game`", "pandas"]);
}

#[test]
fn a_rounded_seed_is_named_as_the_cause_of_false_games() {
    let folder = Folder::new();
    folder.ok("run greedy -n 3 --seed 1735137522123456789 -o file");
    folder.write("rounded", &folder.read("file").replace("1735137522123456789", "1735137522123456800"));
    for (arguments, status) in [
        ("report rounded", 0),
        ("report rounded --verify", 1),
        ("replay rounded --format text", 2),
        ("report file rounded", 2),
        ("run greedy --seed 1735137522123456789 -o rounded --resume", 2),
        ("run greedy --seed 1735137522123456800 -o rounded --resume", 2),
    ] {
        let message = folder.arena(arguments).exits(status).stderr;
        assert!(message.contains("above 2⁵³"), "{arguments}: {message}");
    }
    folder.ok("run greedy -n 3 --seed 1735137522123456800 -o round");
    assert_eq!(folder.ok("report round").stderr, "");
}

#[test]
fn deleted_games_show_in_every_format() {
    let folder = Folder::new();
    let whole = folder.figures("run greedy shortest,regen=fruit -n 20 -o file");
    assert_eq!(whole["missing"], 0);
    assert_eq!(whole["solvers"][1]["options"], serde_json::json!({"regen": "fruit"}));
    assert_eq!(whole["solvers"][1]["identity"], "stock:shortest@1.0.0");

    let is_kept = |line: &&Value| line["solver"] != "greedy" || line["game"].as_u64().unwrap() >= 3;
    folder
        .write("cut", &folder.lines("file").iter().filter(is_kept).map(|line| format!("{line}\n")).collect::<String>());
    let cut = folder.figures("report cut --verify");
    assert_eq!([&cut["missing"], &cut["solvers"][0]["missing"], &cut["solvers"][1]["missing"]], [3, 3, 0]);
    let csv = folder.ok("report cut --format csv").stdout;
    let rows: Vec<Vec<_>> = csv.lines().map(|row| row.split(',').collect()).collect();
    assert_eq!(rows[1][rows[0].iter().position(|&heading| heading == "missing").unwrap()], "3");
    for format in ["table", "md", "html"] {
        let printed = folder.ok(&format!("report cut --format {format}")).stdout;
        let ranking = printed.find(if format == "html" { "<h2>Verdicts" } else { "Ranking:" }).unwrap();
        assert!(printed[ranking..].contains("Missing for greedy: 3 of 20 games"), "{printed}");
    }

    folder.edit_game("cut", 5, |game| game["score"] = 99.into());
    assert_eq!(folder.arena("report cut --verify --format json").exits(1).json()["false_games"], 1);
}
