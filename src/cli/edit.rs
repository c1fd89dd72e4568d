//! `icbm-run edit`: the map editor, and the outline editor with the flags that it shares with
//! `--serve`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;

use super::recipe::OUTPUT_LIST;
use super::reply::{Format, Reply};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Edits;
use crate::games::editor::{Editor, Opening, Target};
use crate::games::map_editor::ModPlace;
use crate::games::{self, Game};
use crate::live::{MapEditor, Pages, Server};

#[derive(clap::Args)]
#[group(id = "edit_arguments")]
pub(super) struct Arguments {
    /// A mod's folder. To edit ICBM outlines, give a drawing of a mask or of borders (.svg), a point-and-edge file (.txt), a mask picture to trace, or a map file that has EditSVG or EditPoints
    #[arg(id = "edit", value_name = "PATH")]
    path: PathBuf,

    /// The folder of the game, or of a mod that this mod needs. It is only read. Repeat --base for each folder, with the game last [default: found in Steam]
    #[arg(long = "base", value_name = "DIR")]
    bases: Vec<PathBuf>,

    /// Do not search Steam for the game and for the mods that this mod needs
    #[arg(long)]
    no_discover: bool,

    /// The mod's game. Give it only if icbm-run cannot detect it from the files
    #[arg(long, value_parser = super::target::game_parser())]
    game: Option<&'static dyn Game>,

    /// Do not run house rules, which are the extra checks that the mod and its libraries define
    #[arg(long)]
    no_rules: bool,

    #[command(flatten)]
    flags: Flags,

    #[command(flatten)]
    address: Address,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Outline editor")]
#[group(id = "editing", requires = "edit")]
pub(super) struct Flags {
    /// Save the edits to this file. If it exists, editing continues from it [default: the opened file; `edit` saves a picture as an .svg file beside it]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    /// A second mask that gets the same edits
    #[arg(long, value_name = "FILE")]
    second: Option<PathBuf>,

    /// Save the second mask's edits to this file
    #[arg(long, value_name = "FILE", requires = "second")]
    second_save: Option<PathBuf>,

    /// Show this file under the outlines. It may be a mask's .vec file, a drawing or any picture
    #[arg(long, value_name = "FILE")]
    mask: Option<PathBuf>,

    /// The file with the centre point of each region [default: the map's, or NAME.bin.points.txt beside the opened file]
    #[arg(long, value_name = "FILE")]
    centers: Option<PathBuf>,

    /// The width of the whole globe in the drawing [default: twice the drawing's height]
    #[arg(long, value_name = "N")]
    size: Option<u32>,

    /// Treat black as water in the picture to trace. Without this, white is water
    #[arg(long)]
    water_black: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The page in your browser")]
pub(super) struct Address {
    /// The network port of the page on this computer [default: any free port]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Print the page's address, but do not open a browser
    #[arg(long)]
    no_open: bool,
}

impl Flags {
    /// Opens a source of a recipe. Edits to a picture are saved into the picture, since the recipe
    /// reads that.
    pub fn open(&self, source: PathBuf) -> Result<Box<dyn Editor>> {
        self.open_with(source, true)
    }

    fn open_with(&self, source: PathBuf, paints_pictures: bool) -> Result<Box<dyn Editor>> {
        let Self { save, second, second_save, mask, centers, size, water_black } = self.clone();
        let second = second.map(|source| Target { source, save: second_save });
        let root = super::target::mod_folder_of(&source);
        let open = games::all().into_iter().find_map(|game| game.editor());
        open.expect("a game has an outline editor")(Opening {
            main: Target { source, save },
            second,
            size,
            water_black,
            paints_pictures,
            mask,
            centres: centers,
            root,
        })
    }
}

impl Address {
    /// Starts to listen, and opens the page if a person is at the terminal.
    pub fn bind(&self, format: Format) -> Result<Server> {
        let server = Server::bind(self.port.unwrap_or(0))?;
        if !self.no_open && format == Format::People && std::io::stdout().is_terminal() {
            // Ignore a failure to open the browser, since the address is printed too.
            drop(open::that_detached(server.url()));
        }
        Ok(server)
    }
}

/// A warning if the edits would go into a built mod, where the next build replaces them.
fn warn_of_builds(editor: &dyn Editor) -> Option<Diagnostic> {
    let save = editor.saves().into_iter().next()?;
    let whole = std::path::absolute(&save).ok()?;
    whole.ancestors().find(|folder| folder.join(OUTPUT_LIST).is_file())?;
    let warning =
        Diagnostic::warning("EDIT_OUTPUT", "this is in a built mod, and no source of its recipe");
    Some(
        warning
            .in_file(save.display().to_string())
            .remedy("add --save with a file beside the recipe, and name that file in the recipe"),
    )
}

/// What the user should know before editing.
pub(super) fn notes(editor: &dyn Editor) -> Vec<Diagnostic> {
    warn_of_builds(editor).into_iter().chain(editor.notes()).collect()
}

/// Opens a mod in the map editor. Also returns the notes on its bases.
fn open_mod(arguments: &Arguments) -> Result<(Box<dyn Editor>, Vec<Diagnostic>)> {
    let Arguments { path, bases, no_discover, game, flags, .. } = arguments;
    let files = [&flags.save, &flags.second, &flags.mask, &flags.centers];
    if files.iter().any(|file| file.is_some()) || flags.size.is_some() || flags.water_black {
        let message = "the flags of the outline editor need a file, and this is a folder";
        return Err(Diagnostic::error("USAGE", message).remedy("leave them out, or name a drawing"));
    }
    let opened = super::target::Target::new(path, bases.clone(), *no_discover, *game).open()?;
    super::built::refuse_edits(&opened.root)?;
    let open = opened.game.map_editor().ok_or_else(|| {
        let message = format!("the map editor does not open mods of {}", opened.game.title().name);
        Diagnostic::error("USAGE_GAME", message).remedy("name a drawing to edit its outlines")
    })?;
    let rules = super::house_rules::runner(
        opened.game,
        &opened.root,
        opened.file.as_deref(),
        &opened.bases,
    );
    let mut backend = open(ModPlace { root: opened.root, file: opened.file, bases: opened.bases })?;
    if !arguments.no_rules {
        backend.use_house_rules(Arc::new(move |edits: &Edits| {
            let verdict = rules(edits);
            [verdict.findings, verdict.notes]
        }));
    }
    let editor: Box<dyn Editor> = Box::new(MapEditor::open(backend)?);
    Ok((editor, opened.notes))
}

pub(super) fn run(arguments: Arguments, format: Format) -> Result<Reply> {
    let (editor, mut findings) = match arguments.path.is_dir() {
        true => open_mod(&arguments)?,
        false => (arguments.flags.open_with(arguments.path, false)?, Vec::new()),
    };
    findings.extend(notes(&*editor));
    let server = arguments.address.bind(format)?;
    let saves: Vec<_> = editor.saves().iter().map(|place| place.display().to_string()).collect();
    let text = format!(
        "The editor is at {}\nSaving writes {}. To undo a save, run `{}`.\nPress Ctrl+C to stop the editor.",
        server.url(),
        saves.join(", "),
        editor.undo_command()
    );
    let reply = Reply::new(findings);
    reply.with("url", server.url()).with("saves", saves).saying(text).send(format);
    server.serve(&Arc::new(Pages::editing(editor)))
}
