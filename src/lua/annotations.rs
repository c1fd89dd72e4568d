//! Parses the Lua language server annotations in the core's definition files and in the stdlib.

/// A parameter, a result or a field.
#[derive(Clone, Default)]
pub(super) struct Slot {
    /// Its name, which ends in `?` if it is optional.
    pub name: String,
    pub lua_type: String,
    pub doc: String,
}

/// A run of `---` lines.
#[derive(Clone, Default)]
pub(super) struct Comment {
    pub doc: String,
    pub is_private: bool,
    /// The class or alias that it declares, and what that extends or stands for.
    pub declares: Option<(String, String)>,
    pub is_alias: bool,
    pub fields: Vec<Slot>,
    /// The names of the private fields.
    pub private_fields: Vec<String>,
    pub parameters: Vec<Slot>,
    pub results: Vec<Slot>,
    /// The type of a value.
    pub lua_type: String,
    /// The description lines that precede the next field.
    ahead: String,
}

/// A function or a value in a table: `owner.name`, or `owner:name`.
#[derive(Clone)]
pub(super) struct Member {
    pub owner: String,
    pub name: String,
    pub is_method: bool,
    /// A function's parameters, or `Err` with the expression of any other value.
    pub body: Result<Vec<String>, String>,
    pub comment: Comment,
    pub line: u32,
}

#[derive(Default)]
pub(super) struct File {
    /// The variable that the file returns. It is empty if the file returns a function or only sets
    /// globals.
    pub table: String,
    /// The file's description.
    pub doc: String,
    /// The Markdown in the comment that starts with the line `-- # Example`.
    pub example: String,
    pub members: Vec<Member>,
    /// Its classes and aliases, each with the variable that holds its methods, if there is one.
    pub types: Vec<(Comment, Option<String>)>,
    /// The variables that hold other modules, each with the module's name.
    pub requires: Vec<(String, String)>,
}

/// Splits a type off the front of a text. The type ends at the first space that is outside brackets
/// and not next to a `:` or `|`.
fn split_type(text: &str) -> (&str, &str) {
    let (mut depth, mut quoted) = (0, false);
    for (at, letter) in text.char_indices() {
        match letter {
            '"' => quoted = !quoted,
            _ if quoted => {}
            '(' | '[' | '{' | '<' => depth += 1,
            ')' | ']' | '}' | '>' => depth -= 1,
            ' ' if depth == 0
                && !text[..at].ends_with([':', '|'])
                && !text[at..].starts_with(" |") =>
            {
                return (&text[..at], text[at..].trim());
            }
            _ => {}
        }
    }
    (text, "")
}

fn word(text: &str) -> (&str, &str) {
    text.split_once(' ').map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

fn named(text: &str) -> Slot {
    let (name, rest) = word(text);
    let (lua_type, doc) = split_type(rest);
    Slot { name: name.into(), lua_type: lua_type.into(), doc: doc.into() }
}

/// The module in `require "a"` or `require("a")`.
pub(super) fn required(expression: &str) -> Option<&str> {
    expression.strip_prefix("require")?.split('"').nth(1)
}

impl Comment {
    /// The classes that a class extends.
    pub fn parents(&self) -> impl Iterator<Item = &str> {
        let list = self.declares.as_ref().filter(|_| !self.is_alias).map_or("", |(_, list)| list);
        list.split(',').map(str::trim).filter(|name| !name.is_empty())
    }

    fn add(&mut self, line: &str) {
        let (tag, rest) = word(line);
        match tag {
            "@class" => {
                let (name, parent) = rest.split_once(':').unwrap_or((rest, ""));
                self.declares = Some((name.trim().into(), parent.trim().into()));
            }
            "@alias" => {
                self.declares = Some((word(rest).0.into(), word(rest).1.into()));
                self.is_alias = true;
            }
            "@field" if ["private", "package"].contains(&word(rest).0) => {
                self.private_fields.push(named(word(rest).1).name);
                self.ahead.clear();
            }
            "@field" => {
                let field = named(rest);
                let doc = (std::mem::take(&mut self.ahead) + &field.doc).trim().to_owned();
                self.fields.push(Slot { doc, ..field });
            }
            "@param" => self.parameters.push(named(rest)),
            "@return" => {
                let (lua_type, rest) = split_type(rest);
                let (name, doc) = word(rest);
                self.results.push(Slot {
                    name: name.into(),
                    lua_type: lua_type.into(),
                    doc: doc.into(),
                });
            }
            "@type" => self.lua_type = split_type(rest).0.into(),
            "@private" | "@package" => self.is_private = true,
            _ if tag.starts_with('@') => {}
            _ => match &mut self.declares {
                Some((_, choices)) if tag.starts_with('|') => *choices += line,
                Some(_) => self.ahead += &format!("{line} "),
                _ => self.doc = format!("{}\n{line}", self.doc).trim_start().into(),
            },
        }
    }
}

/// `owner`, `name` and whether it is a method, from `owner.name` or `owner:name`.
fn split_name(path: &str) -> (&str, &str, bool) {
    let (owner, name) = path.rsplit_once(['.', ':']).unwrap_or(("", path));
    (owner, name, path.contains(':'))
}

fn parameters(head: &str) -> Vec<String> {
    let list = head.split(['(', ')']).nth(1).unwrap_or_default();
    list.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

fn example(text: &str) -> String {
    let mut example = String::new();
    for line in text.lines().skip_while(|line| *line != "-- # Example").skip(1) {
        let Some(line) = line.strip_prefix("-- ").or((line == "--").then_some("")) else { break };
        example.extend([line, "\n"]);
    }
    example.trim().to_owned()
}

impl File {
    /// Parses a file. It reads only unindented statements, and the fields of the tables that they
    /// open.
    pub fn read(text: &str) -> Self {
        let header = text.lines().map_while(|line| line.strip_prefix("-- "));
        let mut file = Self { doc: header.collect::<Vec<_>>().join("\n"), ..Self::default() };
        file.example = example(text);
        let (mut pending, mut open_table, mut table_docs) = (Comment::default(), None, Vec::new());
        for (number, line) in (1..).zip(text.lines().chain([""])) {
            if let Some(note) = line.trim_start().strip_prefix("---") {
                pending.add(note.trim());
                continue;
            }
            let comment = std::mem::take(&mut pending);
            let statement = line.strip_prefix("local ").unwrap_or(line);
            let assigned = statement
                .split_once(" = ")
                .filter(|(name, _)| !name.trim_start().contains([' ', '(', '[']));
            if comment.declares.is_some() && !line.starts_with(' ') {
                file.types.push((comment.clone(), assigned.map(|(name, _)| name.to_owned())));
            }
            let mut add = |path: &str, body| {
                let (owner, name, is_method) = split_name(path);
                let (owner, name, comment) = (owner.into(), name.into(), comment.clone());
                file.members.push(Member { owner, name, is_method, body, comment, line: number });
            };
            let body = |value: &str| match value.starts_with("function") {
                true => Ok(parameters(value)),
                false => Err(value.trim_end_matches(',').to_owned()),
            };
            match (line.strip_prefix("function "), assigned) {
                (Some(head), _) => {
                    add(head.split('(').next().unwrap_or_default(), Ok(parameters(head)))
                }
                _ if line.starts_with("return function") => add("", Ok(parameters(line))),
                _ if line.starts_with("return ") => file.table = word(line).1.into(),
                _ if line.starts_with('}') => open_table = None,
                (_, Some((name, value))) if name.starts_with(' ') => {
                    let field = name.strip_prefix("  ").filter(|name| !name.starts_with(' '));
                    if let Some((table, field)) = open_table.zip(field) {
                        add(&format!("{table}.{field}"), body(value));
                    }
                }
                (_, Some((name, value))) if name.contains('.') => add(name, body(value)),
                (_, Some((name, value))) => {
                    let one_line =
                        value.strip_prefix("{ ").and_then(|rest| rest.strip_suffix(" }"));
                    let fields = one_line.into_iter().flat_map(|fields| fields.split(", "));
                    for (field, value) in fields.filter_map(|field| field.split_once(" = ")) {
                        add(&format!("{name}.{field}"), body(value));
                    }
                    open_table = (value == "{").then_some(name);
                    table_docs.push((name, comment.doc.clone()));
                    file.requires
                        .extend(required(value).map(|module| (name.into(), module.into())));
                }
                _ => {}
            }
        }
        let table_doc =
            table_docs.into_iter().rfind(|(name, doc)| *name == file.table && !doc.is_empty());
        file.doc = table_doc.filter(|_| file.doc.is_empty()).map_or(file.doc, |(_, doc)| doc);
        file
    }
}
