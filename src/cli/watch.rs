//! `--watch` and `--serve`: when to build again, and which maps the browser is shown.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::build::{Arguments, build, reply, summary};
use super::edit;
use super::recipe::{OUTPUT_LIST, name_of};
use super::reply::{Format, Reply};
use super::target::Target;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::io_error;
use crate::live::{Draw, Pages, RecipeEditor};
use crate::view::navigator::{Coordinates, page};
use crate::world::lock::highlight::{
    FRAME_FILE, HIGHLIGHT_SECTIONS, highlight, highlight_on_globe,
};
use crate::{Report, Watch};

const PAUSE: Duration = Duration::from_millis(100);
/// The shortest time between two checks of the files while the system reports no change.
const POLL: Duration = Duration::from_secs(1);
/// How long to wait before reporting a failure, in case a half-finished save caused it.
const GRACE: Duration = Duration::from_millis(300);

/// The files in the output folder whose deletion triggers a build: the outputs, and any files that
/// block them.
struct Published {
    places: Vec<PathBuf>,
    list: PathBuf,
    listed: Option<SystemTime>,
}

fn modified(place: &Path) -> Option<SystemTime> {
    place.metadata().and_then(|found| found.modified()).ok()
}

impl Published {
    fn after(report: &Report, out: &Path) -> Self {
        let foreign = report.diagnostics.iter().filter(|finding| finding.code == "OUTPUT_FOREIGN");
        let paths =
            report.outputs.iter().chain(foreign.filter_map(|finding| finding.file.as_ref()));
        let places = paths.map(|path| out.join(path)).filter(|place| place.exists()).collect();
        let list = out.join(OUTPUT_LIST);
        Self { places, listed: modified(&list), list }
    }

    /// Counts the deleted files. It is 0 once another build has written to the folder, or else two
    /// watches would trigger each other for ever.
    fn missing(&self) -> usize {
        let missing = self.places.iter().filter(|place| !place.exists()).count();
        let is_taken = modified(&self.list).is_some_and(|now| Some(now) != self.listed);
        if is_taken { 0 } else { missing }
    }
}

/// Starts the server, and gives its pages and its address.
fn serve(arguments: &Arguments, format: Format) -> Result<(Arc<Pages>, String)> {
    let editor = arguments.edit.clone().map(|file| arguments.editing.open(file)).transpose()?;
    for note in editor.as_deref().map(edit::notes).unwrap_or_default() {
        Reply::from(note).send(Format::People);
    }
    let server = arguments.address.bind(format)?;
    let title = name_of(arguments.recipe.path()).display().to_string();
    let recipe = &arguments.recipe;
    let sources = RecipeEditor::new(recipe.host()?, recipe.folder(), recipe.path());
    let pages = Arc::new(Pages::previewing(title, editor, sources, recipe.host()?));
    let url = server.url();
    let served = pages.clone();
    std::thread::spawn(move || server.serve(&served));
    Ok((pages, url))
}

pub(super) fn run(arguments: &Arguments, format: Format) -> Result<Reply> {
    let mut host = arguments.host()?;
    if !arguments.recipe.path().is_file() {
        return Ok(reply(build(&host, arguments).0, arguments, format));
    }
    let (pages, url) = arguments.serve.then(|| serve(arguments, format)).transpose()?.unzip();
    let (out, bases) = (arguments.recipe.out(), arguments.recipe.bases()?);
    let (mut is_shown, mut last_obstacle) = (false, None);
    loop {
        pages.iter().for_each(|pages| pages.build_started());
        let (report, mut watch) = build(&host, arguments);
        let published = Published::after(&report, &out);
        // An error that stops a build before it reads anything cannot be watched, so the build is
        // retried.
        let obstacle = (!watch.has_looked()).then(|| report.diagnostics.clone());
        let is_old_news = obstacle.is_some() && obstacle == last_obstacle;
        last_obstacle = obstacle;
        if !is_overtaken(&report, &mut watch) {
            if let Some(pages) = &pages {
                let is_new = report.ok && !(is_shown && report.changed.is_empty());
                let maps = is_new.then(|| maps(&out, &report.outputs, &bases, &watch));
                if report.ok {
                    pages.offer_editing(RecipeEditor::is_offered(&report));
                }
                let text = summary(&report, arguments);
                pages.build_ended(
                    text.lines().next().unwrap_or_default(),
                    &report.diagnostics,
                    maps,
                );
                is_shown |= is_new;
            }
            host = host.force(false);
            if is_old_news {
                sleep(Duration::from_secs(1));
            } else {
                url.iter()
                    .fold(reply(report, arguments, format), |reply, url| reply.with("url", url))
                    .send(format);
                url.iter().for_each(|url| eprintln!("The map is at {url}"));
                eprintln!("Watching for changes; Ctrl+C stops.\n");
            }
        }
        wait_for_change(&mut watch, &published, &out);
    }
}

/// Waits until a file differs from what the build saw. It checks on each change notification, and
/// also polls, since a network drive may accept a watch and then report nothing.
fn wait_for_change(watch: &mut Watch, published: &Published, out: &Path) {
    let (sender, events) = std::sync::mpsc::channel();
    let config =
        notify::Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
    let mut watcher = RecommendedWatcher::new(sender.clone(), config);
    if let Ok(watcher) = &mut watcher {
        for folder in watch.folders().iter().map(PathBuf::as_path).chain([out]) {
            drop(watcher.watch(folder, RecursiveMode::Recursive));
        }
    }
    loop {
        let started = Instant::now();
        if watch.is_stale() || published.missing() > 0 {
            break;
        }
        // Limit polling to a fiftieth of the time, or to a third if notifications keep coming.
        let cost = started.elapsed();
        sleep(PAUSE.max(cost * 2));
        drop(events.recv_timeout(POLL.max(cost * 50)));
        events.try_iter().for_each(drop);
    }
    // Wait until the files stop changing, since a save may take several writes and renames.
    loop {
        let missing = published.missing();
        sleep(PAUSE);
        if !watch.has_moved() && published.missing() == missing {
            break;
        }
    }
}

/// Whether a build failed on files that have changed again since. Such a failure is not reported.
fn is_overtaken(report: &Report, watch: &mut Watch) -> bool {
    !report.ok && watch.has_looked() && {
        sleep(GRACE);
        watch.is_stale()
    }
}

/// A mod's page with the last edit of the world drawn on it. With several worlds, it is not known
/// which one the mod shows. A mod that shows the whole globe has a file with the world's frame.
fn with_last_edit(html: Vec<u8>, worlds: &[[Arc<str>; 3]], frame_file: Option<&Path>) -> Vec<u8> {
    let [sections] = worlds else { return html };
    let sections = sections.each_ref().map(|text| &**text);
    let page = match frame_file.and_then(|file| std::fs::read(file).ok()) {
        Some(frame) => page::with_overlays(&html, Coordinates::LonLat, &|size| {
            highlight_on_globe(sections, &frame, size)
        }),
        None => page::with_overlays(&html, Coordinates::FromBottom, &|size| {
            highlight(sections, size).ok()
        }),
    };
    page.unwrap_or(html)
}

/// The navigators that the recipe wrote, and one for each mod in the output folder or just within it.
fn maps(out: &Path, outputs: &[String], bases: &[PathBuf], watch: &Watch) -> Vec<(String, Draw)> {
    let mod_at = |folder: &str| {
        let target = Target::at(out.join(folder), bases.to_vec());
        Target::alone(&out.join(folder), None).open().ok()?;
        let name = if folder.is_empty() { "Map" } else { folder };
        let worlds = watch.locked(HIGHLIGHT_SECTIONS);
        let is_frame = |path: &&Path| path.starts_with(folder) && path.ends_with(FRAME_FILE);
        let frame_file = outputs.iter().map(Path::new).find(is_frame).map(|path| out.join(path));
        let root = out.join(folder);
        let draw = move || {
            let html = super::inspect::navigator(&target)?;
            Ok(page::with_folder(with_last_edit(html, &worlds, frame_file.as_deref()), &root))
        };
        Some((name.to_owned(), Arc::new(draw) as Draw))
    };
    let mut maps = Vec::from_iter(mod_at(""));
    if maps.is_empty() {
        let mut folders: Vec<_> =
            outputs.iter().filter_map(|path| Some(path.split_once('/')?.0)).collect();
        folders.dedup();
        maps.extend(folders.into_iter().filter_map(mod_at));
    }
    for name in outputs.iter().filter(|name| name.ends_with(".html")) {
        let (place, label) = (out.join(name), name.clone());
        let draw = move || {
            let html =
                std::fs::read(&place).map_err(|error| io_error("read the page", &label, &error))?;
            page::rebuilt(&html).ok_or_else(|| {
                Diagnostic::error("SERVE_PAGE", "this page is no navigator").in_file(&label)
            })
        };
        if draw().is_ok() {
            maps.push((name.clone(), Arc::new(draw)));
        }
    }
    maps
}
