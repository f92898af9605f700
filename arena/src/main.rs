//! The `snake-arena` command.

fn main() -> std::process::ExitCode {
    snake_arena::main()
}
