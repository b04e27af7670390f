//! Output files: whole or untouched, with nothing left behind.

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use crate::support::{BINARY, Folder, assert_error, bytes};

const SAMPLE: &str = "sample --sigma 3.2 --seed 1 -n 100";

fn with_old_file() -> Folder {
    let folder = Folder::new();
    folder.write("out", "old");
    folder
}

#[track_caller]
fn assert_untouched(folder: &Folder) {
    assert_eq!(folder.names(), ["out"]);
    assert_eq!(folder.read("out"), b"old");
}

/// A shell that has the binary in `$0`.
fn shell(folder: &Folder, script: &str) -> Command {
    let mut command = Command::new("sh");
    command
        .args(["-c", script, BINARY])
        .current_dir(folder.path(""));
    command
}

fn run_shell(folder: &Folder, script: &str) -> Output {
    shell(folder, script).output().unwrap()
}

#[test]
fn a_file_is_replaced_through_links_and_keeps_its_permissions() {
    let folder = with_old_file();
    fs::set_permissions(folder.path("out"), Permissions::from_mode(0o640)).unwrap();
    fs::create_dir(folder.path("sub")).unwrap();
    symlink("../out", folder.path("sub/link")).unwrap();
    symlink("new", folder.path("dangling")).unwrap();
    for (link, target) in [("sub/link", "out"), ("dangling", "new")] {
        assert!(
            run_shell(&folder, &format!("umask 022; \"$0\" {SAMPLE} -o {link}"))
                .status
                .success()
        );
        assert!(folder.path(link).is_symlink());
        assert_eq!(folder.read(target), bytes(SAMPLE));
    }
    let mode = |name| {
        fs::metadata(folder.path(name))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert_eq!([mode("out"), mode("new")], [0o640, 0o644]);
    assert_eq!(folder.names(), ["dangling", "new", "out", "sub"]);
}

#[test]
fn pipes_and_descriptors_are_written_in_place() {
    let folder = with_old_file();
    let script = format!("mkfifo pipe; cat pipe & \"$0\" {SAMPLE} -o pipe; wait");
    assert_eq!(run_shell(&folder, &script).stdout, bytes(SAMPLE));
    assert!(
        fs::metadata(folder.path("pipe"))
            .unwrap()
            .file_type()
            .is_fifo()
    );
    run_shell(&folder, &format!("\"$0\" {SAMPLE} -o /dev/stdout >> out"));
    assert_eq!(folder.read("out"), [b"old", &bytes(SAMPLE)[..]].concat());
    assert_eq!(bytes(&format!("{SAMPLE} -o -")), bytes(SAMPLE));
}

#[test]
fn a_full_device_is_an_error() {
    let folder = Folder::new();
    for args in [
        SAMPLE,
        "sample --sigma 3 -n 1e7 --threads 7",
        "certify --sigma 3",
    ] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let output = folder.command(args).stdout(full).output().unwrap();
        assert_error(&output, &["standard output", "free some space"]);
    }
    folder.refuses(
        &format!("{SAMPLE} -o /dev/full"),
        &["/dev/full", "free some space"],
    );
}

#[test]
fn a_failed_run_leaves_the_old_file() {
    let folder = with_old_file();
    for more in ["-o out", "-o new", "-o out --threads 7"] {
        let output = run_shell(
            &folder,
            &format!("ulimit -f 8; exec \"$0\" sample --sigma 3 -n 1e6 {more}"),
        );
        assert_error(&output, &["limit on file size"]);
        assert_untouched(&folder);
    }
    let script = "head -c 300000 /dev/zero | \"$0\" sample --sigma 3 -n 1e6 --entropy - -o out";
    assert_error(&run_shell(&folder, script), &["ran out"]);
    folder.refuses("sample --sigma 2^40 --format i32 -o out", &["--format i64"]);
    for path in ["absent/out", ".", "new/", "out/"] {
        folder.refuses(&format!("{SAMPLE} -o {path}"), &[path]);
    }
    assert_untouched(&folder);
}

/// Starts a run, through any `wrapper`, that waits for entropy with its temporary file open.
fn stalled(folder: &Folder, setup: &str, wrapper: &str) -> Child {
    let script = format!("{setup} exec {wrapper} \"$0\" sample --sigma 3 --entropy - -o out");
    let child = shell(folder, &script)
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let start = Instant::now();
    while folder.names().len() < 2 && start.elapsed() < Duration::from_secs(60) {
        std::thread::sleep(Duration::from_millis(2));
    }
    child
}

/// Sends the signals in turn, and gives the one that ended the run.
fn ended_by(folder: &Folder, mut child: Child, signals: &[i32]) -> Option<i32> {
    // `wait` would close the pipe, and the run could then end for want of entropy.
    let _entropy = child.stdin.take();
    assert_eq!(folder.names().len(), 2);
    for signal in signals {
        assert!(
            run_shell(folder, &format!("kill -{signal} {}", child.id()))
                .status
                .success()
        );
    }
    child.wait().unwrap().signal()
}

#[test]
fn an_interrupted_run_leaves_the_old_file() {
    let folder = with_old_file();
    for (signal, name) in [
        (1, "HUP"),
        (2, "INT"),
        (6, "ABRT"),
        (15, "TERM"),
        (24, "XCPU"),
    ] {
        // The tests themselves may have been started with the signal ignored.
        if run_shell(&folder, &format!("ulimit -c 0; kill -{name} $$"))
            .status
            .success()
        {
            eprintln!("skipped SIG{name}, which is ignored here");
            continue;
        }
        assert_eq!(
            ended_by(&folder, stalled(&folder, "ulimit -c 0;", ""), &[signal]),
            Some(signal)
        );
        assert_untouched(&folder);
    }
}

#[test]
fn ignored_signals_stay_ignored_even_without_proc() {
    let folder = with_old_file();
    let hide = r#"unshare -rm sh -c 'mount -t tmpfs none /proc && exec "$@"' sh"#;
    for wrapper in ["", hide] {
        let trial = run_shell(&folder, &format!("{wrapper} true"));
        if !trial.status.success() {
            eprintln!("skipped hiding /proc, which is not allowed here");
            continue;
        }
        let child = stalled(&folder, "trap '' HUP INT QUIT;", wrapper);
        assert_eq!(ended_by(&folder, child, &[1, 2, 3, 15]), Some(15));
        assert_untouched(&folder);
    }
}

#[test]
fn a_limit_on_memory_means_fewer_threads() {
    let sample = "sample --sigma 3.2 --seed 1 -n 2e6 --format i32";
    let expected = bytes(sample);
    for limit in [
        "-v 100000",
        "-v 200000",
        "-v 500000",
        "-v 900000",
        "-d 20000",
    ] {
        let folder = with_old_file();
        let script = format!("ulimit {limit}; exec \"$0\" {sample} --threads 64 -o out");
        let output = run_shell(&folder, &script);
        assert!(output.status.success(), "{limit}: {output:?}");
        assert!(output.stderr.starts_with(b"note: the system allows only"));
        assert_eq!(folder.names(), ["out"]);
        assert!(folder.read("out") == expected);
    }
}

#[test]
fn running_out_of_memory_at_any_point_leaves_the_old_file() {
    let folder = with_old_file();
    let succeeds = |kibibytes: &u32| {
        let run = "sample --sigma 3000 -n 1e5 -o out";
        let script = format!("ulimit -c 0; ulimit -d {kibibytes}; exec \"$0\" {run}");
        let succeeded = run_shell(&folder, &script).status.success();
        if !succeeded {
            assert_untouched(&folder);
        }
        succeeded
    };
    let least = (64..20_000).step_by(64).find(succeeds);
    assert!(least > Some(64));
}

#[test]
fn no_output_replaces_a_source_of_randomness_or_a_key() {
    let folder = Folder::new();
    folder.write("secret", [7; 32]);
    symlink("secret", folder.path("soft")).unwrap();
    fs::hard_link(folder.path("secret"), folder.path("hard")).unwrap();
    for flag in ["--seed-file", "--entropy"] {
        for output in ["-o secret", "-o ./soft", "-o hard", ">> secret"] {
            let script = format!("\"$0\" sample --sigma 3 {flag} secret {output}");
            assert_error(&run_shell(&folder, &script), &["same file", flag]);
            assert_eq!(folder.read("secret"), [7; 32]);
        }
    }
    folder.write("my.key", "-----BEGIN ISOGAUSS FALCON-512 SECRET KEY-----\n");
    folder.refuses(&format!("{SAMPLE} -o my.key"), &["a key"]);
}

#[test]
fn memory_is_bounded_for_any_count_and_thread_count() {
    let folder = Folder::new();
    for more in [
        "--sigma 3 --format i32",
        "--sigma 3 --format i32 --threads 1024",
        "--sigma 2^120 --threads 1024",
        "--sigma 3 --entropy /dev/zero",
    ] {
        let mut command = folder.command(&format!("sample -n 1e18 {more}"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut stdout = child.stdout.take().unwrap();
        std::io::copy(&mut stdout.by_ref().take(40 << 20), &mut std::io::sink()).unwrap();
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        drop(stdout);
        assert!(child.wait().unwrap().success());
        let peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))
            .unwrap();
        let kibibytes: u64 = peak.trim_end_matches("kB").trim().parse().unwrap();
        assert!(kibibytes * 1024 < 32_000_000, "{more}: {peak}");
    }
}
