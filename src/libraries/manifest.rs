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

/// A library in a git repository.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Git {
    /// A URL, or the path of a repository on this machine.
    pub url: String,
    /// A tag, a branch or a commit.
    pub rev: String,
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
    /// The span of its revision in the manifest's text.
    rev: Option<Range<usize>>,
}

#[derive(Default)]
pub(super) struct Manifest {
    /// The text as the user wrote it, so that an edit keeps comments, line endings and encoding.
    pub text: Text,
    pub is_library: bool,
    pub name: Option<String>,
    pub libraries: Vec<Dependency>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ManifestFile {
    library: Option<About>,
    #[serde(default)]
    libraries: BTreeMap<Spanned<String>, StoredLibrary>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct About {
    name: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as `{ path = \"../folder\" }`")]
struct StoredLibrary {
    path: Option<String>,
    pin: Option<bool>,
    git: Option<String>,
    rev: Option<Spanned<String>>,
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
pub(super) fn name_from(place: &str) -> String {
    let last = place.rsplit(['/', '\\', ':']).find(|part| !["", ".git"].contains(part));
    let last = last.unwrap_or("library").trim_end_matches(".git").to_ascii_lowercase();
    last.replace(|letter| !is_in_name(letter), "_")
}

impl Git {
    /// Fails if git could mistake the URL or the revision for an option or a command.
    pub fn new(url: String, rev: String, folder: &str) -> Result<Self> {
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
        let is_plain = |letter: char| letter.is_alphanumeric() || "._/+-".contains(letter);
        if !rev.starts_with(char::is_alphanumeric)
            || !rev.chars().all(is_plain)
            || rev.contains("..")
        {
            let message = format!("{rev:?} is not a revision");
            return Err(invalid(message, "name a tag, a branch or a commit"));
        }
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
            Self { path: Some(path), pin, git: None, rev: None, folder: None } => {
                Ok(Origin::Folder { path, is_pinned: pin.unwrap_or(true) })
            }
            Self { path: None, pin: None, git: Some(url), rev: Some(rev), folder } => {
                Git::new(url, rev.into_inner(), &folder.unwrap_or_default()).map(Origin::Git)
            }
            _ => Err(invalid(
                format!("the library `{name}` is neither a folder nor a revision in git"),
                "give it `path` and perhaps `pin`, or else `git`, `rev` and perhaps `folder`",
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
            let (line, rev) =
                (lines.line(name.span().start), library.rev.as_ref().map(Spanned::span));
            let name = name.into_inner();
            let origin = library.origin(&name).map_err(|error| error.at_line(line))?;
            Ok(Dependency { name, origin, line, rev })
        };
        let libraries = stored.libraries.into_iter().map(wanted).collect::<Result<_>>()?;
        let is_library = stored.library.is_some();
        let name = stored.library.and_then(|about| about.name);
        name.as_deref().map_or(Ok(()), check_name)?;
        Ok(Self { text, is_library, name, libraries })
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
                lines.extend([format!("git = {}", quoted(url)), format!("rev = {}", quoted(rev))]);
                lines.extend((!folder.is_empty()).then(|| format!("folder = {}", quoted(folder))));
            }
        }
        self.with_table(&lines)
    }

    pub fn with_rev(mut self, name: &str, rev: &str) -> Result<Self> {
        let wanted = self.libraries.iter().find(|wanted| wanted.name == name);
        let span = wanted.and_then(|wanted| wanted.rev.clone()).ok_or_else(|| {
            Diagnostic::error(
                "USAGE_LIBRARY",
                format!("{MANIFEST} names no library `{name}` from git"),
            )
            .remedy("--rev is for those only")
        })?;
        self.text.content.replace_range(span, &quoted(rev));
        Self::from_text(self.text)
    }
}
