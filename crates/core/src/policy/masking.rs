//! The `mask` section, compiled.

use std::path::PathBuf;

use hmac::{Hmac, Mac};
use mcp_hush_detect::{Additions, CustomRule, Detector, DetectorId, Group, Scanner};
use regex::bytes::Regex;
use sha2::Sha256;
use wildmatch::WildMatch;

use super::error::PolicyError;
use super::file::{File, Mask};
use super::layers::{Layer, Layers, Sources};
use super::scalars::{Action, KeyPlace, Keywords};

pub(crate) struct Masking {
    pub(crate) scanner: Scanner,
    /// By detector index.
    pub(crate) actions: Vec<Action>,
    pub(crate) except: Vec<Regex>,
    pub(crate) secret_env: Vec<WildMatch>,
    pub(crate) secret_files: Vec<PathBuf>,
    pub(crate) key: Option<HashKey>,
    pub(crate) has_custom_rules: bool,
}

pub(crate) struct HashKey {
    pub(crate) mac: Hmac<Sha256>,
    pub(super) bytes: Vec<u8>,
    pub(super) variable: Option<String>,
}

fn mask(file: &File) -> Option<&Mask> {
    file.mask.as_ref()
}

impl Masking {
    pub(super) fn compile(layers: &Layers, sources: &dyn Sources) -> Result<Self, PolicyError> {
        let custom: Vec<_> = layers.entries(|f| mask(f)?.custom.as_ref()).collect();
        let rules: Vec<CustomRule> = custom
            .iter()
            .map(|(rule, ..)| CustomRule {
                id: rule.id.clone(),
                group: rule.group.map_or(Group::Personal, |group| group.0),
                pattern: rule.pattern.clone(),
            })
            .collect();
        let names = |list: fn(&Mask) -> Option<&Vec<String>>| {
            layers.entries(|f| list(mask(f)?)).map(|(name, ..)| name.clone()).collect()
        };
        let additions = Additions {
            custom: rules,
            secret_names: names(|mask| mask.secret_names.as_ref()),
            personal_names: names(|mask| mask.personal_names.as_ref()),
        };
        let scanner = Scanner::new(&additions).map_err(|error| {
            let (rule, index, layer) = &custom[error.index];
            layer.fault(&["mask", "custom", index], format!("{}: {error}", rule.id))
        })?;

        let key = layers.last(|f| mask(f)?.hash_key.as_ref());
        let key = key.map(|(place, layer)| hash_key(&place.0, layer, sources)).transpose()?;
        check_action_names(layers, &scanner)?;
        let actions = scanner.detectors().iter().map(|it| action(layers, it, key.is_some()));
        let except = layers.entries(|f| mask(f)?.except.as_ref()).map(|(pattern, index, layer)| {
            mcp_hush_detect::pattern(pattern)
                .map_err(|error| layer.fault(&["mask", "except", &index], error))
        });
        let secret_env = layers.entries(|f| mask(f)?.secret_env.as_ref());
        let secret_files = layers.entries(|f| mask(f)?.secret_files.as_ref());
        let mut actions: Vec<_> = actions.collect::<Result<_, _>>()?;
        // An allowlist is turned off under `words`, and shows nothing of what it leaves out.
        actions[DetectorId::WORD.index()] = Action::Replace;
        Ok(Self {
            actions,
            except: except.collect::<Result<_, _>>()?,
            secret_env: secret_env.map(|(glob, ..)| WildMatch::new(&glob.to_uppercase())).collect(),
            secret_files: secret_files.map(|(path, _, layer)| layer.resolve(path)).collect(),
            has_custom_rules: !custom.is_empty(),
            scanner,
            key,
        })
    }
}

fn check_action_names(layers: &Layers, scanner: &Scanner) -> Result<(), PolicyError> {
    let known = || scanner.detectors().iter().map(|it| &*it.id).chain(Group::NAMES.iter().copied());
    for layer in &layers.0 {
        let actions = mask(&layer.file).and_then(|mask| mask.actions.as_ref());
        let mut names = actions.into_iter().flat_map(|actions| actions.keys());
        if let Some(name) = names.find(|name| !known().any(|id| id == *name)) {
            let nearest = known().min_by_key(|id| strsim::damerau_levenshtein(id, name));
            let message =
                format!("no such detector or group; did you mean {}?", nearest.unwrap_or_default());
            return Err(layer.fault(&["mask", "actions", name], message));
        }
    }
    Ok(())
}

fn action(layers: &Layers, detector: &Detector, has_key: bool) -> Result<Action, PolicyError> {
    let setting = |name: &str| layers.last(|f| mask(f)?.actions.as_ref()?.get_key_value(name));
    let mut groups = Group::NAMES.iter().zip(Group::MEANINGS);
    let of_group = || setting(groups.find(|(_, group)| **group == detector.group)?.0);
    let Some(((name, action), layer)) = setting(&detector.id).or_else(of_group) else {
        return Ok(Action::Replace);
    };
    let message = match action.0 {
        Action::Partial if detector.group == Group::Credentials => {
            "partial would show part of a credential; use replace or hash"
        }
        Action::Hash if !has_key => "hash needs a key; add `hash_key: {env: HUSH_KEY}` under mask",
        action => return Ok(action),
    };
    Err(layer.fault(&["mask", "actions", name], message))
}

fn hash_key(
    place: &KeyPlace,
    layer: &Layer,
    sources: &dyn Sources,
) -> Result<HashKey, PolicyError> {
    let fault = |message: String| layer.fault(&["mask", "hash_key"], message);
    let (bytes, holder) = match (&place.env, &place.file) {
        (Some(name), None) => {
            (sources.variable(name).unwrap_or_default(), format!("the variable {name}"))
        }
        (None, Some(path)) => {
            let path = layer.resolve(path);
            let bytes = sources.read(&path);
            let bytes = bytes.map_err(|e| fault(format!("can't read {}: {e}", path.display())))?;
            // What an editor adds must not change the pseudonyms.
            let key = bytes.strip_prefix(crate::BOM).unwrap_or(&bytes).trim_ascii();
            (key.to_vec(), path.display().to_string())
        }
        _ => return Err(fault("give either {env: NAME} or {file: PATH}".into())),
    };
    match Hmac::new_from_slice(&bytes) {
        Ok(mac) if !bytes.is_empty() => Ok(HashKey { mac, bytes, variable: place.env.clone() }),
        _ => Err(fault(format!("{holder} holds no key; put a long random one there"))),
    }
}
