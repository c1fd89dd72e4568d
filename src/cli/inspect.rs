//! `icbm-run inspect`: look things up in a map, and see it.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::check::{describe, labels, verdict};
use super::reply::Reply;
use super::target::{CheckFlags, IgnoreFlags, Target};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{io_error, parse_json, read_file, write_atomic};
use crate::parallel;
use crate::view::navigator::Inspection;

const DEFAULT_OUT: &str = "build/inspect";

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    target: Target,

    /// A JSON file that says what to inspect. The other flags add to it
    #[arg(long, value_name = "FILE")]
    request: Option<PathBuf>,

    /// The folder for the catalog, the picture and the web page [default: build/inspect]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    ignore_flags: IgnoreFlags,

    #[command(flatten)]
    check: CheckFlags,

    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Hearts of Iron IV and Europa Universalis IV")]
struct Flags {
    /// Search for a name, a localisation key or an ID
    #[arg(long, value_name = "TEXT")]
    query: Option<String>,

    /// Look up a pixel, counted from the top left
    #[arg(long, value_name = "X,Y", value_parser = numbers::<i64, 2>)]
    pixel: Vec<[i64; 2]>,

    /// Look up map coordinates, counted from the bottom left
    #[arg(long, value_name = "X,Z", value_parser = numbers::<f64, 2>)]
    at: Vec<[f64; 2]>,

    /// Show the details of these provinces
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    province: Vec<u32>,

    /// Show the details of these states
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    state: Vec<u32>,

    /// Show the details of these strategic regions
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    region: Vec<u32>,

    /// Only search and look up. Do not check the map or write any file
    #[arg(long)]
    lookup_only: bool,

    /// Do not write the picture and the web page
    #[arg(long)]
    no_overview: bool,

    /// Leave the names out of the picture
    #[arg(long)]
    no_names: bool,

    /// Also check the IDs of states, provinces and regions in the mod's scripts
    #[arg(long)]
    references: bool,

    /// Draw this layer instead of checking the map. Both games have province, terrain, continent, owner, controller, cores, claims, height, rivers and painted-terrain. HOI4 also has state, strategic-region and coast. EU4 also has area, region, superregion, climate, trade, culture, religion, goods and development
    #[arg(long)]
    layer: Option<String>,

    /// Draw these over the picture. HOI4 has coastlines, ports, victory-points, resources, state-buildings, province-buildings, supply-nodes, railways, adjacencies, building-positions, unit-positions and weather-positions. EU4 has adjacencies, cities, ports, units and trade
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    overlay: Vec<String>,

    /// Show the map at this date, such as 1939.9.1 [default: the start date]
    #[arg(long, value_name = "Y.M.D", allow_hyphen_values = true)]
    date: Option<String>,

    /// Enlarge the picture 1 to 16 times
    #[arg(long, value_name = "N")]
    scale: Option<u32>,

    /// Draw only this rectangle
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_parser = numbers::<u32, 4>)]
    tile: Option<[u32; 4]>,

    /// Draw only the chosen provinces, states and regions, with a margin of this many pixels
    #[arg(long, value_name = "PADDING")]
    area: Option<u32>,

    /// With --area in EU4: choose these areas, regions, superregions or continents
    #[arg(long, value_name = "KEYS", value_delimiter = ',', requires = "area")]
    group: Vec<String>,
}

fn numbers<T: std::str::FromStr, const N: usize>(text: &str) -> Result<[T; N], String> {
    let numbers: Option<Vec<T>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| format!("write {N} numbers with commas between"))
}

impl Flags {
    /// Adds the flags' values to a request. The game then validates the whole request.
    fn add_to(&self, request: &mut Map<String, Value>) {
        let pixels = self.pixel.iter().map(|[x, y]| json!({ "kind": "pixel", "x": x, "y": y }));
        let points = self.at.iter().map(|[x, z]| json!({ "kind": "map", "x": x, "z": z }));
        let mut chosen = json!({
            "provinceIds": self.province, "stateIds": self.state, "regionIds": self.region, "groups": self.group,
        });
        if let Some(padding) = self.area {
            let mut area = Map::from_iter([("padding".to_owned(), json!(padding))]);
            merge(&mut area, chosen);
            chosen = json!({ "area": area });
        }
        merge(request, chosen);
        let tile = self.tile.map(
            |[x, y, width, height]| json!({ "x": x, "y": y, "width": width, "height": height }),
        );
        merge(
            request,
            json!({
                "query": self.query,
                "coordinates": pixels.chain(points).collect::<Vec<_>>(),
                "lookupOnly": self.lookup_only.then_some(true),
                "references": self.references.then_some(true),
                "includeOverview": self.no_overview.then_some(false),
                "includeNames": self.no_names.then_some(false),
                "layer": self.layer,
                "overlays": self.overlay,
                "date": self.date,
                "scale": self.scale,
                "tile": tile,
            }),
        );
    }
}

/// Merges fields into a request. Lists are appended, other values replace the old ones, and empty
/// values are skipped.
fn merge(request: &mut Map<String, Value>, more: Value) {
    for (name, value) in more.as_object().into_iter().flatten() {
        match (request.get_mut(name), value) {
            (_, Value::Null) => {}
            (_, Value::Array(items)) if items.is_empty() => {}
            (Some(Value::Array(list)), Value::Array(items)) => list.extend(items.iter().cloned()),
            _ => _ = request.insert(name.clone(), value.clone()),
        }
    }
}

fn read_request(path: &Path) -> Result<Map<String, Value>> {
    let name = path.display().to_string();
    let bytes = read_file(path, &name);
    let request =
        bytes.and_then(|bytes| match parse_json(&bytes)? {
            Value::Object(fields) => Ok(fields),
            _ => Err(Diagnostic::error("USAGE_REQUEST", "a request is one object")
                .remedy("put it in `{ }`")),
        });
    request.map_err(|error| Diagnostic { code: "USAGE_REQUEST".into(), ..error }.in_file(name))
}

/// The navigator of a mod, with its findings.
pub(super) fn navigator(target: &Target) -> Result<Vec<u8>> {
    let opened = target.open()?;
    let policy = IgnoreFlags::default().policy(&opened.top, true)?;
    let Inspection { files, findings, .. } =
        opened.inspect(&CheckFlags::default(), Map::new(), &policy)?.0;
    let page = files.into_iter().find(|file| file.0.ends_with(".html"));
    page.map(|page| page.1).ok_or_else(|| {
        let cause = findings.into_iter().rev().min_by_key(|finding| finding.severity);
        cause.unwrap_or_else(|| Diagnostic::error("SERVE_PAGE", "this mod has no map to draw"))
    })
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    let opened = arguments.target.open()?;
    let house = match arguments.check.no_rules {
        true => Default::default(),
        false => super::house_rules::declared(&opened.root),
    };
    let policy = arguments.ignore_flags.policy_with(&opened.top, &house, true)?;
    let mut request =
        arguments.request.as_deref().map(read_request).transpose()?.unwrap_or_default();
    arguments.flags.add_to(&mut request);
    let lookup_only = request.get("lookupOnly") == Some(&Value::Bool(true));
    let (mut inspection, silenced) = opened.inspect(&arguments.check, request, &policy)?;
    inspection.findings.extend(opened.notes.into_iter().filter(|note| !policy.silences(note)));
    let answer = Value::Object(inspection.answer);
    let mut text = lookups(&answer);
    if lookup_only {
        inspection.files.retain(|_| arguments.out.is_some());
    } else {
        text += &describe(&answer["counts"], &arguments.target, &opened.bases);
        text.extend(silenced.map(|silenced| verdict(&inspection.findings, silenced, &opened.root)));
    }
    let out = arguments.out.as_deref().unwrap_or(Path::new(DEFAULT_OUT));
    let write = |(name, bytes): &(&str, Vec<u8>)| {
        let path = out.join(name);
        let (written, hash) = parallel::join(|| write_atomic(&path, bytes), || blake3::hash(bytes));
        written.map_err(|error| io_error("write", path.display().to_string(), &error))?;
        Ok(json!({ "path": name, "bytes": bytes.len(), "blake3": hash.to_hex().as_str() }))
    };
    let artifacts = inspection.files.iter().map(write).collect::<Result<Vec<_>>>()?;
    text.extend(
        inspection.files.iter().map(|file| format!("Wrote {}\n", out.join(file.0).display())),
    );
    let outputs: Vec<_> = inspection.files.iter().map(|file| file.0).collect();
    let reply =
        Reply::new(inspection.findings).with("game", opened.game.title().key).with_all(answer);
    let reply = reply.with("bases", labels(&opened.bases)).with("silenced", silenced.unwrap_or(0));
    Ok(reply
        .with("outputs", outputs)
        .with("artifacts", artifacts)
        .saying(text)
        .quoting_from(opened.root))
}

/// The answers to a request's questions, for people.
fn lookups(answer: &Value) -> String {
    let list = |name: &str| answer[name].as_array().into_iter().flatten();
    let plain = |value: &Value| match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let mut lines = Vec::new();
    for found in list("matches") {
        let [kind, id, name, path, line] =
            ["kind", "id", "name", "path", "line"].map(|field| plain(&found[field]));
        lines.push(format!("{kind:<16} {id:>6}  {name:<32} {path}:{line}"));
    }
    lines.extend(answer["matchCount"].as_u64().map(|count| format!("Matches: {count}")));
    for hit in list("coordinates") {
        let fields = hit.as_object().into_iter().flatten().filter(|field| !field.1.is_object());
        let found =
            fields.map(|(name, value)| format!("{} {}", name.trim_end_matches("Id"), plain(value)));
        let found = found.collect::<Vec<_>>().join(", ");
        lines.push(match (&hit["pixel"], &hit["map"]) {
            (Value::Null, _) => format!("{} is off the map", hit["coordinate"]),
            (pixel, map) => format!(
                "Pixel {},{} (map x {}, z {}): {found}",
                pixel["x"], pixel["y"], map["x"], map["z"]
            ),
        });
    }
    for record in ["provinces", "states", "regions", "allocations"].into_iter().flat_map(list) {
        for (field, value) in record.as_object().into_iter().flatten() {
            let is_long = value.as_array().filter(|_| plain(value).len() > 400);
            let text = is_long.map_or_else(
                || plain(value),
                |items| format!("{} entries; --json gives them", items.len()),
            );
            lines.extend(
                (!["-", "[]", "{}"].contains(&text.as_str()))
                    .then(|| format!("{field:<18} {text}")),
            );
        }
        lines.push(String::new());
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
