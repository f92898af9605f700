//! The cheapest program that plays long games, and a bare pipe to compare the arena's turns with.

use std::env;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Makes a folder whose solver is this benchmark. With `transcript`, that saves what the arena sends it.
pub fn install(folder: PathBuf, transcript: Option<&Path>) -> Result<PathBuf> {
    let mut run = vec![env::current_exe()?, "--play".into()];
    run.extend(transcript.into_iter().flat_map(|file| ["--transcript".into(), file.into()]));
    fs::create_dir(&folder)?;
    fs::write(folder.join("solver.toml"), format!("run = {}", serde_json::to_string(&run)?))?;
    Ok(folder)
}

/// Goes round a cycle of the 10×10 board, one move to an answer. It reads nothing of a turn but the head.
pub fn play(transcript: Option<&Path>) -> Result<()> {
    let mut transcript = transcript.map(File::create).transpose()?.map(BufWriter::new);
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    output.write_all(b"{\"protocol\":1,\"name\":\"cycle\"}\n")?;
    let mut line = Vec::new();
    while input.read_until(b'\n', &mut line)? > 0 {
        transcript.iter_mut().try_for_each(|file| file.write_all(&line))?;
        if let Some(body) = line.iter().position(|&byte| byte == b'[') {
            let mut answer = *b"{\"moves\":\"?\"}\n";
            answer[10] = next_on_cycle(line[body + 2] - b'0', line[body + 4] - b'0');
            output.write_all(&answer)?;
        } else if !is_end(&line) {
            output.write_all(b"{\"ready\":true}\n")?;
        }
        line.clear();
    }
    Ok(())
}

fn next_on_cycle(x: u8, y: u8) -> u8 {
    match (x, y) {
        (0, 1..) => b'U',
        (1, 9) => b'L',
        (9, _) if y.is_multiple_of(2) => b'D',
        (1, _) if y % 2 == 1 => b'D',
        _ if y.is_multiple_of(2) => b'R',
        _ => b'L',
    }
}

fn is_end(line: &[u8]) -> bool {
    line.starts_with(br#"{"type":"end""#)
}

/// Sends the program these lines, and waits for each answer without looking at it.
pub fn converse(lines: &[&[u8]]) -> Result<()> {
    let mut command = Command::new(env::current_exe()?);
    let mut child = command.arg("--play").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut input = child.stdin.take().context("stdin is piped")?;
    let mut output = BufReader::new(child.stdout.take().context("stdout is piped")?);
    output.skip_until(b'\n')?;
    for line in lines {
        input.write_all(line)?;
        ensure!(is_end(line) || output.skip_until(b'\n')? > 0, "the program ended early");
    }
    drop(input);
    ensure!(child.wait()?.success(), "the program failed");
    Ok(())
}
