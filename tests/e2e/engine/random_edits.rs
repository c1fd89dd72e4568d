//! The cache's one law: after any edits, an incremental build gives the bytes of a clean one.

use icbm_run::{Cache, Host, Report};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::Project;

/// `$n` is a knob, which an edit turns to 0, 1 or 2. Few values make old states come back.
const FILES: [(&str, &str); 3] = [
    (
        "r.lua",
        r#"--[[ $comment ]]
local lib, mask = require "lib.shared", require "mask"
local factor, limits = $0, { low = $1 }
limits.self = limits
local function helper(n) return n * factor + $2 end
GLOBAL = $3 > 0 and { value = $3 } or nil
ALIAS = $4 == 0 and GLOBAL or { value = $3 }
function global_helper() return ({ "a", "b", "c" })[$5 + 1] end
local title = option("title", "t") .. (fs.exists("SRC/top.txt") and fs.read("SRC/top.txt") or "")

local source = step("source", function() return fs.exists("SRC/a.txt") and #fs.read("SRC/a.txt") or -1 end)
local listing = step("listing", function()
  for _, path in ipairs(fs.glob("SRC/**/*.txt")) do out.write("copies/" .. path, fs.read(path)) end
end)
local number = step("number", { source, { offset = $6 } }, function(n, settings)
  return { value = helper(n) + limits.self.low + settings.offset, picture = mask.new(8 + $6, 4) }
end)
step("globals", function()
  out.write("globals.txt", tostring(GLOBAL and _G["GLO" .. "BAL"].value) .. tostring(GLOBAL == ALIAS) .. global_helper())
end)
step("modules", { number }, function(n)
  local found, late = pcall(require, "late")
  out.write("modules/" .. $7 .. ".txt", lib.scale(n.value) .. tostring(found) .. late .. n.picture.width)
  print(n.value)
end)
if $8 > 0 then
  step("report", { number, listing }, function(n)
    local copies = fs.glob("@out/copies/**")
    out.write($8 == 1 and "report" or "report/text", title .. n.value .. (copies[1] and fs.read(copies[1]) or "") .. math.random(99))
    if n.value % 2 == 0 then log.warning("even") end
  end)
end
step("fragile", function() assert($9 + $0 < 4, "too much") end)
"#,
    ),
    (
        "lib/shared.lua",
        "--[[ $comment ]]\nlocal inner = require 'lib.inner'\nreturn { scale = function(n) return n * inner + $a end }",
    ),
    ("lib/inner.lua", "return $b"),
];
const KNOBS: &[u8] = b"0123456789ab";
/// The files that come and go.
const SOURCES: [&str; 5] = ["SRC/a.txt", "SRC/b.txt", "SRC/deep/c.txt", "SRC/top.txt", "late.lua"];

#[derive(Clone, Debug)]
enum Edit {
    Turn(usize, u8),
    Source(usize, Option<u8>),
    Option(u8),
    Comment,
    DeleteOutput(prop::sample::Index),
    BuildOnly(&'static str),
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        6 => (0..KNOBS.len(), 0..3_u8).prop_map(|(knob, value)| Edit::Turn(knob, value)),
        4 => (0..SOURCES.len(), prop::option::weighted(0.7, 0..12_u8)).prop_map(|(file, value)| Edit::Source(file, value)),
        1 => (0..3_u8).prop_map(Edit::Option),
        1 => Just(Edit::Comment),
        1 => any::<prop::sample::Index>().prop_map(Edit::DeleteOutput),
        1 => prop::sample::select(vec!["listing", "modules"]).prop_map(Edit::BuildOnly),
    ]
}

fn told(report: &Report) -> impl PartialEq + std::fmt::Debug {
    (
        report.ok,
        &report.diagnostics,
        &report.outputs,
        report.steps.iter().map(|step| &step.log).collect::<Vec<_>>(),
    )
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(2), failure_persistence: None, max_shrink_iters: 200, ..Config::default() })]

    #[test]
    fn an_incremental_build_equals_a_clean_one(edits in prop::collection::vec(edit(), 30..40)) {
        let project = Project::new();
        let (mut knobs, mut title, mut comments) = ([1; KNOBS.len()], 0, 0);
        for (round, edit) in edits.into_iter().enumerate() {
            let host = |out: &str, title: u8| Host::new(project.path("r.lua"), project.path(out)).set("title", title.to_string());
            let cached = |title| host("../out", title).cache(Cache::new(project.path("../cache"))).jobs((1 + round % 4).try_into().unwrap());
            match edit {
                Edit::Turn(knob, value) => knobs[knob] = value,
                Edit::Source(file, Some(value)) => _ = project.write(SOURCES[file], format!("return {value}")),
                Edit::Source(file, None) => _ = std::fs::remove_file(project.path(SOURCES[file])),
                Edit::Option(value) => title = value,
                Edit::Comment => comments += 1,
                Edit::DeleteOutput(pick) => {
                    let outputs = Vec::from_iter(project.tree("../out").into_keys());
                    if !outputs.is_empty() {
                        std::fs::remove_file(project.path("../out").join(pick.get(&outputs))).unwrap();
                    }
                }
                Edit::BuildOnly(step) => _ = cached(9).step(step).build(),
            }
            for (path, template) in FILES {
                let text = template.replace("$comment", &"\n".repeat(comments));
                project.write(path, KNOBS.iter().zip(knobs).fold(text, |text, (&knob, value)| text.replace(&format!("${}", knob as char), &value.to_string())));
            }

            let (before, clean_folder) = (project.tree("../out"), format!("../clean{round}"));
            let (incremental, clean) = (cached(title).build(), host(&clean_folder, title).build());
            prop_assert_eq!(clean.ok, knobs[9] + knobs[0] < 4, "{:?}", clean.diagnostics);
            prop_assert_eq!(told(&incremental), told(&clean));
            let idle = cached(title).build();
            prop_assert_eq!(told(&idle), told(&clean));
            prop_assert_eq!(project.tree("../out"), if clean.ok { project.tree(&clean_folder) } else { before });
        }
    }
}
