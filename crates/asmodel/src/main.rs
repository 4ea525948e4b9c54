//! The `asmodel` command.

#[cfg(unix)]
mod allocator;

fn main() -> std::process::ExitCode {
    asmodel::main(std::env::args_os()).into()
}
