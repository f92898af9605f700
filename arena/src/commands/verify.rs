use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arena_results::text::printable_path;
use walkdir::WalkDir;

use super::output::print;
use crate::league;
use crate::report::numbers;
use crate::status::Status;
use crate::verify::Findings;

const UNPROVEN_OF_FILES: &str = "This does not prove that the solvers chose those moves, that their faults and times were \
    real, or that the seed and the number of games were chosen fairly.";
const UNPROVEN_OF_A_SITE: &str = "This does not prove that the entries chose those moves, that their faults, refusals and \
    times were real, that no entry was left out, or that only one seed was drawn. Of the pages, only the leaderboards were \
    checked. An entry's page has the commands that play its games again.";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Results files of any boards and seeds, folders of them, or the site of a league's final or its site.tar
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

pub(super) fn execute(args: Args) -> Result<Status> {
    let mut findings = Findings::default();
    let (mut files, mut winners) = (Vec::new(), Vec::new());
    for path in &args.paths {
        let context = || format!("cannot verify {}", printable_path(path));
        let ending = path.extension().filter(|_| path.is_file()).and_then(|ending| ending.to_str());
        let folder = path.parent().filter(|_| matches!(ending, Some("html" | "json"))).unwrap_or(path);
        if ending == Some("tar") {
            winners.push(check_archive(path, &mut findings).with_context(context)?);
        } else if league::is_site(folder) {
            winners.push(league::check_site(folder, &mut findings));
        } else {
            files.extend(results_files(path).with_context(context)?);
        }
    }
    findings.check_files(&files);
    print(|out| conclude(&findings, &winners, out))?;
    Ok(if findings.flaws.is_empty() { Status::Done } else { Status::Failed })
}

/// Checks the site that a Check page offers as one file, and returns its winners.
fn check_archive(path: &Path, findings: &mut Findings) -> Result<Vec<String>> {
    let unpacked = tempfile::tempdir()?;
    tar::Archive::new(File::open(path)?).unpack(&unpacked).context("it is damaged; download it again")?;
    let site = unpacked.path().join(league::ARCHIVED_FOLDER);
    ensure!(league::is_site(&site), "it holds no league's site");
    let winners = league::check_site(&site, findings);
    findings.flaws.iter_mut().for_each(|flaw| *flaw = flaw.replace(&printable_path(&site), &printable_path(path)));
    Ok(winners)
}

fn results_files(path: &Path) -> Result<Vec<PathBuf>> {
    if path == Path::new("-") || !path.metadata()?.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = Vec::new();
    for found in WalkDir::new(path).sort_by_file_name() {
        let found = found?.into_path();
        // To check only the games would pass a site whose standings were never looked at.
        ensure!(!league::is_site(&found), "it holds a league's site; name {} itself", printable_path(&found));
        ensure!(!found.ends_with("check.html"), "it is a league's site that lacks its league.json");
        files.extend(found.extension().is_some_and(|ending| ending == "jsonl").then_some(found));
    }
    ensure!(!files.is_empty(), "it is no league's site, and holds no results file");
    Ok(files)
}

/// `winners` has a list for each site.
fn conclude(findings: &Findings, winners: &[Vec<String>], out: &mut dyn Write) -> Result<()> {
    let Findings { games, faults, flaws } = findings;
    if !flaws.is_empty() {
        flaws.iter().try_for_each(|flaw| writeln!(out, "{flaw}"))?;
        let things = if flaws.len() == 1 { "1 check has".into() } else { format!("{} checks have", flaws.len()) };
        return Ok(writeln!(out, "\nNot verified: {things} failed.")?);
    }
    let standings = if winners.is_empty() { "" } else { " The standings follow from them." };
    writeln!(out, "Verified: {} by the rules, and none is missing.{standings}", numbers::games(*games))?;
    if *faults > 0 {
        writeln!(out, "A solver faulted in {}, which makes no record false.", numbers::games(*faults))?;
    }
    for names in winners.iter().filter_map(|names| league::some_names(names.iter())) {
        writeln!(out, "The final was won by {names}.")?;
    }
    Ok(writeln!(out, "\n{}", if winners.is_empty() { UNPROVEN_OF_FILES } else { UNPROVEN_OF_A_SITE })?)
}
