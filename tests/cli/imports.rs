//! In each crate, the modules import one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

#[derive(Default)]
struct Module {
    /// The path that each imported or re-exported name stands for.
    aliases: BTreeMap<String, String>,
    /// The paths that it names. A re-export alone is no use.
    used: Vec<String>,
}

/// A crate's modules, by their paths.
struct Crate(BTreeMap<String, Module>);

/// Every path in the code, with `a::{b, c}` spelled out.
fn paths(code: &str) -> Vec<String> {
    let (mut paths, mut stems) = (Vec::new(), vec![String::new()]);
    let is_in_path = |it: char| it.is_alphanumeric() || it == '_' || it == ':';
    for piece in code.split_inclusive(|it| !is_in_path(it)) {
        let path = stems[stems.len() - 1].clone() + piece.trim_end_matches(|it| !is_in_path(it));
        if piece.ends_with("::{") {
            stems.push(path);
            continue;
        }
        paths.extend(piece.starts_with(is_in_path).then(|| path.replace("::self", "")));
        stems.truncate(if piece.ends_with('}') { 1.max(stems.len() - 1) } else { stems.len() });
    }
    paths
}

fn parent(path: &str) -> Option<&str> {
    Some(path.rsplit_once("::")?.0)
}

impl Crate {
    /// Takes each module's path and text.
    fn parse(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let ignored = Regex::new(r"(?s)//[^\n]*|pub\(in [^)]*\)|#\[cfg\(test\)\]\s*mod \w+ \{.*");
        let import = Regex::new(r"(?m)^(pub(?:\(\w+\))? )?use ([^;]*);");
        let (ignored, import) = (ignored.unwrap(), import.unwrap());
        let read = |(name, text): (String, String)| {
            let (code, mut module) = (ignored.replace_all(&text, ""), Module::default());
            for statement in import.captures_iter(&code) {
                for path in paths(&statement[2]) {
                    module.used.extend(statement.get(1).is_none().then(|| path.clone()));
                    module.aliases.insert(path.rsplit("::").next().unwrap().into(), path);
                }
            }
            // A word in lower case that stands alone is more likely a variable than a module.
            let is_item =
                |path: &String| path.contains("::") || path.starts_with(char::is_uppercase);
            module.used.extend(paths(&import.replace_all(&code, "")).into_iter().filter(is_item));
            (name, module)
        };
        Self(files.into_iter().map(read).collect())
    }

    fn read(folder: &Path) -> Self {
        let files = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
        let module = |file: std::path::PathBuf| {
            file.extension().filter(|it| *it == "rs")?;
            let relative = file.strip_prefix(folder).unwrap().with_extension("");
            let mut parts: Vec<&str> = relative.iter().map(|it| it.to_str().unwrap()).collect();
            parts.retain(|part| !["mod", "lib", "main"].contains(part));
            parts.insert(0, "crate");
            (!parts.contains(&"tests"))
                .then(|| (parts.join("::"), fs::read_to_string(&file).unwrap()))
        };
        Self::parse(files.filter_map(module))
    }

    /// The module that defines what `path` means in the module `from`.
    fn owner<'a>(&'a self, mut from: &'a str, path: &str) -> &'a str {
        for step in path.split("::") {
            let child = self.0.get_key_value(&format!("{from}::{step}"));
            let alias =
                self.0[from].aliases.get(step).filter(|it| it.split("::").next() != Some(step));
            from = match (step, child, alias) {
                ("crate", ..) => "crate",
                ("super", ..) => parent(from).unwrap_or(from),
                (_, Some((child, _)), _) => child,
                (_, _, Some(alias)) => self.owner(from, alias),
                _ => break,
            };
        }
        from
    }

    /// The modules that are in a cycle or between two, with what each imports of those.
    fn cycles(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        let mut imports = BTreeMap::<&str, BTreeSet<&str>>::new();
        for (name, module) in &self.0 {
            let owners = module.used.iter().map(|path| self.owner(name, path));
            imports.insert(name, owners.filter(|owner| owner != name).collect());
        }
        // Whatever imports nothing that is left, or that nothing left imports, is in no cycle.
        while let Some(free) = imports.iter().find_map(|(&name, used)| {
            (used.is_empty() || !imports.values().any(|it| it.contains(name))).then_some(name)
        }) {
            imports.remove(free);
            imports.values_mut().for_each(|used| _ = used.remove(free));
        }
        imports
    }
}

#[test]
fn no_module_is_in_an_import_cycle() {
    let crates = ["src", "crates/tower/src", "crates/detect/src", "crates/core/src"]
        .map(|folder| Crate::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)));
    assert!(crates.iter().all(|modules| modules.0.len() > 10));
    let cycles = crates.each_ref().map(Crate::cycles);
    assert!(cycles.iter().all(BTreeMap::is_empty), "{cycles:#?}");
}

#[test]
fn a_cycle_shows_also_through_a_re_export() {
    let files = [
        ("crate", "pub use a::A;\npub use b::{B, C};"),
        ("crate::a", "use crate::{C, c};"),
        ("crate::b", "fn make() -> super::A {}"),
        ("crate::c", "// crate::A"),
    ];
    let modules = Crate::parse(files.map(|(name, text)| (name.into(), text.into())));
    assert_eq!(Vec::from_iter(modules.cycles().into_keys()), ["crate::a", "crate::b"]);
}
