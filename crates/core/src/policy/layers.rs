//! Follows `extends`, and lists the files of a policy in the order in which they apply.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mcp_hush_policies::PRESETS;

use super::error::PolicyError;
use super::file::File;
use super::locate::line_of;
use super::measure;

/// The format version that this release reads.
const VERSION: u64 = 1;

/// What a policy may read. The core does no I/O itself.
pub trait Sources {
    /// A file's bytes.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The one name of a file that has several.
    fn identity(&self, path: &Path) -> PathBuf;

    /// An environment variable's value.
    fn variable(&self, name: &str) -> Option<Vec<u8>>;

    /// The folder that `~` stands for.
    fn home(&self) -> Option<PathBuf> {
        let home = ["HOME", "USERPROFILE"].into_iter().find_map(|name| self.variable(name))?;
        String::from_utf8(home).ok().map(PathBuf::from)
    }
}

/// No files and no variables.
impl Sources for () {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.into()
    }

    fn variable(&self, _: &str) -> Option<Vec<u8>> {
        None
    }
}

/// One file or preset, or one entry under its `servers`.
#[derive(Clone)]
pub(super) struct Layer {
    label: String,
    pub(super) path: Option<PathBuf>,
    identity: PathBuf,
    home: Option<PathBuf>,
    pub(super) text: Arc<str>,
    /// The keys that lead from the top of `text` to `file`.
    within: Vec<String>,
    pub(super) file: Arc<File>,
}

impl Layer {
    fn parse(label: String, identity: PathBuf, text: &str) -> Result<Self, PolicyError> {
        let text = text.trim_start_matches('\u{feff}');
        measure::check(&label, text)?;
        let fault = |error: serde_yaml::Error| PolicyError::from_yaml(&label, text, &error);
        // Typed reading would let a map's repeated key replace the first without a word.
        let plain: serde_yaml::Value = serde_yaml::from_str(text).map_err(fault)?;
        if let Some(version) = plain.get("version").and_then(serde_yaml::Value::as_u64)
            && version != VERSION
        {
            let message = format!("version {version} is unknown; this release reads {VERSION}");
            return Err(PolicyError::new(&label, line_of(text, &["version"]), message));
        }
        if plain.is_string() {
            let message = "this is text, not a policy; write `key: value` lines";
            return Err(PolicyError::new(&label, Some(1), message));
        }
        let file = if plain.is_null() {
            File::default()
        } else {
            serde_yaml::from_str(text).map_err(fault)?
        };
        let (text, file) = (text.into(), file.into());
        Ok(Self { label, path: None, identity, home: None, text, within: Vec::new(), file })
    }

    fn preset(name: &str) -> Option<Result<Self, PolicyError>> {
        let (_, text) = PRESETS.iter().find(|(preset, _)| *preset == name)?;
        Some(Self::parse(format!("preset {name}"), name.into(), text))
    }

    fn read(path: &Path, sources: &dyn Sources) -> Result<Self, PolicyError> {
        let label = path.display().to_string();
        let bytes = sources.read(path).map_err(|error| {
            let hint = if path.extension().is_none() { preset_list() } else { String::new() };
            PolicyError::new(&label, None, format!("can't read the policy: {error}{hint}"))
        })?;
        let (text, _, damaged) = encoding_rs::UTF_8.decode(&bytes);
        if damaged {
            let line = text.lines().position(|line| line.contains('\u{fffd}')).map(|at| at + 1);
            return Err(PolicyError::new(&label, line, "this isn't UTF-8; save the file as UTF-8"));
        }
        let layer = Self::parse(label, sources.identity(path), &text)?;
        Ok(Self { path: Some(path.into()), home: sources.home(), ..layer })
    }

    /// The policy that is written at `path` inside this one.
    pub(super) fn inner(&self, path: &[&str], file: &Arc<File>) -> Self {
        let within = path.iter().map(|step| step.to_string()).collect();
        Self { within, file: file.clone(), ..self.clone() }
    }

    /// Whether this is an entry under `servers`.
    pub(super) fn is_inner(&self) -> bool {
        !self.within.is_empty()
    }

    /// Its own `name`, or else the file's or the preset's.
    pub(super) fn name(&self) -> String {
        let file_name = || Some(self.path.as_deref()?.file_name()?.to_string_lossy().into_owned());
        let label = || self.label.trim_start_matches("preset ").to_owned();
        self.file.name.clone().or_else(file_name).unwrap_or_else(label)
    }

    /// A path written in this layer, as seen from the working directory. A leading `~` stays only
    /// if there is no home folder.
    pub(super) fn resolve(&self, path: &Path) -> PathBuf {
        match path.strip_prefix("~") {
            Ok(rest) => self.home.as_ref().map_or_else(|| path.into(), |home| home.join(rest)),
            Err(_) => self.path.as_deref().and_then(Path::parent).unwrap_or("".as_ref()).join(path),
        }
    }

    /// An error about the setting at `path`.
    pub(super) fn fault(&self, path: &[&str], message: impl std::fmt::Display) -> PolicyError {
        let path: Vec<&str> = self.within.iter().map(|step| &**step).chain(path.to_vec()).collect();
        let keys: Vec<&str> =
            path.iter().copied().filter(|step| step.parse::<usize>().is_err()).collect();
        let message = format!("{}: {message}", keys.join("."));
        PolicyError::new(&self.label, line_of(&self.text, &path), message)
    }
}

fn preset_list() -> String {
    let names: Vec<&str> = PRESETS.iter().map(|(name, _)| *name).collect();
    format!("; the presets are {}", names.join(", "))
}

/// The defaults first and the named policy last, each once.
#[derive(Clone)]
pub(super) struct Layers(pub(super) Vec<Layer>);

impl Layers {
    pub(super) fn load(name: &Path, sources: &dyn Sources) -> Result<Self, PolicyError> {
        let preset = name.to_str().and_then(Layer::preset);
        Self::under(preset.unwrap_or_else(|| Layer::read(name, sources))?, sources)
    }

    pub(super) fn from_file(path: &Path, sources: &dyn Sources) -> Result<Self, PolicyError> {
        Self::under(Layer::read(path, sources)?, sources)
    }

    pub(super) fn from_preset(name: &str, sources: &dyn Sources) -> Result<Self, PolicyError> {
        let unknown = || PolicyError::new(name, None, format!("no such preset{}", preset_list()));
        Self::under(Layer::preset(name).ok_or_else(unknown)??, sources)
    }

    pub(super) fn from_yaml(yaml: &str, sources: &dyn Sources) -> Result<Self, PolicyError> {
        let layer = Layer::parse("policy text".into(), PathBuf::new(), yaml)?;
        Self::under(Layer { home: sources.home(), ..layer }, sources)
    }

    /// These layers, then `top` with what it extends.
    pub(super) fn with(&self, top: Layer, sources: &dyn Sources) -> Result<Self, PolicyError> {
        let mut layers = self.clone();
        layers.add(top, &mut Vec::new(), sources)?;
        Ok(layers)
    }

    pub(super) fn top(&self) -> &Layer {
        self.0.last().expect("there is always the default preset")
    }

    fn under(top: Layer, sources: &dyn Sources) -> Result<Self, PolicyError> {
        let mut layers = Self(Vec::new());
        if top.path.is_some() || top.identity != Path::new("default") {
            layers.0.extend(Layer::preset("default").transpose()?);
        }
        layers.add(top, &mut Vec::new(), sources)?;
        Ok(layers)
    }

    fn add(
        &mut self,
        layer: Layer,
        open: &mut Vec<PathBuf>,
        sources: &dyn Sources,
    ) -> Result<(), PolicyError> {
        open.push(layer.identity.clone());
        for (index, name) in layer.file.extends.iter().flat_map(|names| &names.0).enumerate() {
            let fault = |message: String| layer.fault(&["extends", &index.to_string()], message);
            let base = Layer::preset(name)
                .unwrap_or_else(|| Layer::read(&layer.resolve(Path::new(name)), sources))
                .map_err(
                    |error| if error.line.is_some() { error } else { fault(error.to_string()) },
                )?;
            if self.0.iter().any(|applied| applied.identity == base.identity) {
                continue;
            }
            if open.contains(&base.identity) {
                return Err(fault(format!("{name} ends up extending itself; remove it here")));
            }
            self.add(base, open, sources)?;
        }
        open.pop();
        self.0.push(layer);
        Ok(())
    }

    /// The setting of the last layer that has it.
    pub(super) fn last<'a, T>(
        &'a self,
        setting: impl Fn(&'a File) -> Option<T>,
    ) -> Option<(T, &'a Layer)> {
        self.0.iter().rev().find_map(|layer| Some((setting(&layer.file)?, layer)))
    }

    /// A setting that the default preset has.
    pub(super) fn get<'a, T>(&'a self, setting: impl Fn(&'a File) -> Option<T>) -> (T, &'a Layer) {
        self.last(setting).expect("the default preset has every scalar setting")
    }

    /// The entries of a list, those of later layers first, each with its index and layer.
    pub(super) fn entries<'a, T: 'a>(
        &'a self,
        list: impl Fn(&'a File) -> Option<&'a Vec<T>>,
    ) -> impl Iterator<Item = (&'a T, String, &'a Layer)> {
        self.0.iter().rev().flat_map(move |layer| {
            let entries = list(&layer.file).into_iter().flatten().enumerate();
            entries.map(move |(index, entry)| (entry, index.to_string(), layer))
        })
    }
}
