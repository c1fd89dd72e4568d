//! The small files that lie beside a mod's files, a GeoTIFF or a shapefile.

use crate::diagnostic::Diagnostic;
use crate::files::{Memory, Policy, Source};
use crate::games::paradox::codes::RULES;
use crate::raster::{Heights, Sidecars};

#[path = "../../src/games/paradox/merge/record.rs"]
mod record;

use record::{Fingerprint, Record, Turn};

/// A record that has taken an update reads back, and then knows that update.
fn updates(files: &Memory) {
    let Ok(mut record) = Record::read(files) else { return };
    let [old, new] = [b"old", b"new"]
        .map(|bytes| Fingerprint::of(&Memory::from_iter([("map/a.txt", &bytes[..])])).unwrap());
    if record.add(["A", ""], [&old, &new]).is_err() {
        return;
    }
    let change = record.into_change();
    let saved = Memory::from_iter([(change.path.as_str(), &change.after.as_ref().unwrap()[..])]);
    let turn = Record::read(&saved).unwrap().add(["", ""], [&old, &new]);
    assert!(matches!(turn, Ok(Turn::Repeated)), "the update would be merged twice");
}

/// A baseline of either format only removes findings.
fn baseline(files: &Memory) {
    let Ok(policy) = Policy::of_mod(files, RULES, true) else { return };
    let finding = |id: u32| {
        let error = Diagnostic::error("MAP_SCRIPT_SYNTAX", format!("state {id} is wrong"));
        error.in_file("map/a.txt").at_line(id).about("state", id)
    };
    let all = [1, 2, 2].map(finding);
    let mut findings = all.to_vec();
    assert_eq!(policy.apply(&mut findings) + findings.len(), all.len());
    assert!(findings.iter().all(|finding| all.contains(finding)));
}

fn geotiff(files: &Memory) {
    let Ok(bytes) = files.require("a.tif") else { return };
    let Ok(sidecars) = Sidecars::read(files, "a.tif") else { return };
    _ = Heights::decode(&bytes, &Default::default(), &sidecars);
}

/// Some files: a record of updates, a baseline, `a.tif` or `a.shp`, with those that go with them.
pub fn sidecars(bytes: &[u8]) {
    let files = crate::unbundle(bytes);
    updates(&files);
    baseline(&files);
    geotiff(&files);
    if bytes.starts_with(b"\n") {
        crate::shapes(bytes);
    }
}
