//! Prints the optimum of small boards: the least average number of moves of any player that always wins.
//!
//! ```sh
//! cargo run --release -p solver-grandmaster --example optimum 4x4 4x6 5x5
//! ```

#[cfg(test)]
mod brute_force;
mod snake;
mod solve;

use std::process::ExitCode;

use solver_api::Board;

/// The number of snakes grows exponentially with the board. This many tiles take minutes and gigabytes.
const MAX_AREA: usize = 30;

fn parse(size: &str) -> Result<Board, String> {
    let board: Board = size.parse().map_err(|error| format!("{size:?}: {error}"))?;
    if board.area() > MAX_AREA {
        return Err(format!("{board} is too large: the limit is {MAX_AREA} tiles"));
    }
    Ok(board)
}

fn main() -> ExitCode {
    let sizes = std::env::args_os().skip(1);
    match sizes.map(|size| parse(&size.to_string_lossy())).collect::<Result<Vec<Board>, String>>() {
        Ok(boards) if boards.is_empty() => eprintln!("usage: optimum SIZE…, as in: optimum 4x4 5x5"),
        Ok(boards) => {
            boards.into_iter().for_each(|board| println!("{board}: {:.2} moves", solve::optimum(board)));
            return ExitCode::SUCCESS;
        }
        Err(error) => eprintln!("error: {error}"),
    }
    ExitCode::from(2)
}

#[test]
fn agrees_with_brute_force() {
    for size in ["2x2", "2x3", "3x2", "2x5", "3x3", "3x4"] {
        let board = parse(size).unwrap();
        let [quick, slow] = [solve::optimum(board), brute_force::optimum(board)];
        assert!((quick - slow).abs() < 1e-9, "{size}: {quick} against {slow}");
    }
}

#[test]
fn refuses_a_board_that_is_too_large() {
    assert_eq!(parse("6x6").unwrap_err(), "6x6 is too large: the limit is 30 tiles");
}
