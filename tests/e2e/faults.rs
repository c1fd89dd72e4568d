//! Kills, Ctrl+C, full disks and read-only folders, for each command that changes files.
//!
//! `ICBM_RUN_KILLS` sets how many signals each test lands.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::handover::Modder;
use crate::support::Project;

type Tree = BTreeMap<String, Vec<u8>>;

/// A command that changes a project, which can be put back as it was.
struct Scene {
    project: Project,
    arguments: &'static [&'static str],
    /// The folder whose files it changes, and a path that appears when it starts to.
    folder: &'static str,
    sign: &'static str,
    kept: tempfile::TempDir,
    before: Tree,
    after: Tree,
    took: Duration,
}

fn shell(project: &Project, script: &str, argument: &std::path::Path) {
    let mut shell = Command::new("sh");
    shell.args(["-ec", script, "sh"]).arg(argument).current_dir(project.path(".."));
    assert!(shell.status().unwrap().success(), "{script}");
}

impl Scene {
    fn new(
        project: Project,
        arguments: &'static [&'static str],
        folder: &'static str,
        sign: &'static str,
    ) -> Self {
        let (kept, before) = (tempfile::tempdir().unwrap(), project.tree(folder));
        shell(&project, r#"cp -Rp ./* "$1""#, kept.path());
        let started = Instant::now();
        project.run(arguments).ok();
        let (took, after) = (started.elapsed(), project.tree(folder));
        assert!(before != after);
        Self { project, arguments, folder, sign, kept, before, after, took }
    }

    /// The scene with the cache that the command leaves, so that it spends its time on writing.
    fn warmed(self) -> Self {
        shell(&self.project, r#"rm -rf "$1/cache"; cp -Rp cache "$1""#, self.kept.path());
        self.reset();
        let started = Instant::now();
        self.project.run(self.arguments).ok();
        Self { took: started.elapsed(), ..self }
    }

    fn reset(&self) {
        shell(&self.project, r#"rm -rf ./*; cp -Rp "$1"/* ."#, self.kept.path());
    }

    fn now(&self) -> Tree {
        self.project.tree(self.folder)
    }

    /// Signals the command at random moments, half of them while it writes, and calls `then`.
    fn signal(&self, signal: &str, then: impl Fn()) {
        let wanted = std::env::var("ICBM_RUN_KILLS").map_or(6, |count| count.parse().unwrap());
        let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let (mut landed, mut half_done, mut spread) = (0, 0, [self.took, self.took / 4]);
        while landed < wanted {
            self.reset();
            let mut command = self.project.command(self.arguments);
            // A shell that is ready sends the signal sooner than a new `kill` would.
            let mut sender = Command::new("sh")
                .args(["-c", r#"read pid && kill -s "$0" "$pid""#, signal])
                .stdin(Stdio::piped())
                .spawn()
                .unwrap();
            let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            let (started, writing) = (Instant::now(), landed % 2);
            while writing == 1 && !self.project.path(self.sign).exists() {
                if started.elapsed() > self.took * 2 {
                    break;
                }
                std::thread::sleep(Duration::from_micros(100));
            }
            std::thread::sleep(spread[writing].mul_f64(random.random()));
            let was_running = child.try_wait().unwrap().is_none();
            let mut line = sender.stdin.take().unwrap();
            if was_running {
                std::io::Write::write_all(&mut line, format!("{}\n", child.id()).as_bytes())
                    .unwrap();
            }
            drop(line);
            sender.wait().unwrap();
            let status = child.wait().unwrap();
            // A command that Ctrl+C meets in its last writes may still end well.
            if status.success() && !(was_running && signal == "INT") {
                spread[writing] = spread[writing].mul_f64(0.7);
                continue;
            }
            assert!(matches!(status.code(), None | Some(0 | 130)), "{status}");
            landed += 1;
            let is_whole = [&self.before, &self.after].contains(&&self.now());
            assert!(is_whole || signal == "KILL", "Ctrl+C left a mix of old and new");
            half_done += usize::from(!is_whole);
            then();
        }
        println!("{:?}: {landed} of SIG{signal}, {half_done} amid the files", self.arguments);
    }

    /// Runs a variant of the command that must fail on a file and change nothing, then the real one.
    fn obstruct(&self, mut command: Command, mend: impl Fn()) {
        let output = command.args(self.arguments).arg("--json").output().unwrap();
        let reply: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let mut findings = reply["diagnostics"].as_array().unwrap().iter();
        assert_eq!(output.status.code(), Some(1), "{reply:#}");
        assert!(findings.any(|error| error["code"] == "FILE_IO" && error["remedy"].is_string()));
        assert!(self.now() == self.before, "{reply:#}");
        mend();
        self.project.run(self.arguments).ok();
        assert!(self.now() == self.after);
    }

    /// The command with the usual environment, run by another program.
    fn run_by(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let (usual, mut command) = (self.project.command(&[]), Command::new(program));
        command.envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.current_dir(self.project.path(""));
        command
    }

    /// No file can grow beyond `blocks` of 512 bytes.
    fn fill_disk(&self, blocks: u32) {
        self.reset();
        let mut command = self.run_by("sh");
        let script = format!(r#"trap "" XFSZ; ulimit -f {blocks}; exec "$0" "$@""#);
        command.args(["-c", &script, env!("CARGO_BIN_EXE_icbm-run")]);
        self.obstruct(command, || {});
    }

    fn make_read_only(&self, folder: &str) {
        self.reset();
        let (folder, copy) = (self.project.path(folder), self.project.path("../icbm-run"));
        std::fs::create_dir_all(&folder).unwrap();
        // Nothing is read-only to root, and no other user may be able to reach the binary.
        let binary = env!("CARGO_BIN_EXE_icbm-run");
        let is_root = folder.metadata().unwrap().uid() == 0;
        let mut command = self.run_by(if is_root { copy.as_os_str() } else { binary.as_ref() });
        if is_root {
            shell(&self.project, r#"cp "$1" icbm-run"#, binary.as_ref());
            command.uid(65534).gid(65534);
        }
        shell(&self.project, r#"chmod -R a+rwX .; chmod -R a-w "$1""#, &folder);
        self.obstruct(command, || shell(&self.project, r#"chmod -R u+w "$1""#, &folder));
    }
}

/// A second build, in which outputs change, come and go, beside an edited one and a foreign one.
fn build() -> Scene {
    let project = Project::new();
    project.write(
        "r.lua",
        r#"local version = fs.read("version")
        for n = 1, 8 do
          local text = step("text" .. n, function() return (fs.read("version") .. n):rep(2000) end)
          step("files" .. n, { text, version }, function(bytes, v)
            for k = 1, 12 do out.write(("%s/%d/%d"):format(k < 4 and v or "both", n, k), bytes .. k) end
          end)
        end"#,
    );
    project.write("version", "old").run(&["r.lua", "--out", "out"]).ok();
    project.write("version", "new").write("out/both/8/9", "my edit").write("out/old/mine", "mine");
    Scene::new(project, &["r.lua", "--out", "out"], "out", "out/.icbm-run/.staging")
}

fn rewrite() -> Scene {
    let project = crate::hoi4::world::World::new().project();
    project.write(
        "request.json",
        r#"{ "operations": [
          { "id": "a", "kind": "create_state", "provinceIds": [71, 72], "displayName": "New" },
          { "id": "b", "kind": "renumber_map_entity", "entity": "province", "fromId": 73, "toId": 104 }
        ] }"#,
    );
    let arguments = &["rewrite", "mod", "request.json"];
    Scene::new(project, arguments, "mod", "mod/.icbm-run/rewrites/pending/journal.json")
}

/// The adoption of the city models, which has the most files.
fn adopt() -> Scene {
    const ADOPT: &[&str] = &["adopt", "build.lua", "--out", "out", "--documents", "../Documents"];
    let project = crate::handover::starter();
    let modder =
        Modder { project: &project, recipe: "build.lua", arguments: &[], map: "MAPS/MyMap.txt" };
    loop {
        modder.run(&[]).ok();
        if modder.play() == ["modelspath"] {
            break;
        }
        project.run(ADOPT).ok();
    }
    shell(&project, "rm -r cache project/adopted", "".as_ref());
    Scene::new(project, ADOPT, "adopted", "adopted")
}

#[test]
fn a_killed_build_loses_nothing_and_the_next_equals_a_clean_one() {
    let scene = build();
    let project = &scene.project;
    project.run(&["r.lua", "--out", "clean", "--no-cache"]).ok();
    assert!(project.write("clean/old/mine", "mine").tree("clean") == scene.after);
    for signal in ["KILL", "INT"] {
        scene.signal(signal, || {
            project.run(scene.arguments).ok();
            assert!(scene.now() == scene.after);
            let saved = walkdir::WalkDir::new(project.path("out/.icbm-run")).into_iter().flatten();
            let mut saved = saved.filter_map(|item| std::fs::read(item.path()).ok());
            assert!(saved.any(|bytes| bytes == b"my edit"));
        });
    }
}

#[test]
fn a_killed_rewrite_is_whole_or_not_at_all_and_can_be_undone() {
    let scene = rewrite();
    for signal in ["KILL", "INT"] {
        scene.signal(signal, || {
            scene.project.run(&["check", "mod"]).ok();
            if scene.now() == scene.before {
                scene.project.run(scene.arguments).ok();
            }
            assert!(scene.now() == scene.after);
            scene.project.run(&["undo", "mod"]).ok();
            assert!(scene.now() == scene.before);
        });
    }
}

#[test]
fn a_killed_build_of_a_locked_world_is_finished_by_the_next() {
    const BUILD: &[&str] = &["build.lua", "--out", "out"];
    let project = crate::lock::ids::with_new_land();
    let scene = Scene::new(project, BUILD, "world-lock", "out/.icbm-run/.staging").warmed();
    let built = scene.project.tree("out");
    for signal in ["KILL", "INT"] {
        scene.signal(signal, || {
            let (now, versions) = (scene.now(), [&scene.before, &scene.after]);
            for path in scene.after.keys() {
                assert!(versions.iter().any(|version| version[path] == now[path]), "{path}");
            }
            scene.project.run(BUILD).ok();
            assert!(scene.now() == scene.after && scene.project.tree("out") == built);
        });
    }
}

#[test]
fn a_killed_renumbering_never_moves_an_id_twice_or_lets_an_old_one_through() {
    const RENUMBER: &[&str] = &["renumber", "build.lua", "--set", "games=hoi4"];
    const GUARD: &[&str] = &["build.lua", "--out", "out", "--set", "games=hoi4", "hoi4.ids.guard"];
    let project = crate::lock::ids::in_need_of_renumbering();
    let sign = ".icbm-run/rewrites/pending/journal.json";
    let scene = Scene::new(project, RENUMBER, "hoi4", sign).warmed();
    let (project, locks) = (&scene.project, scene.project.tree("world-lock"));
    for signal in ["KILL", "INT"] {
        scene.signal(signal, || {
            if project.run(GUARD).code != 0 {
                project.run(RENUMBER).ok();
            }
            assert!(scene.now() == scene.after && project.tree("world-lock") == locks);
            project.run(&["undo", "."]).ok();
            assert!(scene.now() == scene.before);
        });
    }
}

/// The user cannot tell whether a killed merge was complete, and so runs it again.
fn kill_merge(project: Project) {
    const MERGE: &[&str] = &["merge", "base", "ours", "theirs"];
    let scene = Scene::new(project, MERGE, "ours", "ours/.icbm-run/rewrites/pending/journal.json");
    for signal in ["KILL", "INT"] {
        scene.signal(signal, || {
            scene.project.run(MERGE).ok();
            assert!(scene.now() == scene.after);
            scene.project.run(&["undo", "ours"]).ok();
            assert!(scene.now() == scene.before);
        });
    }
}

#[test]
fn a_killed_merge_of_mods_is_finished_by_the_next_and_can_be_undone() {
    kill_merge(crate::teams::with_contested_ids());
}

#[test]
fn a_killed_merge_of_locked_worlds_is_finished_by_the_next_and_can_be_undone() {
    let project = crate::teams::locks::with_two_islands();
    shell(&project, "rm -r cache project/out-*", "".as_ref());
    kill_merge(project);
}

#[test]
fn a_killed_adoption_is_finished_by_the_next() {
    let scene = adopt();
    let finish = || {
        scene.project.run(scene.arguments).ok();
        assert!(scene.now() == scene.after);
        assert!(scene.project.tree("../Documents").is_empty());
    };
    for signal in ["KILL", "INT"] {
        scene.signal(signal, finish);
    }
    // Killed while it removed the game's copies: those that are left are not the whole product.
    scene.reset();
    let (path, bytes) = scene.project.tree("../Documents").pop_first().unwrap();
    finish();
    scene.project.write(&format!("../Documents/{path}"), bytes);
    finish();
}

#[test]
fn a_full_disk_or_a_read_only_folder_changes_nothing() {
    let (build, rewrite, adopt) = (build(), rewrite(), adopt());
    for blocks in [0, 1, 2] {
        build.fill_disk(blocks * 7);
        rewrite.fill_disk(blocks);
    }
    adopt.fill_disk(0);
    for folder in ["out", "out/both/5", "../cache"] {
        build.make_read_only(folder);
    }
    for folder in ["mod", "mod/map", "mod/history/states"] {
        rewrite.make_read_only(folder);
    }
    adopt.make_read_only("adopted");
}
