//! The ways to make a [`Policy`].

use std::path::Path;

use super::compile::{compile, rules};
use super::compiled::Policy;
use super::error::PolicyError;
use super::layers::{Layers, Sources};
use super::servers::Exception;

impl Policy {
    /// Loads the preset with this name, or else the file at this path.
    pub fn load(name: &Path, sources: &dyn Sources) -> Result<Self, PolicyError> {
        compile(&Layers::load(name, sources)?, sources)
    }

    /// Loads a file, even if its name is that of a preset.
    pub fn from_file(path: &Path, sources: &dyn Sources) -> Result<Self, PolicyError> {
        compile(&Layers::from_file(path, sources)?, sources)
    }

    /// Loads a built-in preset.
    pub fn preset(name: &str, sources: &dyn Sources) -> Result<Self, PolicyError> {
        compile(&Layers::from_preset(name, sources)?, sources)
    }

    /// Whether [`load`](Self::load) takes `name` for a preset.
    #[doc(hidden)]
    pub fn is_preset(name: &str) -> bool {
        mcp_hush_policies::PRESETS.iter().any(|(preset, _)| *preset == name)
    }

    /// Reads a policy from YAML text. Paths in it are relative to the working directory.
    pub fn from_yaml(yaml: &str, sources: &dyn Sources) -> Result<Self, PolicyError> {
        compile(&Layers::from_yaml(yaml, sources)?, sources)
    }

    /// This policy with what one of its [`exceptions`](Self::exceptions) adds. The entry's values
    /// are checked only now, so that a policy with many entries loads as fast as one with none.
    pub fn with(&self, exception: &Exception, sources: &dyn Sources) -> Result<Self, PolicyError> {
        let policy = rules(&exception.layers, self.common.clone(), sources)?;
        Ok(Self { applied: Some(exception.clone()), ..policy })
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self::preset("default", &()).expect("the default preset is valid and reads nothing")
    }
}
