//! The output folder under reruns, failures and interrupts.

use std::fs;

use crate::harness::{Sandbox, TWO_TRIANGLES, assert_mentions, expect};
use crate::runs::{PAIR, STANDARDS};

/// A sandbox with the fixtures and a finished run of `net.tsv` in `out`.
fn after_a_run() -> Sandbox {
    let sandbox = Sandbox::with_fixtures();
    sandbox.write("net.tsv", TWO_TRIANGLES).ok("cluster net.tsv -k 2 -o out");
    sandbox
}

#[test]
fn a_rerun_removes_the_last_runs_files_and_no_others() {
    let sandbox = Sandbox::with_fixtures();
    sandbox.write("out/notes.txt", "mine").write("out/mine.modules.txt", "mine");
    sandbox.ok(&format!("cluster {PAIR} {STANDARDS} -o out"));
    sandbox.ok("cluster alpha.tsv -o out");
    sandbox.ok("cluster alpha.tsv -o fresh");
    sandbox.write("fresh/notes.txt", "mine").write("fresh/mine.modules.txt", "mine");
    assert_eq!(sandbox.list("out"), sandbox.list("fresh"));
    assert_eq!(sandbox.results("out"), sandbox.results("fresh"));
}

#[test]
fn an_edited_record_removes_nothing_outside_its_folder() {
    let sandbox = after_a_run();
    let mut record = sandbox.record("out");
    record["outputs"].as_array_mut().unwrap().push("../beta.tsv".into());
    sandbox.write("out/run.json", record.to_string()).ok("cluster net.tsv -k 2 -o out");
    assert!(sandbox.path("beta.tsv").exists());
}

#[test]
fn a_file_that_no_run_made_is_never_replaced() {
    let sandbox = after_a_run();
    let foreign = serde_json::json!({ "program": "other", "outputs": ["run.json"] }).to_string();
    for (folder, name, text) in [
        ("own", "complexes.tsv", "mine"),
        ("out", "alpha.modules.txt", "mine"),
        ("tool", "run.json", &foreign),
    ] {
        let before = sandbox.write(&format!("{folder}/{name}"), text).snapshot(folder);
        let printed = sandbox.fails(2, &format!("cluster alpha.tsv -o {folder}"));
        assert!(printed.contains(name) && !printed.contains("solving"), "{printed}");
        assert!(before == sandbox.snapshot(folder));
    }
}

#[test]
fn no_single_output_replaces_an_input_or_a_file_of_a_run() {
    let sandbox = after_a_run();
    let before = (sandbox.snapshot("out"), sandbox.read("alpha.tsv"), sandbox.read("alpha.gaf"));
    let clusters = "alpha-reference.txt --network alpha.tsv";
    for line in [
        "export out --format gmt -o out/clusters.bin",
        "export out --format gmt -o out/../out/complexes.tsv",
        "sweep alpha.tsv -k 2 -o ./alpha.tsv",
        &format!("score {clusters} --reference alpha-reference.gmt -o alpha.tsv"),
        &format!("enrich {clusters} --annotations alpha.gaf --ontology go.obo -o alpha.gaf"),
    ] {
        assert_mentions(&sandbox.fails(2, line), &["choose another"]);
    }
    assert!(before == (sandbox.snapshot("out"), sandbox.read("alpha.tsv"), sandbox.read("alpha.gaf")));
}

#[test]
fn an_input_is_never_replaced_or_removed() {
    let sandbox = after_a_run();
    let before = sandbox.snapshot("out");
    for network in ["net.tsv", "other=net.tsv"] {
        let printed = sandbox.fails(2, &format!("cluster {network} --reference out/net.modules.txt -o out"));
        assert_mentions(&printed, &["net.modules.txt", "input"]);
    }
    assert!(before == sandbox.snapshot("out"));
}

#[test]
fn an_obstacle_is_found_before_the_solve() {
    let sandbox = Sandbox::with_fixtures();
    sandbox.write("taken/report.html/file", "");
    for folder in ["beta.tsv", "beta.tsv/out", "taken"] {
        let printed = sandbox.fails(1, &format!("cluster alpha.tsv -o {folder}"));
        assert!(printed.contains("cannot write") && !printed.contains("solving"), "{printed}");
    }
}

#[test]
fn a_closed_standard_error_does_not_stop_a_run() {
    let sandbox = Sandbox::with_fixtures();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    expect(0, sandbox.command("cluster alpha.tsv -o out").stderr(writer));
    assert!(sandbox.path("out/report.html").exists());
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use super::*;

    #[test]
    fn a_read_only_folder_is_found_before_the_inputs_are_read() {
        let sandbox = after_a_run();
        let set_mode =
            |mode| fs::set_permissions(sandbox.path("out"), fs::Permissions::from_mode(mode)).unwrap();
        set_mode(0o555);
        // The superuser can write anyway, and must then be let through.
        let is_writable = fs::write(sandbox.path("out/probe"), "").is_ok();
        for folder in ["out", "out/inner"] {
            let printed = sandbox.fails(1, &format!("cluster absent.tsv -o {folder}"));
            assert_mentions(&printed, &[if is_writable { "absent.tsv" } else { "cannot write out" }]);
        }
        set_mode(0o755);
    }

    #[test]
    fn a_full_disk_keeps_the_earlier_run_and_leaves_no_new_folder() {
        let sandbox = after_a_run();
        let before = sandbox.snapshot("out");
        for folder in ["out", "new/out"] {
            // 64 blocks hold the tables but not the report.
            let script = format!("ulimit -f 64 && exec \"$0\" cluster {PAIR} -o {folder}");
            let mut shell = Command::new("sh");
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_asmodel")]).current_dir(sandbox.path(""));
            assert_mentions(&expect(1, &mut shell).stderr, &["cannot write", folder]);
        }
        assert!(before == sandbox.snapshot("out"));
        assert!(!sandbox.path("new").exists());
    }

    #[test]
    fn an_interrupt_while_writing_leaves_one_whole_run() {
        let sandbox = after_a_run();
        sandbox.ok("generate --proteins 4000,4000 -o .");
        let before = sandbox.snapshot("out");
        let mut run = sandbox.command(&format!("cluster {PAIR} -k 2 -q -o out")).spawn().unwrap();
        let mut signaller = Command::new("sh");
        signaller.args(["-c", &format!("kill -TERM {}", run.id())]);
        let drafts = || sandbox.list("out").iter().filter(|name| name.starts_with('.')).count();
        while run.try_wait().unwrap().is_none() {
            if drafts() > 2 {
                signaller.status().unwrap();
                break;
            }
        }
        let status = run.wait().unwrap();
        assert!(status.success() || status.signal().is_some());
        // The signal may come too late to stop the new run.
        if before != sandbox.snapshot("out") {
            let mut listed: Vec<String> =
                serde_json::from_value(sandbox.record("out")["outputs"].take()).unwrap();
            listed.sort();
            assert_eq!(sandbox.list("out"), listed);
            assert_eq!(sandbox.table("out/modules.tsv").len(), 8000);
        }
    }

    #[test]
    fn a_link_in_the_folder_is_replaced_and_its_target_kept() {
        let sandbox = after_a_run();
        fs::rename(sandbox.path("out/modules.tsv"), sandbox.path("kept.tsv")).unwrap();
        symlink("../kept.tsv", sandbox.path("out/modules.tsv")).unwrap();
        let kept = sandbox.read("kept.tsv");
        sandbox.ok("cluster net.tsv -k 3 -o out");
        assert_eq!(sandbox.read("kept.tsv"), kept);
        assert_ne!(sandbox.read("out/modules.tsv"), kept);
    }
}
