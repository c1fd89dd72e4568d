//! The user's own settings, which no recipe can change.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::Cache;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Text, io_error};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Settings {
    /// Folders that every recipe may read, by name.
    pub roots: BTreeMap<String, PathBuf>,
    cache: Option<PathBuf>,
    cache_limit: Option<String>,
}

/// Reads `500M`, `2 GiB` or a number of bytes. Every unit is a power of 1024.
pub(super) fn parse_size(text: &str) -> Result<u64, String> {
    let upper = text.trim().to_uppercase();
    let number = upper.trim_end_matches(char::is_alphabetic);
    let unit = upper[number.len()..].trim_end_matches('B').trim_end_matches('I');
    let power = ["", "K", "M", "G", "T"].iter().position(|known| *known == unit);
    let size = power.zip(number.trim().parse::<f64>().ok().filter(|number| *number >= 0.0));
    size.map(|(power, number)| (number * (1_u64 << (10 * power)) as f64) as u64)
        .ok_or_else(|| format!("`{text}` is not a size such as 500M or 10G"))
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

impl Settings {
    pub fn load() -> Result<Self> {
        let standard = || Some(dirs::config_dir()?.join("icbm-run").join("settings.json"));
        let Some(place) = variable("ICBM_RUN_SETTINGS").or_else(standard) else {
            return Ok(Self::default());
        };
        let name = place.display().to_string();
        let text = match std::fs::read(&place) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            bytes => {
                Text::decode(bytes.map_err(|error| io_error("read the settings", &name, &error))?)
                    .map_err(|error| error.in_file(&name))?
            }
        };
        let mut settings: Self = serde_json::from_str(&text.content).map_err(|error| {
            Diagnostic::error("USAGE_SETTINGS", format!("the settings cannot be read: {error}"))
                .in_file(&name)
                .at_line(error.line() as u32)
                .remedy("correct the file; write its paths with `/`")
        })?;
        for folder in settings.roots.values_mut().chain(&mut settings.cache) {
            *folder = place.with_file_name("").join(&folder);
        }
        Ok(settings)
    }

    /// The cache in `folder`, or else the user's usual one.
    pub fn cache(&self, folder: Option<&Path>) -> Result<Cache> {
        let usage = |message| Diagnostic::error("USAGE_SETTINGS", message);
        let folder = folder
            .map(Path::to_owned)
            .or_else(|| variable("ICBM_RUN_CACHE"))
            .or_else(|| self.cache.clone());
        let folder = folder.or_else(|| Some(dirs::cache_dir()?.join("icbm-run")));
        let folder = folder.ok_or_else(|| {
            usage("this user has no cache folder".to_owned()).remedy("name one with --cache")
        })?;
        let limit = self.cache_limit.as_deref().map_or(Ok(Cache::DEFAULT_LIMIT), parse_size);
        Ok(Cache::new(folder).with_limit(
            limit.map_err(|cause| usage(cause).remedy("correct `cache_limit` in your settings"))?,
        ))
    }
}
