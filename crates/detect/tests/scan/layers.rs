//! The crate's modules import one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Each module's file, by its path from the crate's root.
fn modules(folder: &Path, prefix: &str, found: &mut BTreeMap<String, PathBuf>) {
    for path in fs::read_dir(folder).expect("a folder").flatten().map(|entry| entry.path()) {
        match path.file_stem().and_then(|it| it.to_str()).expect("a name") {
            "tests" | "lib" => {}
            "mod" => _ = found.insert(prefix.into(), path),
            name if path.is_dir() => modules(&path, &format!("{prefix}::{name}"), found),
            name => _ = found.insert(format!("{prefix}::{name}"), path),
        }
    }
}

/// Every path in the source, with `a::{b, c}` spelled out.
fn paths(source: &str) -> Vec<String> {
    let code = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//") && !line.contains("pub(in "));
    let (mut paths, mut stems) = (Vec::new(), vec![String::new()]);
    let is_in_path = |it: char| it.is_alphanumeric() || it == '_' || it == ':';
    for piece in code.flat_map(|line| line.split_inclusive(|it| !is_in_path(it))) {
        let path = stems[stems.len() - 1].clone() + piece.trim_end_matches(|it| !is_in_path(it));
        if piece.ends_with("::{") {
            stems.push(path);
            continue;
        }
        paths.extend(piece.starts_with(is_in_path).then_some(path));
        stems.truncate(if piece.ends_with('}') { 1.max(stems.len() - 1) } else { stems.len() });
    }
    paths
}

#[test]
fn no_module_is_in_an_import_cycle() {
    let mut files = BTreeMap::new();
    modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "crate", &mut files);
    let parent = |path: &str| path.rsplit_once("::").map(|it| it.0.to_owned());
    let imports_of = |module: &String| -> BTreeSet<String> {
        let absolute = |path: String| match path.split_once("::")? {
            ("crate", _) => Some(path),
            ("super", rest) => Some(format!("{}::{rest}", parent(module)?)),
            _ => Some(format!("{module}::{path}")),
        };
        let owner = |path| {
            std::iter::successors(Some(path), |it: &String| parent(it))
                .find(|it| files.contains_key(it))
        };
        let named = paths(&fs::read_to_string(&files[module]).unwrap()).into_iter();
        named.filter_map(absolute).filter_map(owner).filter(|it| it != module).collect()
    };
    let mut imports: BTreeMap<_, _> = files.keys().map(|it| (it.clone(), imports_of(it))).collect();
    assert!(imports["crate::scanner"].contains("crate::pass"));
    // Whatever imports nothing that is left, or that nothing left imports, is in no cycle.
    while let Some(free) = imports.iter().find_map(|(module, used)| {
        let is_leaf = !used.iter().any(|it| imports.contains_key(it));
        (is_leaf || !imports.values().any(|it| it.contains(module))).then(|| module.clone())
    }) {
        imports.remove(&free);
    }
    assert!(imports.is_empty(), "{imports:#?}");
}
