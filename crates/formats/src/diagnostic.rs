//! Warnings and errors, and the hints that name the options which resolve them.
//!
//! A library knows nothing of command-line flags or Python keywords. A [`Hint`] names a [`Setting`], and the front
//! end supplies the [`OptionFormatter`].

use std::fmt::{self, Display};

use crate::Setting;

/// Formats a setting and its optional value in the syntax of a front end.
#[derive(Clone, Copy, Debug)]
pub struct OptionFormatter(pub fn(Setting, Option<&str>) -> String);

impl Default for OptionFormatter {
    fn default() -> Self {
        Self(|setting, value| match value {
            Some(value) => format!("`{} = {value}`", setting.key()),
            None => format!("`{}`", setting.key()),
        })
    }
}

/// All formatters compare equal, so that diagnostics compare by content.
impl PartialEq for OptionFormatter {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for OptionFormatter {}

/// The options that resolve an error or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    /// A sentence with a `{}` placeholder for each of `settings`.
    template: String,
    /// The settings to change, each with its value if a specific one is required.
    pub settings: Vec<(Setting, Option<String>)>,
    /// Formats `settings`.
    pub option_formatter: OptionFormatter,
}

impl Hint {
    /// A hint whose `template` has a `{}` placeholder for `setting`.
    pub fn new(template: impl Into<String>, setting: Setting) -> Self {
        Self::with_settings(template, vec![(setting, None)])
    }

    /// A hint to set `setting` to `value`.
    pub fn with_value(template: impl Into<String>, setting: Setting, value: impl Into<String>) -> Self {
        Self::with_settings(template, vec![(setting, Some(value.into()))])
    }

    /// A hint whose `template` has a `{}` placeholder for each of `settings`.
    pub fn with_settings(template: impl Into<String>, settings: Vec<(Setting, Option<String>)>) -> Self {
        Self { template: template.into(), settings, option_formatter: OptionFormatter::default() }
    }

    /// Fills the next placeholder with `setting`.
    pub fn and(mut self, setting: Setting) -> Self {
        self.settings.push((setting, None));
        self
    }
}

impl Display for Hint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut settings =
            self.settings.iter().map(|(setting, value)| self.option_formatter.0(*setting, value.as_deref()));
        let mut write = |text| write!(formatter, "{text}{}", settings.next().unwrap_or_default());
        self.template.split("{}").try_for_each(&mut write)
    }
}

/// A warning, or the cause of an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// What happened.
    pub message: String,
    /// The options that resolve it.
    pub hint: Option<Hint>,
}

impl Diagnostic {
    /// A diagnostic with a hint.
    pub fn new(message: impl Into<String>, hint: Hint) -> Self {
        Self { message: message.into(), hint: Some(hint) }
    }

    /// Sets the formatter of the hint.
    pub fn set_formatter(&mut self, option_formatter: OptionFormatter) {
        self.hint.iter_mut().for_each(|hint| hint.option_formatter = option_formatter);
    }

    /// A copy whose message is prefixed with `path`.
    pub fn about(&self, path: &str) -> Self {
        Self { message: format!("{path}: {}", self.message), hint: self.hint.clone() }
    }
}

impl<S: Into<String>> From<S> for Diagnostic {
    fn from(message: S) -> Self {
        Self { message: message.into(), hint: None }
    }
}

impl Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)?;
        let separator = if self.message.contains('\n') { "\n" } else { "; " };
        self.hint.iter().try_for_each(|hint| write!(formatter, "{separator}{hint}"))
    }
}

impl serde::Serialize for Diagnostic {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
