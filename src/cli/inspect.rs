//! `icbm-run inspect`: look things up in a map, and see it.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::check::{describe, labels, verdict};
use super::reply::Reply;
use super::target::{Game, Quiet, Target};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{io_error, parse_json, write_atomic};
use crate::games::hoi4::inspect::{Area, Coordinate, Layer, Overlay, Request, Tile};
use crate::games::{eu4, hoi4};

const DEFAULT_OUT: &str = "build/inspect";

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    target: Target,

    /// A JSON request; the flags below add to it
    #[arg(long, value_name = "FILE")]
    request: Option<PathBuf>,

    /// Where the catalog, the picture and the navigator go [default: build/inspect]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    quiet: Quiet,

    #[command(flatten)]
    flags: Flags,

    #[command(flatten)]
    icbm: super::icbm::Flags,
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

    /// Give the records of these provinces
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    province: Vec<u32>,

    /// Give the records of these states
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    state: Vec<u32>,

    /// Give the records of these strategic regions
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    region: Vec<u32>,

    /// Only look up: no check, catalog or picture
    #[arg(long)]
    lookup_only: bool,

    /// Leave out the picture and the navigator
    #[arg(long)]
    no_overview: bool,

    /// Also check the states, provinces and regions that scripts name
    #[arg(long)]
    references: bool,

    /// Draw this layer instead of checking: province, state, strategic-region, terrain, continent, owner, controller, cores, claims or coast; in EU4 province, area, region, superregion, continent, terrain, climate, height or rivers
    #[arg(long)]
    layer: Option<String>,

    /// Draw these over it: coastlines, ports, victory-points, resources, state-buildings, province-buildings, supply-nodes, railways, adjacencies, building-positions, unit-positions, weather-positions
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = word::<Overlay>)]
    overlay: Vec<Overlay>,

    /// Enlarge the picture 1 to 16 times
    #[arg(long, value_name = "N")]
    scale: Option<u32>,

    /// Draw only this rectangle
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_parser = numbers::<u32, 4>)]
    tile: Option<[u32; 4]>,

    /// Draw only the chosen provinces, states and regions, with this many pixels round them
    #[arg(long, value_name = "PADDING")]
    area: Option<u32>,
}

fn numbers<T: std::str::FromStr, const N: usize>(text: &str) -> Result<[T; N], String> {
    let numbers: Option<Vec<T>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| format!("write {N} numbers with commas between"))
}

fn word<T: DeserializeOwned>(text: &str) -> Result<T, serde_json::Error> {
    serde_json::from_value(json!(text))
}

impl Flags {
    fn for_eu4(&self, file: Option<&Path>) -> Result<eu4::inspect::Request> {
        let others = [
            ("state", self.state.len()),
            ("region", self.region.len()),
            ("overlay", self.overlay.len()),
            ("area", self.area.iter().len()),
        ];
        if let Some((flag, _)) = others.into_iter().find(|flag| flag.1 > 0) {
            return Err(Diagnostic::error(
                "USAGE_REQUEST",
                format!("--{flag} is for Hearts of Iron IV"),
            )
            .remedy("use --query to find an area or a region, and --tile to draw a part"));
        }
        let mut request: eu4::inspect::Request = read_request(file, "docs/eu4-check.md")?;
        request.province_ids.extend(&self.province);
        request.pixels.extend(&self.pixel);
        request.points.extend(&self.at);
        Ok(eu4::inspect::Request {
            query: self.query.clone().or(request.query),
            lookup_only: self.lookup_only || request.lookup_only,
            references: self.references || request.references,
            include_overview: self.no_overview.then_some(false).or(request.include_overview),
            layer: self.layer.clone().or(request.layer),
            tile: self.tile.or(request.tile),
            scale: self.scale.or(request.scale),
            ..request
        })
    }

    fn for_hoi4(&self, file: Option<&Path>) -> Result<Request> {
        let mut request: Request = read_request(file, "docs/hoi4-inspect.md")?;
        request.query = self.query.clone().or(request.query.take());
        request.coordinates.extend(self.pixel.iter().map(|&[x, y]| Coordinate::Pixel { x, y }));
        request.coordinates.extend(self.at.iter().map(|&[x, z]| Coordinate::Map { x, z }));
        if let Some(padding) = self.area {
            let (province_ids, state_ids, region_ids) =
                (self.province.clone(), self.state.clone(), self.region.clone());
            request.area = Some(Area { province_ids, state_ids, region_ids, padding });
        } else {
            request.province_ids.extend(&self.province);
            request.state_ids.extend(&self.state);
            request.region_ids.extend(&self.region);
        }
        request.lookup_only |= self.lookup_only;
        request.references |= self.references;
        request.include_overview = self.no_overview.then_some(false).or(request.include_overview);
        let layer = self.layer.as_deref().map(word::<Layer>).transpose();
        let layer = layer.map_err(|error| {
            Diagnostic::error("USAGE", format!("--layer: {error}"))
                .remedy("see `icbm-run inspect --help`")
        })?;
        request.layer = layer.or(request.layer);
        self.overlay
            .iter()
            .for_each(|&overlay| request.overlays.get_or_insert_default().push(overlay));
        request.scale = self.scale.or(request.scale);
        request.tile =
            self.tile.map(|[x, y, width, height]| Tile { x, y, width, height }).or(request.tile);
        request.validate().map(|()| request)
    }
}

fn read_request<T: DeserializeOwned + Default>(path: Option<&Path>, manual: &str) -> Result<T> {
    let Some(path) = path else { return Ok(T::default()) };
    let name = path.display().to_string();
    let bytes = std::fs::read(path).map_err(|error| io_error("read the request", &name, &error));
    let read = |bytes: Vec<u8>| {
        let refuse = |message: &str| {
            Diagnostic::error("USAGE_REQUEST", message).remedy(format!("{manual} lists the fields"))
        };
        let request = parse_json::<Value>(&bytes)?;
        if !request.is_object() {
            return Err(refuse("a request is one object, in `{ }`"));
        }
        serde_path_to_error::deserialize(request).map_err(|error| {
            let message = error.to_string();
            // For an unknown word, serde quotes that and then every word that it knows.
            match message.split_once(", expected one of ") {
                Some((cause, known)) => refuse(cause).suggest(
                    cause.rsplit('`').nth(1).unwrap_or_default(),
                    known.split('`').skip(1).step_by(2),
                ),
                None => refuse(&message),
            }
        })
    };
    bytes
        .and_then(read)
        .map_err(|error| Diagnostic { code: "USAGE_REQUEST".into(), ..error }.in_file(name))
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    let opened = arguments.target.open()?;
    let (policy, mut silenced) = (arguments.quiet.policy(&opened.top, true)?, 0);
    let sift = |findings: &mut Vec<Diagnostic>| silenced = policy.apply(findings);
    let (file, flags) = (arguments.request.as_deref(), &arguments.flags);
    let (mut inspection, lookup_only, is_view) = match opened.game {
        Game::Icbm if flags.for_hoi4(file)? != Request::default() => {
            return Err(Diagnostic::error("USAGE_REQUEST", "an ICBM map takes no request")
                .remedy("leave it out, and search in the navigator"));
        }
        Game::Icbm => (super::icbm::inspect(&opened, &arguments.icbm, sift)?, false, false),
        Game::Eu4 => {
            let (request, layers) = (flags.for_eu4(file)?, opened.layers()?);
            let inspection =
                eu4::inspect::inspect(&eu4::Map::load(&layers)?, &layers, &request, sift)?;
            (inspection, request.lookup_only, request.is_view())
        }
        Game::Hoi4 => {
            let (request, layers) = (flags.for_hoi4(file)?, opened.layers()?);
            let inspection =
                hoi4::inspect::inspect(&hoi4::Map::load(&layers)?, &layers, &request, sift)?;
            (inspection, request.lookup_only, request.is_view())
        }
    };
    inspection.findings.extend(opened.notes);
    let answer = Value::Object(inspection.answer);
    let mut text = lookups(&answer);
    if lookup_only {
        inspection.files.retain(|_| arguments.out.is_some());
    } else {
        text += &describe(&answer["counts"], &arguments.target, &opened.bases);
        text.extend((!is_view).then(|| verdict(&inspection.findings, silenced)));
    }
    let (out, mut artifacts) =
        (arguments.out.as_deref().unwrap_or(Path::new(DEFAULT_OUT)), Vec::new());
    for (name, bytes) in &inspection.files {
        let path = out.join(name);
        write_atomic(&path, bytes)
            .map_err(|error| io_error("write", path.display().to_string(), &error))?;
        artifacts.push(json!({ "path": name, "bytes": bytes.len(), "blake3": blake3::hash(bytes).to_hex().as_str() }));
        text += &format!("Wrote {}\n", path.display());
    }
    let outputs: Vec<_> = inspection.files.iter().map(|file| file.0).collect();
    let reply = Reply::new(inspection.findings).with("game", opened.game).with_all(answer);
    let reply = reply.with("bases", labels(&opened.bases)).with("silenced", silenced);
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
        let [province, state, region] =
            ["provinceId", "stateId", "regionId"].map(|field| plain(&hit[field]));
        lines.push(match (&hit["pixel"], &hit["map"]) {
            (Value::Null, _) => format!("{} is off the map", hit["coordinate"]),
            (pixel, map) => format!(
                "Pixel {},{} (map x {}, z {}): province {province}, state {state}, region {region}",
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
