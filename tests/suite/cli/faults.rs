//! Whatever cuts a command short, the catalogue stays sound and running it again finishes the work.

use std::process::Stdio;
use std::time::Instant;

use super::Folder;

const COMMANDS: [&str; 4] = [
    "add texts --metadata texts.csv",
    "split s",
    "export s --to x",
    "run study.toml",
];

fn with_study() -> Folder {
    let folder = Folder::with_library();
    folder.write("study.toml", "[split]\nseed = 2");
    folder
}

fn outcome(folder: &Folder) -> [String; 3] {
    [
        folder.run("list --format csv"),
        folder.read("x/manifest.csv"),
        folder.read("tables/distance-original.csv"),
    ]
}

fn assert_sound(folder: &Folder) {
    let connection = rusqlite::Connection::open(folder.path("dair.db")).unwrap();
    assert_eq!(
        connection
            .query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0))
            .unwrap(),
        "ok"
    );
}

#[test]
fn a_killed_command_can_be_run_again() {
    let (clean, killed) = (with_study(), with_study());
    for command in COMMANDS {
        let began = Instant::now();
        clean.run(command);
        let whole = began.elapsed();
        for eighths in 1..8 {
            let mut child = killed
                .command(command)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            std::thread::sleep(whole * eighths / 8);
            child.kill().and_then(|()| child.wait()).unwrap();
            assert_sound(&killed);
        }
        killed.run(command);
    }
    assert_eq!(outcome(&killed), outcome(&clean));
}

#[test]
fn a_file_past_its_limit_is_refused() {
    let folder = with_study();
    std::fs::File::create(folder.path("huge"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    for command in [
        "extract huge",
        "run huge",
        "rules test huge",
        "add texts --metadata huge",
    ] {
        folder.fails(command, &["huge: the file is larger than the limit"]);
    }
}

#[cfg(unix)]
#[test]
fn a_command_that_cannot_write_says_so_and_can_be_run_again() {
    let (clean, cramped) = (with_study(), with_study());
    for command in COMMANDS {
        clean.run(command);
        // A limit on the size of files fails writes as a full disk does.
        let statuses = [1, 70, 140].map(|blocks| {
            let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {command}");
            let mut shell = std::process::Command::new("sh");
            let output = shell
                .args(["-c", &script, env!("CARGO_BIN_EXE_dair")])
                .current_dir(cramped.path(""))
                .output()
                .unwrap();
            assert!(
                output.status.success()
                    || String::from_utf8_lossy(&output.stderr).contains("error: "),
                "{output:?}"
            );
            assert_sound(&cramped);
            output.status.code()
        });
        assert_eq!(statuses[0], Some(1), "{command}");
        cramped.run(command);
    }
    assert_eq!(outcome(&cramped), outcome(&clean));
}
