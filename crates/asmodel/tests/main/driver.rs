//! What all commands share: exit codes, help, pipes.

use crate::harness::{Sandbox, assert_mentions, expect};

#[test]
fn a_wrong_call_exits_with_2() {
    let sandbox = Sandbox::new();
    for line in ["", "clutser", "completions bash --threads 0", "completions bash -q -v"] {
        assert!(!sandbox.fails(2, line).is_empty());
    }
}

#[test]
fn completions_name_commands_and_options() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Sandbox::new().ok(&format!("completions {shell}")).stdout;
        assert_mentions(&script, &["asmodel", "cluster", "threads"]);
    }
}

#[test]
fn a_closed_pipe_is_success() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let printed = expect(0, Sandbox::new().command("completions bash").stdout(writer));
    assert_eq!(printed.stderr, "");
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let sandbox = Sandbox::new();
    let help = sandbox.ok("--help").stdout;
    let listing = help.lines().take_while(|line| *line != "Options:");
    let commands = listing.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<_> = commands.filter(|name| !name.is_empty()).collect();
    let completions = sandbox.ok("completions fish").stdout;
    let defined = completions
        .lines()
        .filter_map(|line| line.split_once("_needs_command\" -f -a \"")?.1.split('"').next());
    let unlisted: Vec<_> = defined.filter(|name| !commands.contains(name)).collect();
    assert_eq!(unlisted, ["help"]);
    for command in commands {
        assert_mentions(
            &sandbox.ok(&format!("{command} --help")).stdout,
            &["Example", &format!("  asmodel {command} ")],
        );
    }
}
