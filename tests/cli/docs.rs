//! The policies, commands, output and links that the docs show.

use std::fs;
use std::path::{Path, PathBuf};

use crate::rig::{Home, Outcome};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<(PathBuf, String)> {
    let docs =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let top = ["README.md", "SECURITY.md", "CHANGELOG.md"].map(|name| Path::new(ROOT).join(name));
    docs.chain(top).map(|page| (page.clone(), fs::read_to_string(page).unwrap())).collect()
}

fn blocks<'a>(text: &'a str, language: &str) -> Vec<&'a str> {
    text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)).collect()
}

/// A folder with the files that the docs assume, or make on the way.
fn home() -> Home {
    let home = Home::new();
    home.write(".mcp-hush/hush.key", "k");
    home.write("policy.yaml", "mask: {hash_key: {file: ~/.mcp-hush/hush.key}}");
    home.write(".mcp.json", r#"{"mcpServers": {"a": {"command": "server"}}}"#);
    home
}

#[test]
fn every_policy_loads_and_passes_its_tests() {
    let mut policies = 0;
    for (page, text) in pages() {
        for block in blocks(&text, "yaml") {
            let home = home();
            home.write("policy.yaml", block);
            let outcome =
                Outcome::of(home.command(&["check", "policy.yaml"]).env("HUSH_KEY", "k"), "");
            assert_eq!(outcome.status, 0, "{}: {outcome:#?}", page.display());
            policies += 1;
        }
    }
    assert!(policies >= 5, "only {policies} policies were found");
}

#[test]
#[cfg(unix)]
fn every_command_that_needs_no_server_succeeds() {
    let (home, mut commands) = (home(), 0);
    for audit in ["audit.jsonl", ".mcp-hush/audit.jsonl", "laptops/ada/audit.jsonl"] {
        home.run(&["--policy", "policy.yaml", "--audit", audit, "--", "true"]).exits(0);
    }
    home.run(&["wrap", ".mcp.json"]).exits(0);
    for (page, text) in pages() {
        let lines = blocks(&text, "sh").into_iter().flat_map(str::lines);
        for line in lines.filter_map(|line| line.strip_prefix("mcp-hush ")) {
            let line = line.split(['#', '>']).next().unwrap().replace("~/", "");
            let is_synopsis = line.contains(['[', '…', '*']);
            if !is_synopsis && !line.contains("-- ") {
                let outcome = home.run(&line.split_whitespace().collect::<Vec<_>>());
                assert_eq!(outcome.status, 0, "{}: {line}: {outcome:#?}", page.display());
                commands += 1;
            }
        }
    }
    assert!(commands >= 4, "only {commands} commands were found");
}

/// Follows a page as a reader would: saves each block that comes after "as `FILE`:", runs each
/// `$` command, and compares what it prints. Returns the number of commands.
#[cfg(unix)]
fn follow(page: &str) -> usize {
    let home = Home::new();
    home.write(
        ".cursor/mcp.json",
        r#"{"mcpServers": {"everything": {"command": "npx"}, "wiki": {"url": "https://wiki"}}}"#,
    );
    let folder = home.path("");
    let folder = folder.to_str().unwrap().trim_end_matches('/');
    let bin = Path::new(crate::rig::HUSH).parent().unwrap().to_str().unwrap();

    let text = fs::read_to_string(Path::new(ROOT).join("docs").join(page)).unwrap();
    let parts: Vec<_> = text.split("```").collect();
    let mut commands = 0;
    for pair in parts.chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        let file = pair[0].trim_end().strip_suffix("`:").and_then(|it| it.rsplit_once(" as `"));
        if let Some((_, file)) = file {
            home.write(file, block);
        }
        // `npx` would need the network.
        if language != "console" || block.contains("npx") {
            continue;
        }
        for step in format!("\n{block}").split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let script = format!("PATH='{bin}':$PATH; exec 2>&1; {command}");
            let printed = Outcome::of(&mut home.program("sh", &["-c", &script]), "").stdout;
            let printed = printed.replace(bin, "/usr/local/bin").replace(folder, "/home/ada");
            assert!(shows(shown, &printed), "{page}: `{command}` printed:\n{printed}");
            commands += 1;
        }
    }
    commands
}

/// Whether `shown` has the lines of `printed`, in any order, since two streams race. A `…` stands
/// for the rest of a line, or on a line of its own for any number of lines.
#[cfg(unix)]
fn shows(shown: &str, printed: &str) -> bool {
    let is_printed = |line: &str| match line.split_once('…') {
        Some((start, _)) => printed.lines().any(|it| it.starts_with(start)),
        None => printed.lines().any(|it| it == line),
    };
    let is_excerpt = shown.lines().any(|line| line == "…");
    shown.lines().all(is_printed)
        && (is_excerpt || shown.lines().count() == printed.lines().count())
}

#[test]
#[cfg(unix)]
fn the_examples_print_what_the_docs_show() {
    for page in ["guide.md", "detection.md", "channels.md", "process.md"] {
        assert!(follow(page) > 0, "{page} has no command");
    }
}

#[test]
fn the_readme_shows_the_demos_own_output() {
    let demo = Home::new().run(&["demo"]).exits(0).stdout;
    let readme = fs::read_to_string(Path::new(ROOT).join("README.md")).unwrap();
    // The order of an object's keys depends on serde_json's features.
    let sorted = |line: &str| {
        let mut bytes = line.trim().as_bytes().to_vec();
        bytes.sort_unstable();
        bytes
    };
    for line in blocks(&readme, "text")[0].lines() {
        assert!(demo.lines().any(|shown| sorted(shown) == sorted(line)), "{line}");
    }
}

#[test]
fn every_link_leads_somewhere() {
    let anchor =
        |heading: &str| heading.to_lowercase().replace(' ', "-").replace(['`', '\'', ',', ':'], "");
    for (page, text) in pages() {
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let target =
                fs::read_to_string(target).unwrap_or_else(|_| panic!("{}: {link}", page.display()));
            let mut headings =
                target.lines().filter_map(|line| line.trim_start_matches('#').strip_prefix(' '));
            assert!(
                section.is_empty() || headings.any(|it| anchor(it) == section),
                "{}: {link}",
                page.display()
            );
        }
    }
}
