//! `icbm-run.toml`: which libraries a folder's recipes use, and whether the folder is one itself.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::diagnostic::{Diagnostic, Result};
use crate::files::{LineIndex, Text, path};

pub(crate) const MANIFEST: &str = "icbm-run.toml";

/// The most lines that `remove` takes out of a manifest for one library.
const MOST_ENTRY_LINES: usize = 40;

/// Which commit of a repository a manifest asks for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Revision {
    /// A tag, a branch or a commit.
    Named(String),
    /// The newest tag in a range of versions, which is written as in Cargo.
    Range(String),
}

/// A library in a git repository.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Git {
    /// A URL, or the path of a repository on this machine.
    pub url: String,
    pub rev: Revision,
    /// The library's folder in the repository; empty for the top.
    pub folder: String,
}

/// Where a library comes from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    Folder { path: String, is_pinned: bool },
    Git(Git),
}

/// One library that a manifest names.
pub(super) struct Dependency {
    pub name: String,
    pub origin: Origin,
    pub line: u32,
    /// The span of its revision or range in the manifest's text.
    rev: Option<Range<usize>>,
}

#[derive(Default)]
pub(super) struct Manifest {
    /// The text as the user wrote it, so that an edit keeps comments, line endings and encoding.
    pub text: Text,
    pub is_library: bool,
    pub about: About,
    pub libraries: Vec<Dependency>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ManifestFile {
    library: Option<About>,
    #[serde(default)]
    libraries: BTreeMap<Spanned<String>, StoredLibrary>,
}

/// What a library says about itself.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct About {
    pub name: Option<String>,
    version: Option<Spanned<String>>,
    pub description: Option<String>,
}

impl About {
    pub fn version(&self) -> Option<&str> {
        self.version.as_ref().map(|version| version.get_ref().as_str())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as `{ path = \"../folder\" }`")]
struct StoredLibrary {
    path: Option<String>,
    pin: Option<bool>,
    git: Option<String>,
    rev: Option<Spanned<String>>,
    version: Option<Spanned<String>>,
    folder: Option<String>,
}

fn invalid(message: impl Into<String>, remedy: &str) -> Diagnostic {
    Diagnostic::error("LIBRARY_MANIFEST", message).remedy(remedy)
}

pub(super) fn not_a_library(origin: &Origin) -> Diagnostic {
    Diagnostic::error("LIBRARY_UNMARKED", format!("`{origin}` does not say that it is a library"))
        .remedy(format!(
            "give the library's top folder a file {MANIFEST} with the line `[library]`"
        ))
}

/// Parses TOML. On failure, returns `fault` with the cause and position filled in.
pub(super) fn parse_toml<T: DeserializeOwned>(text: &str, fault: Diagnostic) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let offset = error.span().unwrap_or_default().start;
        Diagnostic { message: format!("{}: {}", fault.message, error.message()), ..fault }
            .at(LineIndex::new(text).position(text, offset))
    })
}

/// Quotes text as a TOML string.
fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn is_in_name(letter: char) -> bool {
    matches!(letter, 'a'..='z' | '0'..='9' | '-' | '_')
}

pub(super) fn check_name(name: &str) -> Result<()> {
    if !name.is_empty() && name.chars().all(is_in_name) {
        return Ok(());
    }
    let message = format!("{name:?} cannot be the name of a library");
    Err(invalid(message, "use small letters, digits, `-` and `_`"))
}

/// Derives a library name from the last part of a path or URL.
pub(crate) fn name_from(place: &str) -> String {
    let last = place.rsplit(['/', '\\', ':']).find(|part| !["", ".git"].contains(part));
    let last = last.unwrap_or("library").trim_end_matches(".git").to_ascii_lowercase();
    last.replace(|letter| !is_in_name(letter), "_")
}

/// Reads a version such as `1.2.0` or `v1.2`.
pub(super) fn parse_version(text: &str) -> Option<semver::Version> {
    let text = text.strip_prefix(['v', 'V']).unwrap_or(text);
    ["", ".0", ".0.0"].iter().find_map(|end| semver::Version::parse(&format!("{text}{end}")).ok())
}

/// Reads a range of versions such as `1.2` or `>=1.2, <3`.
pub(super) fn parse_range(text: &str) -> Result<semver::VersionReq> {
    semver::VersionReq::parse(text.strip_prefix(['v', 'V']).unwrap_or(text)).map_err(|_| {
        let remedy = "write 1.2 for any version from 1.2.0 up to 2, or =1.2.3 for only that one";
        invalid(format!("{text:?} is not a range of versions"), remedy)
    })
}

impl Revision {
    /// Its key and its value in a manifest.
    fn entry(&self) -> (&'static str, &str) {
        match self {
            Self::Named(name) => ("rev", name.as_str()),
            Self::Range(range) => ("version", range.as_str()),
        }
    }

    fn check(&self) -> Result<()> {
        let rev = match self {
            Self::Named(rev) => rev,
            Self::Range(range) => return parse_range(range).map(drop),
        };
        let is_plain = |letter: char| letter.is_alphanumeric() || "._/+-".contains(letter);
        if !rev.starts_with(char::is_alphanumeric)
            || !rev.chars().all(is_plain)
            || rev.contains("..")
        {
            let message = format!("{rev:?} is not a revision");
            return Err(invalid(message, "name a tag, a branch or a commit"));
        }
        Ok(())
    }
}

/// Locks store this text, so it must never be reworded.
impl fmt::Display for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => f.write_str(name),
            Self::Range(range) => write!(f, "version {range}"),
        }
    }
}

impl Git {
    /// Fails if git could mistake the URL or the revision for an option or a command.
    pub fn new(url: String, rev: Revision, folder: &str) -> Result<Self> {
        let git = Self { url, rev, folder: path::normalize(folder)? };
        let Self { url, rev, .. } = &git;
        let is_known_kind = match url.split_once("://") {
            Some((scheme, _)) => ["https", "http", "ssh", "git", "file"].contains(&scheme),
            None => !url.is_empty() && !url.contains("::"),
        };
        let has_option =
            url.starts_with('-') || ["://-", "@-", "[-"].iter().any(|dash| url.contains(dash));
        if !is_known_kind || has_option || url.contains(char::is_control) {
            let message = format!("{url:?} is not the URL of a git repository");
            return Err(invalid(message, "use https://…, ssh://…, user@host:path or a folder"));
        }
        rev.check()?;
        Ok(git)
    }

    /// Whether text is a URL and not a path. `C:/x` is a path, and `host:x` is a URL.
    pub fn is_url(text: &str) -> bool {
        text.split_once(':')
            .is_some_and(|(start, _)| start.len() > 1 && !start.contains(['/', '\\']))
    }

    pub(super) fn is_remote(&self) -> bool {
        Self::is_url(&self.url) && !self.url.starts_with("file:")
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder { path, .. } => f.write_str(path),
            Self::Git(Git { url, rev, folder }) if folder.is_empty() => write!(f, "{url} at {rev}"),
            Self::Git(Git { url, rev, folder }) => write!(f, "{folder} in {url} at {rev}"),
        }
    }
}

impl StoredLibrary {
    fn origin(self, name: &str) -> Result<Origin> {
        check_name(name)?;
        match self {
            Self { path: Some(path), .. } if path.is_empty() || path.contains(char::is_control) => {
                Err(invalid(format!("{path:?} is not a path"), SYNTAX_REMEDY))
            }
            Self { path: Some(path), pin, git: None, rev: None, version: None, folder: None } => {
                Ok(Origin::Folder { path, is_pinned: pin.unwrap_or(true) })
            }
            Self { path: None, pin: None, git: Some(url), rev, version, folder }
                if rev.is_some() != version.is_some() =>
            {
                let rev = match version {
                    Some(range) => Revision::Range(range.into_inner()),
                    None => Revision::Named(rev.map(Spanned::into_inner).unwrap_or_default()),
                };
                Git::new(url, rev, &folder.unwrap_or_default()).map(Origin::Git)
            }
            _ => Err(invalid(
                format!("the library `{name}` is neither a folder nor a revision in git"),
                "give it `path` and perhaps `pin`, or else `git`, one of `version` and `rev`, and perhaps `folder`",
            )),
        }
    }
}

const SYNTAX_REMEDY: &str =
    "correct the line: keys are in small letters, text is in straight quotes, and paths use `/`";

impl Manifest {
    pub fn parse(bytes: Vec<u8>, file: &str) -> Result<Self> {
        Text::decode(bytes).and_then(Self::from_text).map_err(|error| error.in_file(file))
    }

    fn from_text(text: Text) -> Result<Self> {
        crate::files::merge_conflict(&text.content).map_or(Ok(()), Err)?;
        let stored: ManifestFile =
            parse_toml(&text.content, invalid("the manifest cannot be read", SYNTAX_REMEDY))?;
        let lines = LineIndex::new(&text.content);
        let wanted = |(name, library): (Spanned<String>, StoredLibrary)| {
            let line = lines.line(name.span().start);
            let rev = library.rev.as_ref().or(library.version.as_ref()).map(Spanned::span);
            let name = name.into_inner();
            let origin = library.origin(&name).map_err(|error| error.at_line(line))?;
            Ok(Dependency { name, origin, line, rev })
        };
        let libraries = stored.libraries.into_iter().map(wanted).collect::<Result<_>>()?;
        let is_library = stored.library.is_some();
        let about = stored.library.unwrap_or_default();
        about.name.as_deref().map_or(Ok(()), check_name)?;
        if let Some(version) = &about.version
            && parse_version(version.get_ref()).is_none()
        {
            let message = format!("{:?} is not a version", version.get_ref());
            let error = invalid(message, "write three numbers, as in \"1.2.0\"");
            return Err(error.at_line(lines.line(version.span().start)));
        }
        Ok(Self { text, is_library, about, libraries })
    }

    /// Appends a table with these lines to the manifest.
    fn with_table(self, lines: &[String]) -> Result<Self> {
        let (newline, mut text) = (self.text.newline(), self.text);
        text.content.truncate(text.content.trim_end().len());
        if !text.content.is_empty() {
            text.content += &newline.repeat(2);
        }
        text.content += &(lines.join(newline) + newline);
        Self::from_text(text).map_err(|error| Diagnostic { line: None, column: None, ..error })
    }

    /// Adds the `[library]` table, which marks the folder as a library.
    pub fn marked(self) -> Result<Self> {
        self.with_table(&["[library]".to_owned()])
    }

    pub fn with_library(self, name: &str, origin: &Origin) -> Result<Self> {
        check_name(name)?;
        if let Some(known) = self.libraries.iter().find(|known| known.name == name) {
            let message = format!("there is a library named `{name}` already");
            let remedy =
                "choose another name with --name, or change that one with `icbm-run update`";
            return Err(invalid(message, remedy).in_file(MANIFEST).at_line(known.line));
        }
        let mut lines = vec![format!("[libraries.{name}]")];
        match origin {
            Origin::Folder { path, is_pinned } => {
                lines.push(format!("path = {}", quoted(path)));
                lines.extend((!is_pinned).then(|| "pin = false".to_owned()));
            }
            Origin::Git(Git { url, rev, folder }) => {
                let (key, value) = rev.entry();
                lines.push(format!("git = {}", quoted(url)));
                lines.push(format!("{key} = {}", quoted(value)));
                lines.extend((!folder.is_empty()).then(|| format!("folder = {}", quoted(folder))));
            }
        }
        self.with_table(&lines)
    }

    pub fn with_rev(mut self, name: &str, rev: &Revision) -> Result<Self> {
        rev.check()?;
        let wanted = self.libraries.iter().find(|wanted| wanted.name == name);
        let Some(Dependency { origin: Origin::Git(git), rev: Some(span), .. }) = wanted else {
            let message = format!("{MANIFEST} names no library `{name}` from git");
            return Err(Diagnostic::error("USAGE_LIBRARY", message)
                .remedy("--rev and --version are for those only"));
        };
        let (old_key, span, (key, value)) = (git.rev.entry().0, span.clone(), rev.entry());
        let key_start = self.text.content[..span.start].rfind(old_key);
        self.text.content.replace_range(span, &quoted(value));
        if let Some(start) = key_start {
            self.text.content.replace_range(start..start + old_key.len(), key);
        }
        Self::from_text(self.text)
    }

    /// Takes out the lines that name a library, and keeps all others as they are.
    pub fn without(self, name: &str) -> Result<Self> {
        let Some(wanted) = self.libraries.iter().find(|wanted| wanted.name == name) else {
            let known = self.libraries.iter().map(|wanted| wanted.name.as_str());
            return Err(Diagnostic::error(
                "USAGE_LIBRARY",
                format!("there is no library `{name}`"),
            )
            .remedy("`icbm-run list` shows the libraries")
            .suggest(name, known));
        };
        let (line, expected) = (wanted.line, meaning(&self.text.content, Some(name)));
        let lines: Vec<_> = self.text.content.split_inclusive('\n').collect();
        let (before, rest) = lines.split_at((line as usize).saturating_sub(1).min(lines.len()));
        // TOML can write an entry in several ways, so try ever more lines until exactly it is gone.
        let mut shorter = None;
        for count in 1..=rest.len().min(MOST_ENTRY_LINES) {
            let is_blank = |text: &&str| text.trim().is_empty();
            let mut after = &rest[count..];
            if before.last().is_none_or(is_blank) && after.first().is_some_and(is_blank) {
                after = &after[1..];
            }
            let drops_blank = after.is_empty() && before.last().is_some_and(is_blank);
            let kept = before[..before.len() - usize::from(drops_blank)].iter().chain(after);
            let content: String = kept.copied().collect();
            if meaning(&content, None) == expected {
                shorter = Some(content);
                break;
            }
        }
        let mut text = self.text;
        text.content = shorter.ok_or_else(|| {
            let message = format!("the lines of the library `{name}` hold other entries too");
            invalid(message, "delete it by hand, and run `icbm-run update`")
                .in_file(MANIFEST)
                .at_line(line)
        })?;
        Self::from_text(text)
    }
}

/// What a manifest says, apart from the library `except`. It is `None` if the text is not TOML.
fn meaning(text: &str, except: Option<&str>) -> Option<(toml::Table, toml::Table)> {
    let mut others: toml::Table = toml::from_str(text).ok()?;
    let mut libraries = match others.remove("libraries") {
        Some(toml::Value::Table(libraries)) => libraries,
        _ => toml::Table::new(),
    };
    if let Some(name) = except {
        libraries.remove(name);
    }
    Some((others, libraries))
}
